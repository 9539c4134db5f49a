import type { Step } from "./events";

export const isOpen = (step: Step): boolean => step.status === "not_started" || step.status === "in_progress";

export const currentStep = (steps: readonly Step[]): Step | undefined =>
  steps.find((step) => step.status === "in_progress");

const BOXES: Record<Step["status"], string> = {
  not_started: "[ ]",
  in_progress: "[>]",
  completed: "[x]",
  blocked: "[!]",
  skipped: "[-]",
};

/** The plan as an agent reads it, from `plan` and in TODO.md. */
export function planText(steps: readonly Step[]): string {
  if (steps.length === 0) return 'No plan yet. Make one with: plan set "First step" "Second step"';
  const line = (step: Step, index: number): string => {
    const state =
      step.status === "completed" || step.status === "not_started" ? "" : ` (${step.status.replace("_", " ")})`;
    return `${index + 1}. ${BOXES[step.status]} ${step.title}${state}${step.note ? `: ${step.note}` : ""}`;
  };
  return steps.map(line).join("\n");
}
