import { type Action, type Call, onlyPlans, readCall } from "@/protocol/action";
import type { Live } from "@/protocol/live";
import type { Thread, WorkspaceFile } from "@/protocol/thread";

export type Tab = "activity" | "files" | "terminal" | "results";

/** What the user has picked. Whatever is left out follows the agent. */
export interface Picked {
  action?: Action;
  tab?: Tab;
  /** The path open in Files. */
  path?: string;
  /** The file open in Results; null for the list. */
  result?: WorkspaceFile | null;
}

/** A command that begins "pl" may yet turn out to be `plan`, which gets no chip. */
const worthShowing = (call: Call): boolean =>
  call.tool === "bash" ? !"plan".startsWith(call.command) && !onlyPlans(call) : call.path !== "";

/** The calls that the model is typing, or else the one that is about to start. */
export function comingCalls(thread: Thread, live: Live): Call[] {
  if (thread.status !== "running" || thread.running.size > 0) return [];
  const typed = Object.values(live.drafts).flatMap((draft) => draft.calls.filter(Boolean).map(readCall));
  return [...typed, ...thread.waitingCalls.slice(0, 1).map(({ call }) => call)].filter(worthShowing);
}

/** What following the agent shows: the action that is running, or else the last. */
export const latestAction = ({ running, timeline }: Thread): Action | undefined =>
  [...running.values()].findLast(({ list }) => list)?.action ?? timeline.at(-1);

export const isWorking = ({ status }: Thread): boolean => status === "running" || status === "queued";
