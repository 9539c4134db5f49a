import type { TaskEvent } from "@/protocol/events";
import type { ServerMessages, Subscription } from "@/protocol/socket";
import type { Store } from "@/server/store/store";

export interface Viewer extends Pick<ServerMessages, "events" | "live"> {
  /** Undefined while the viewer keeps up; otherwise resolves when it has. */
  backlog(): Promise<void> | undefined;
}

/** Sends one viewer a task's events from `after` on, with no gap and no duplicate, and then what is in flight. */
export function subscribe(
  store: Store,
  { task, after }: Subscription,
  viewer: Viewer,
): { ready: Promise<void>; cancel(): void } {
  let cursor = after;
  /** While catching up, what is published goes unsent: the log and a reset will cover it. */
  let catchingUp = true;
  let missed = false;
  let cancelled = false;

  function send(events: TaskEvent[]): void {
    const fresh = events.filter(({ seq }) => seq > cursor);
    cursor = fresh.at(-1)?.seq ?? cursor;
    if (fresh.length > 0 && !cancelled) viewer.events(task, fresh);
  }

  async function catchUp(): Promise<void> {
    catchingUp = true;
    do {
      missed = false;
      await viewer.backlog();
      for await (const page of store.events.pages(task, cursor)) {
        send(page);
        await viewer.backlog();
        if (cancelled) return;
      }
    } while (missed && !cancelled);
    catchingUp = false;
    if (!cancelled) viewer.live(task, [{ kind: "reset", live: store.feed.live(task) }]);
  }

  /** A slow viewer costs no memory: it drops out of the feed, and reads the log when it can. */
  function keepsUp(): boolean {
    if (!catchingUp && viewer.backlog()) catchUp().catch(cancel);
    return !catchingUp;
  }

  const unfollow = store.feed.follow(task, {
    events(events) {
      if (keepsUp()) send(events);
      else missed = true;
    },
    live(updates) {
      if (keepsUp()) viewer.live(task, updates);
    },
  });

  function cancel(): void {
    cancelled = true;
    unfollow();
  }

  return { ready: catchUp(), cancel };
}
