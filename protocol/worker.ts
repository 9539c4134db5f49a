import type { FileEdit } from "./api";
import type { Entry } from "./events";
import type { TerminalInput, TerminalSize, TerminalUpdate } from "./socket";

/** A file edit with its content looked up. */
export type Edit =
  | Exclude<FileEdit, { op: "write" | "restore" }>
  | { op: "write"; path: string; blob: string; size: number; base: string | null }
  | { op: "restore"; path: string; entry: Entry };

/** Resolves when the viewer is ready for more. */
export type TerminalViewer = (update: TerminalUpdate) => Promise<void> | undefined;

export interface TerminalSession {
  send(input: TerminalInput): void;
  close(): void;
}

/** All that the web tier asks of whoever runs tasks. */
export interface WorkerApi {
  /** The task's inbox has something new. Resolves once the task's status reflects it. */
  wake(task: string): Promise<void>;
  /** Resolves with the log's last `seq`, or rejects with a Refusal. */
  edit(task: string, edit: Edit): Promise<number>;
  openTerminal(task: string, size: TerminalSize, viewer: TerminalViewer): Promise<TerminalSession>;
  /** Ends the task and deletes all that only it holds. */
  remove(task: string): Promise<void>;
}
