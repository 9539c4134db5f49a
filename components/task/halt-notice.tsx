import { CircleAlert, CirclePause, Play, RotateCw, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { ConnectButton } from "@/components/settings/connect-button";
import { t } from "@/components/text";
import { Button, buttonClass } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Thread } from "@/protocol/thread";
import type { Controls } from "./use-controls";

/** Why a task is paused or has failed, and the ways on. */
export function HaltNotice({ thread: { status, cause }, controls }: { thread: Thread; controls: Controls }): ReactNode {
  const { control, asked, model, modelChanged } = controls;
  if (status !== "paused" && status !== "failed") return null;

  const byUser = status === "paused" && (!cause || cause.kind === "user");
  const byModel = cause && !["user", "no_sandbox", "internal"].includes(cause.kind);
  const retry = model && modelChanged ? t.task.retryWith(model.label) : t.app.retry;
  const resume = (
    <Button
      look="primary"
      icon={byUser ? Play : RotateCw}
      busy={asked === "resume"}
      onClick={() => control({ action: "resume", model: byModel || modelChanged ? model?.id : undefined })}
    >
      <span className="truncate">{byUser ? t.task.resume : retry}</span>
    </Button>
  );

  if (byUser) {
    return (
      <Notice icon={CirclePause} tone="warn" title={t.task.paused} body={t.task.pausedBody}>
        {resume}
      </Notice>
    );
  }
  const look =
    status === "failed"
      ? ({ icon: CircleAlert, tone: "danger", title: t.task.failed } as const)
      : ({ icon: TriangleAlert, tone: "warn", title: t.task.needsYou } as const);
  return (
    <Notice {...look} body={cause && t.server.cause(cause)}>
      {byModel && !model ? <ConnectButton /> : resume}
      {byModel && model && (
        <Link href="/settings" className={buttonClass()}>
          {t.task.modelSettings}
        </Link>
      )}
    </Notice>
  );
}
