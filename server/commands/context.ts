import type { EventBody, Step } from "@/protocol/events";

export interface TaskFacts {
  plan: readonly Step[];
  /** The highest id that any step has had. */
  lastStepId: number;
  /** An agent or the user has named the task. */
  titled: boolean;
  /** A question is waiting for the user. */
  asked: boolean;
  runningAction: number | undefined;
}

export interface Outcome {
  report: unknown;
  /** Stored in one write with the command's own event. */
  events: EventBody[];
}

/** What the worker hands to a command that runs on the host. */
export interface CommandContext {
  agent: string;
  action: number;
  /** Ends the command. `decide` sees the task with no other write in between, since commands can run side by side. */
  conclude(decide: (task: TaskFacts) => Outcome): Promise<unknown>;
}
