import { buffer } from "node:stream/consumers";
import pLimit from "p-limit";
import { type EventBody, LEAD } from "@/protocol/events";
import type { LiveUpdate } from "@/protocol/live";
import { Context } from "@/server/agent/context";
import { blobsIn } from "@/server/store/events";
import type { Store } from "@/server/store/store";
import { TaskState } from "./state";

/** The one writer of a task's log. `state` and subscribers learn of an event only after it is stored. */
export class TaskLog {
  readonly state: TaskState;
  private readonly inOrder = pLimit(1);

  private constructor(
    readonly task: string,
    private readonly store: Store,
  ) {
    const loadImage = async (blob: string): Promise<string> =>
      (await buffer(store.blobs.read(blob))).toString("base64");
    this.state = new TaskState(new Context(LEAD, loadImage));
  }

  static async open(task: string, store: Store): Promise<TaskLog> {
    const log = new TaskLog(task, store);
    for await (const page of store.events.pages(task)) for (const event of page) log.state.fold(event);
    return log;
  }

  /** One write, all or nothing. A function sees the state with no other append in between. */
  append(events: EventBody[] | ((state: TaskState) => EventBody[])): Promise<void> {
    const { task, store, state } = this;
    return this.inOrder(async () => {
      const bodies = typeof events === "function" ? events(state) : events;
      if (bodies.length === 0) return;
      await store.events.grant(
        task,
        [...new Set(bodies.flatMap(blobsIn))].filter((blob) => !state.blobs.has(blob)),
      );
      const stored = await store.events.append(task, state.seq, bodies);
      for (const event of stored) state.fold(event);
      store.feed.publishEvents(task, stored);
      for (const event of stored) {
        if (event.type === "status") await store.tasks.update(task, { status: event.status });
        if (event.type === "titled") await store.tasks.update(task, { title: event.title });
      }
    });
  }

  show(update: LiveUpdate): void {
    this.store.feed.publishLive(this.task, update);
  }
}
