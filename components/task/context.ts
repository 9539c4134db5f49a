import { createContext, use } from "react";
import type { Action } from "@/protocol/action";
import type { Entry, EventOf } from "@/protocol/events";
import type { WorkspaceFile } from "@/protocol/thread";

/** Where a fork starts: after an action, or in place of a message. */
export type ForkPoint = { at: number; position: number } | { message: EventOf<"message"> };

/** What any part of a task's page can do. It never changes, so using it causes no render. */
export interface TaskHandle {
  /** The task's address in the API, or that of the link through which it is seen. */
  api: string;
  /** In the workspace as it is now. */
  find(path: string): Entry | undefined;
  showFile(file: WorkspaceFile): void;
  showAction(action: Action): void;
  showResults(): void;
  /** Missing for whoever may only look. */
  owner?: { id: string; fork(point: ForkPoint): void };
}

export const TaskContext = createContext<TaskHandle | null>(null);

const nothing = (): undefined => undefined;

/** For a page that shows a task's results and none of the rest. */
export const resultsOnly = (api: string): TaskHandle => ({
  api,
  find: nothing,
  showFile: nothing,
  showAction: nothing,
  showResults: nothing,
});

export function useTask(): TaskHandle {
  const task = use(TaskContext);
  if (!task) throw new Error("useTask needs a task's page around it.");
  return task;
}
