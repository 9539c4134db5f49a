import { z } from "zod";
import type { ApiError, TaskSummary } from "./api";
import type { TaskEvent } from "./events";
import type { LiveUpdate } from "./live";

export const SOCKET_PATH = "/api/socket";

/** A socket that connects with `auth: {share: TOKEN}` names its one task by that token. */
export const Subscription = z.object({ task: z.string(), after: z.int32().min(0) });
export type Subscription = z.infer<typeof Subscription>;

export const TerminalSize = z.object({ cols: z.int().min(1).max(1000), rows: z.int().min(1).max(1000) });
export type TerminalSize = z.infer<typeof TerminalSize>;

export const TerminalInput = z.union([z.object({ data: z.string() }), TerminalSize]);
export type TerminalInput = z.infer<typeof TerminalInput>;

export type TerminalUpdate =
  | { kind: "waiting"; for: "queued" | "sandbox" }
  /** `recent` is the end of what the shell printed before this viewer came. */
  | { kind: "open"; recent: string }
  | { kind: "output"; data: string }
  | { kind: "ended"; error?: string };

type Done = (answer: Partial<ApiError>) => void;

export interface ClientMessages {
  /** Answered once the stored events after `after`, and then a live "reset", have been sent. */
  subscribe(subscription: Subscription, done: Done): void;
  unsubscribe(task: string): void;
  /** Joins the task's shell, which is started if need be. A socket has one terminal at a time. */
  openTerminal(task: string, size: TerminalSize, done: Done): void;
  terminal(input: TerminalInput): void;
  closeTerminal(): void;
}

export interface ServerMessages {
  /** In order, with no gap and no duplicate. */
  events(task: string, events: TaskEvent[]): void;
  live(task: string, updates: LiveUpdate[]): void;
  /** One of the user's tasks is new or has changed. Needs no subscription. */
  task(summary: TaskSummary): void;
  removed(task: string): void;
  /** The shell is slowed down to the pace of `shown`. */
  terminal(task: string, update: TerminalUpdate, shown: () => void): void;
}
