import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const BASE = "inline-flex shrink-0 items-center justify-center transition-colors disabled:opacity-40";

const LOOKS = {
  primary: "bg-ink text-page enabled:hover:bg-ink/85",
  danger: "bg-danger text-page enabled:hover:bg-danger/85",
  outline: "border bg-card not-disabled:hover:bg-sidebar dark:not-disabled:hover:bg-line",
  quiet: "text-muted not-disabled:hover:bg-ink/6 not-disabled:hover:text-ink",
};
type Look = keyof typeof LOOKS;

/** Also for links that look like buttons. */
export const buttonClass = (look: Look = "outline"): string =>
  clsx(BASE, LOOKS[look], "h-8 max-w-full gap-1.5 rounded-lg px-3 text-small font-medium [&_svg]:size-3.5");

export const iconButtonClass = (look: Look = "quiet"): string =>
  clsx(BASE, LOOKS[look], "size-8", look === "quiet" ? "rounded-lg" : "rounded-full");

export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle className={clsx("animate-spin", className)} />;
}

interface Props extends ComponentProps<"button"> {
  look?: Look;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ look, icon: Icon, busy, disabled, className, children, ...props }: Props): ReactNode {
  return (
    <button type="button" disabled={disabled || busy} className={clsx(buttonClass(look), className)} {...props}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton(all: Props & { icon: LucideIcon; label: string }): ReactNode {
  const { look, icon: Icon, label, busy, className, ...props } = all;
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(iconButtonClass(look), className)}
      {...props}
    >
      {busy ? <Spinner /> : <Icon />}
    </button>
  );
}
