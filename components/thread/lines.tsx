import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { useNow } from "@/components/client/hooks";
import { t } from "@/components/text";
import { Spinner } from "@/components/ui/button";
import type { EventOf } from "@/protocol/events";

/** A quiet remark from the system. */
export function Line({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <p className="flex gap-2 py-[3.5px] text-small text-muted [&_svg]:mt-[3px] [&_svg]:size-3.5">
      {icon}
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </p>
  );
}

export function Wait({ reason }: { reason: keyof typeof t.thread.wait }): ReactNode {
  return (
    <div role="status">
      <Line icon={<Spinner />}>{t.thread.wait[reason]}</Line>
    </div>
  );
}

export function RetryLine({ event, current }: { event: EventOf<"retry">; current: boolean }): ReactNode {
  const { at, waitMs, attempt, of, reason } = event;
  // The browser's clock may be behind the server's.
  const seconds = Math.ceil(Math.min(waitMs, at + waitMs - useNow(current)) / 1000);
  const progress = seconds > 0 ? t.thread.retryIn(seconds, attempt, of) : t.thread.retrying(attempt, of);
  return (
    <Line icon={<RotateCw className={current ? "text-warn" : undefined} />}>
      {reason && t.server.retry(reason)}{" "}
      <span className={current ? "text-ink tabular-nums" : undefined}>
        {current ? progress : t.thread.retried(attempt)}
      </span>
    </Line>
  );
}
