import clsx from "clsx";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { t } from "@/components/text";
import { Spinner } from "./button";

interface Props {
  icon: LucideIcon;
  title: string;
  body?: ReactNode;
  /** The next moves on offer. */
  children?: ReactNode;
}

const TONES = { plain: "text-muted", accent: "text-accent", warn: "text-warn", danger: "text-danger" };

export function Notice({ icon: Icon, title, body, children, tone }: Props & { tone: keyof typeof TONES }): ReactNode {
  return (
    <div role="status" className="flex gap-2.5 rounded-xl border bg-card p-3.5">
      <Icon className={clsx("mt-0.5", TONES[tone])} />
      <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-4 gap-y-2.5">
        <div className="min-w-0">
          <p className="font-semibold">{title}</p>
          <div className="text-small whitespace-pre-wrap text-muted wrap-anywhere">{body}</div>
        </div>
        {children && <div className="flex max-w-full flex-wrap gap-2">{children}</div>}
      </div>
    </div>
  );
}

/** Fills a pane or a page that has nothing else to show. */
export function Placeholder({ icon: Icon, title, body, children }: Props): ReactNode {
  return (
    <div className="flex size-full flex-col items-center justify-center gap-1 p-6 text-center">
      <span className="mb-2 grid size-11 shrink-0 place-items-center rounded-full bg-ink/5 text-muted">
        <Icon className="size-5" />
      </span>
      <p className="font-semibold wrap-anywhere">{title}</p>
      <p className="max-w-sm text-small whitespace-pre-wrap text-muted wrap-anywhere">{body}</p>
      {children && <div className="mt-3">{children}</div>}
    </div>
  );
}

/** A strip across the top of a pane. */
export function Banner({ icon: Icon, title, children }: Omit<Props, "body">): ReactNode {
  return (
    <div
      role="status"
      className="flex min-h-8.5 shrink-0 flex-wrap items-center justify-end gap-x-1 bg-tint pr-1.5 pl-3.5 text-small"
    >
      <p className="flex flex-auto gap-2 py-1.5">
        <Icon className="mt-[3px] size-3.5 text-accent" />
        {title}
      </p>
      <div className="flex flex-wrap justify-end gap-x-0.5 empty:hidden">{children}</div>
    </div>
  );
}

export function BannerButton(props: ComponentProps<"button">): ReactNode {
  return (
    <button
      type="button"
      className="my-1 h-6.5 shrink-0 rounded-md px-2 font-medium enabled:hover:bg-ink/8 disabled:font-normal disabled:text-muted aria-pressed:bg-ink/10"
      {...props}
    />
  );
}

export function Loading(): ReactNode {
  return (
    <p className="flex size-full animate-appear-late items-center justify-center gap-2 text-small text-muted">
      <Spinner />
      {t.app.loading}
    </p>
  );
}

export function ErrorLine({ children, className }: { children?: string; className?: string }): ReactNode {
  if (!children) return null;
  return (
    <p
      role="alert"
      className={clsx("flex gap-1.5 text-small whitespace-pre-line text-danger wrap-anywhere", className)}
    >
      <CircleAlert className="mt-[3px] size-3.5" />
      {children}
    </p>
  );
}
