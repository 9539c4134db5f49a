import { ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "@/components/text";
import { StepIcon } from "@/components/thread/step";
import { Dot } from "@/components/ui/pill";
import type { Step } from "@/protocol/events";
import { currentStep, isOpen } from "@/protocol/plan";

/** The step in hand, which opens to the whole plan. */
export function PlanBar({ plan, running }: { plan: Step[]; running: boolean }): ReactNode {
  const step = currentStep(plan) ?? plan.find(isOpen);
  if (!step) return null;
  return (
    <details className="group border-b text-small">
      <summary className="flex h-9.5 list-none items-center gap-2 rounded-t-2xl px-3.5 -outline-offset-2">
        <Dot pulsing={running} />
        <span className="sr-only">{t.task.plan}</span>
        <span className="flex-1 truncate">{step.title}</span>
        <span className="text-muted tabular-nums">{t.task.progress(plan.indexOf(step) + 1, plan.length)}</span>
        <ChevronUp className="text-muted transition-transform group-open:rotate-180" />
      </summary>
      <ol className="flex max-h-[35dvh] flex-col gap-2 overflow-y-auto px-3.5 pt-0.5 pb-3">
        {plan.map((one) => (
          <li key={one.id} className="flex gap-2">
            <StepIcon status={one.status} spinning={running} />
            <span className="min-w-0 wrap-anywhere">
              {one.title}
              <span className="block text-muted">{one.note}</span>
            </span>
          </li>
        ))}
      </ol>
    </details>
  );
}
