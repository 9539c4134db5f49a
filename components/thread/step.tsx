import clsx from "clsx";
import { Circle, CircleAlert, CircleCheck, CircleDashed, CircleMinus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { t } from "@/components/text";
import { Spinner } from "@/components/ui/button";
import type { Step } from "@/protocol/events";

const ICONS: Record<Step["status"], ReactNode> = {
  not_started: <Circle className="text-muted" />,
  in_progress: <CircleDashed className="text-accent" />,
  completed: <CircleCheck className="text-ok" />,
  blocked: <CircleAlert className="text-warn" />,
  skipped: <CircleMinus className="text-muted" />,
};

export function StepIcon({ status, spinning }: { status: Step["status"]; spinning?: boolean }): ReactNode {
  return (
    <span role="img" aria-label={t.thread.step[status]} className="mt-0.5 shrink-0">
      {status === "in_progress" && spinning ? <Spinner className="text-accent" /> : ICONS[status]}
    </span>
  );
}

interface Props {
  step: Step;
  actions?: number;
  spinning?: boolean;
  /** The `seq` of the picked action, if it lies in this step. */
  picked?: number;
  /** Called only while the step is unfolded. A step without it has nothing to unfold. */
  children?: () => ReactNode;
}

export function StepView({ step, actions = 0, spinning, picked, children }: Props): ReactNode {
  // Picking an action unfolds its step for as long as it is picked. The user's own choice lasts until the status changes.
  const [choice, setChoice] = useState<{ status: string; picked?: number; open: boolean }>();
  const chosen = choice?.status === step.status ? choice : undefined;
  const finished = step.status === "completed" || step.status === "skipped";
  const open = (picked !== undefined && chosen?.picked !== picked) || (chosen?.open ?? !finished);
  const dim = step.status === "not_started" || step.status === "skipped";
  const verdict = step.status === "blocked" || step.status === "skipped" ? t.thread.step[step.status] : "";

  const heading = (
    <>
      <StepIcon status={step.status} spinning={spinning} />
      <span className={clsx("min-w-0 flex-1 font-semibold wrap-anywhere", dim && "text-muted")}>{step.title}</span>
      <span className="shrink-0 text-small text-muted group-hover:text-ink">
        {[verdict, actions > 0 && t.thread.actions(actions)].filter(Boolean).join(" · ")}
      </span>
    </>
  );
  return (
    <div>
      {children ? (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setChoice({ status: step.status, picked, open: !open })}
          className="group flex w-full gap-2 rounded text-left"
        >
          {heading}
        </button>
      ) : (
        <div className="flex gap-2">{heading}</div>
      )}
      {step.note && <p className="pl-6 text-small text-muted wrap-anywhere">{step.note}</p>}
      {open && children && (
        <div className="mt-1.5 ml-[7px] flex flex-col gap-1.5 border-l border-dashed pl-4">{children()}</div>
      )}
    </div>
  );
}
