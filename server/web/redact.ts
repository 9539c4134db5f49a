import type { TaskEvent } from "@/protocol/events";
import type { LiveUpdate } from "@/protocol/live";

/** An event as a shared link shows it: with nothing about the owner's account, model hosts, place or other tasks. */
export function redact(stored: TaskEvent, token: string): TaskEvent {
  const event = { ...stored, task: token };
  switch (event.type) {
    case "reply":
      return { ...event, model: "", echo: undefined, usage: undefined };
    case "retry":
      return { ...event, reason: "" };
    case "status":
      return { ...event, cause: undefined };
    case "message":
      return { ...event, id: "", timeZone: "UTC" };
    case "forked":
      return { ...event, from: "" };
    default:
      return event;
  }
}

/** A message is shared once it is in the log. */
export function redactLive(update: LiveUpdate): LiveUpdate {
  if (update.kind === "queued") return { ...update, messages: [] };
  return update.kind === "reset" ? { ...update, live: { ...update.live, queued: [] } } : update;
}
