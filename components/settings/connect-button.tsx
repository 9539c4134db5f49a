import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";

export const ConnectionDialog = dynamic(() => import("./connection-dialog"), { ssr: false });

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
