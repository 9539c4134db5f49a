import { useState, useSyncExternalStore } from "react";
import { errorFrom } from "@/components/client/api";
import { socket } from "@/components/client/socket";
import { foldLive, type Live, NOTHING_LIVE, settleLive } from "@/protocol/live";
import type { ServerMessages } from "@/protocol/socket";
import { emptyThread, foldThread, type Thread } from "@/protocol/thread";

export interface Feed {
  /** Always the same object, changed in place. */
  thread: Thread;
  live: Live;
  /** The stored log has arrived. */
  ready: boolean;
  error?: string;
}

function createFeed(task: string): { subscribe(notify: () => void): () => void; read(): Feed } {
  const latest: Feed = { thread: emptyThread(), live: NOTHING_LIVE, ready: false };
  // The thread changes in place, so a render for any other reason must get what is live with it, or show a reply twice.
  const snapshot = (): Feed => Object.create(latest);
  let shown = snapshot();

  function subscribe(notify: () => void): () => void {
    let scheduled = false;
    // However much arrives, the screen renders once a frame.
    function publish(): void {
      if (scheduled) return;
      scheduled = true;
      requestAnimationFrame(() => {
        scheduled = false;
        shown = snapshot();
        notify();
      });
    }
    const onEvents: ServerMessages["events"] = (id, events) => {
      if (id !== task) return;
      for (const event of events) {
        // What was sent for an earlier visit to this task may still be on its way.
        if (event.seq !== latest.thread.seq + 1) continue;
        foldThread(latest.thread, event);
        latest.live = settleLive(latest.live, event);
      }
      if (latest.ready) publish();
    };
    const onLive: ServerMessages["live"] = (id, updates) => {
      if (id !== task) return;
      latest.live = updates.reduce(foldLive, latest.live);
      publish();
    };
    function join(): void {
      socket.emit("subscribe", { task, after: latest.thread.seq }, (answer) => {
        Object.assign(latest, { ready: true, error: answer.error && errorFrom(0, answer).message });
        publish();
      });
    }

    socket.on("events", onEvents).on("live", onLive).on("connect", join);
    if (socket.connected) join();
    return () => {
      socket.off("events", onEvents).off("live", onLive).off("connect", join);
      if (socket.connected) socket.emit("unsubscribe", task);
    };
  }

  return { subscribe, read: () => shown };
}

/** Follows one task for the life of the component. */
export function useFeed(task: string): Feed {
  const [feed] = useState(() => createFeed(task));
  return useSyncExternalStore(feed.subscribe, feed.read);
}
