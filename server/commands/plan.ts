import { CommandError, type InputOf } from "@/protocol/commands/define";
import type { plan } from "@/protocol/commands/plan";
import type { EventBody, Step } from "@/protocol/events";
import { currentStep, planText } from "@/protocol/plan";
import type { CommandContext, TaskFacts } from "./context";

type Input = InputOf<typeof plan>;

function stepAt(steps: readonly Step[], number: number): Step {
  const step = steps[number - 1];
  if (!step) throw new CommandError(`there is no step ${number}.\n${planText(steps)}`);
  return step;
}

const replace = (steps: readonly Step[], old: Step, change: Partial<Step>): Step[] =>
  steps.map((step) => (step === old ? { ...old, ...change } : step));

/** Saves the model a call for each step, and keeps the screen from ever showing work under no step. */
function startNext(steps: Step[]): Step[] {
  const next = currentStep(steps) ? undefined : steps.find(({ status }) => status === "not_started");
  return next ? replace(steps, next, { status: "in_progress" }) : steps;
}

function revise({ plan: steps, lastStepId }: TaskFacts, input: Exclude<Input, { verb: "show" }>): Step[] {
  const fresh = (titles: string[]): Step[] =>
    titles.map((title, index) => ({ id: lastStepId + 1 + index, title, status: "not_started" }));
  if (input.verb === "set") return startNext(fresh(input.steps));
  if (input.verb === "mark") {
    const step = stepAt(steps, input.step);
    // What blocked a step is not true of it once it has moved on.
    const note = input.note ?? (step.status === "blocked" && input.status !== "blocked" ? undefined : step.note);
    const marked = replace(steps, step, { status: input.status, note });
    return input.status === "not_started" ? marked : startNext(marked);
  }
  const { step: number, title, note, add = [], remove } = input;
  const changesStep = title !== undefined || note !== undefined || remove;
  if (number === undefined ? changesStep || add.length === 0 : !changesStep && add.length === 0) {
    throw new CommandError(
      'say what to change: plan update N --title TEXT | --note TEXT | --remove, or plan update [N] --add "New step"',
    );
  }
  if (number === undefined) return startNext([...steps, ...fresh(add)]);
  const step = stepAt(steps, number);
  const kept = remove ? [] : [{ ...step, title: title ?? step.title, note: note ?? step.note }];
  return startNext(steps.toSpliced(number - 1, 1, ...kept, ...fresh(add)));
}

export function run(input: Input, { agent, action, conclude }: CommandContext): Promise<unknown> {
  return conclude((task) => {
    if (input.verb === "show") return { report: { steps: task.plan }, events: [] };
    const steps = revise(task, input);
    const title = input.verb === "set" && !task.titled ? input.title : undefined;
    const titled: EventBody[] = title ? [{ type: "titled", title }] : [];
    return { report: { steps }, events: [...titled, { type: "plan", agent, action, steps }] };
  });
}
