import { Hand } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "@/components/text";

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 font-serif text-[17px] font-semibold">
      <Hand className="size-5 text-accent" />
      {t.app.name}
    </span>
  );
}
