import pLimit from "p-limit";
import { type EventBody, LEAD } from "@/protocol/events";
import type { LiveUpdate } from "@/protocol/live";
import { Context } from "@/server/agent/context";
import type { Hold } from "@/server/store/blobs";
import { blobsIn } from "@/server/store/events";
import type { Store } from "@/server/store/store";
import { TaskState } from "./state";

/** The one writer of a task's log. `state` and subscribers learn of an event only after it is stored. */
export class TaskLog {
  readonly state: TaskState;
  /** Stores the blobs that events are about to name. */
  readonly hold: Hold;
  private readonly inOrder = pLimit(1);
  private mirroredSeq = 0;

  private constructor(
    readonly task: string,
    private readonly store: Store,
  ) {
    const loadImage = async (blob: string): Promise<string> => (await store.blobs.bytes(blob)).toString("base64");
    this.hold = store.blobs.hold();
    this.state = new TaskState(new Context(LEAD, loadImage));
  }

  static async open(task: string, store: Store): Promise<TaskLog> {
    const log = new TaskLog(task, store);
    for await (const page of store.events.pages(task)) for (const event of page) log.state.fold(event);
    await log.mirrorResults();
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
        bodies.flatMap(blobsIn).filter((blob) => !state.blobs.has(blob)),
      );
      const stored = await store.events.append(task, state.seq, bodies);
      for (const event of stored) state.fold(event);
      store.feed.publishEvents(task, stored);
      await store.search.index(stored);
      await this.mirrorResults();
      for (const event of stored) {
        if (event.type === "status") await store.tasks.update(task, { status: event.status });
        if (event.type === "titled") await store.tasks.update(task, { title: event.title });
      }
    });
  }

  /** Only at rest, so that the Library and shared links never show a result that is half made. */
  private async mirrorResults(): Promise<void> {
    const { status, resultSeq, tree } = this.state;
    if (status === "running" || status === "queued" || resultSeq === this.mirroredSeq) return;
    await this.store.results.mirror(this.task, tree);
    this.mirroredSeq = resultSeq;
  }

  close(): void {
    this.hold.release();
    this.store.feed.forget(this.task);
  }

  show(update: LiveUpdate): void {
    this.store.feed.publishLive(this.task, update);
  }
}
