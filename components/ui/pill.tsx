import clsx from "clsx";
import type { ReactNode } from "react";

/** The one-line chip that actions and attachments share. */
export const pillClass = (selected = false): string =>
  clsx(
    "flex h-[27px] w-fit max-w-full shrink-0 items-center gap-1.5 rounded-full border px-2.5 text-small whitespace-nowrap",
    "[&_svg]:size-3.5",
    selected ? "border-accent bg-tint" : "bg-sidebar enabled:hover:border-muted/50 dark:bg-page",
  );

export function Badge({ children, title }: { children: ReactNode; title?: string }): ReactNode {
  return (
    <span title={title} className="shrink-0 rounded-full bg-tint px-2 py-0.5 text-xs font-medium text-accent">
      {children}
    </span>
  );
}

export function Dot({ pulsing }: { pulsing?: boolean }): ReactNode {
  return <span className={clsx("block size-[7px] shrink-0 rounded-full bg-accent", pulsing && "animate-pulse")} />;
}
