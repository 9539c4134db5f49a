import type { TaskEvent } from "./events";
import { LIMITS } from "./limits";
import type { ReplyDelta } from "./model";

export interface Draft {
  text: string;
  reasoning: string;
  calls: { name: string; arguments: string }[];
}

export interface QueuedMessage {
  id: string;
  text: string;
  attachments: { name: string; size: number }[];
}

/** What is in flight and not stored. A late joiner gets it whole, in a "reset". */
export interface Live {
  /** By agent. There from the request until the reply is stored; empty means that the model has not begun. */
  drafts: Record<string, Draft>;
  /** By running action: the end of what it has printed. */
  output: Record<number, string>;
  /** An action is waiting for the sandbox to start. */
  startingSandbox: boolean;
  /** Accepted, and not yet shown to the model. */
  queued: QueuedMessage[];
}

export type LiveUpdate =
  | { kind: "reset"; live: Live }
  | { kind: "asking"; agent: string }
  | { kind: "delta"; agent: string; delta: ReplyDelta }
  | { kind: "output"; action: number; text: string }
  | { kind: "startingSandbox"; value: boolean }
  | { kind: "queued"; messages: QueuedMessage[] };

export const NOTHING_LIVE: Live = { drafts: {}, output: {}, startingSandbox: false, queued: [] };
const EMPTY_DRAFT: Draft = { text: "", reasoning: "", calls: [] };

function extend(draft: Draft, delta: ReplyDelta): Draft {
  if (delta.kind !== "call") return { ...draft, [delta.kind]: draft[delta.kind] + delta.text };
  const calls = [...draft.calls];
  calls[delta.index] = { name: delta.name, arguments: (calls[delta.index]?.arguments ?? "") + delta.text };
  return { ...draft, calls };
}

export function foldLive(live: Live, update: LiveUpdate): Live {
  switch (update.kind) {
    case "reset":
      return update.live;
    case "asking":
      return { ...live, drafts: { ...live.drafts, [update.agent]: EMPTY_DRAFT } };
    case "delta": {
      const draft = extend(live.drafts[update.agent] ?? EMPTY_DRAFT, update.delta);
      return { ...live, drafts: { ...live.drafts, [update.agent]: draft } };
    }
    case "output": {
      const text = ((live.output[update.action] ?? "") + update.text).slice(-LIMITS.screenCharacters);
      return { ...live, output: { ...live.output, [update.action]: text } };
    }
    case "startingSandbox":
      return { ...live, startingSandbox: update.value };
    case "queued":
      return { ...live, queued: update.messages };
  }
}

function without<Value>(record: Record<string, Value>, key: string | number): Record<string, Value> {
  const { [key]: _dropped, ...rest } = record;
  return rest;
}

/** Drops what a stored event now covers. */
export function settleLive(live: Live, event: TaskEvent): Live {
  switch (event.type) {
    case "reply":
    case "retry":
      return { ...live, drafts: without(live.drafts, event.agent) };
    case "action_finished":
      return { ...live, output: without(live.output, event.action) };
    case "message":
      return { ...live, queued: live.queued.filter(({ id }) => id !== event.id) };
    case "status":
      return event.status === "running" ? live : { ...NOTHING_LIVE, queued: live.queued };
    default:
      return live;
  }
}
