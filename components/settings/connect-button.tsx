import { type ReactNode, useState } from "react";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { lazy } from "@/components/ui/lazy";

export const ConnectionDialog = lazy(() => import("./connection-dialog"));

/** Connects a model without leaving the page. */
export function ConnectButton(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look="primary" onClick={() => setOpen(true)}>
        {t.settings.connect}
      </Button>
      {open && <ConnectionDialog onClose={() => setOpen(false)} />}
    </>
  );
}
