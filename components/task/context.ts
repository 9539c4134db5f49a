import { createContext, use } from "react";
import type { Action } from "@/protocol/action";
import type { Entry } from "@/protocol/events";
import type { WorkspaceFile } from "@/protocol/thread";

/** What any part of a task's page can do. It never changes, so using it causes no render. */
export interface TaskHandle {
  id: string;
  /** In the workspace as it is now. */
  find(path: string): Entry | undefined;
  showFile(file: WorkspaceFile): void;
  showAction(action: Action): void;
  showResults(): void;
}

export const TaskContext = createContext<TaskHandle | null>(null);

export function useTask(): TaskHandle {
  const task = use(TaskContext);
  if (!task) throw new Error("useTask needs a task's page around it.");
  return task;
}
