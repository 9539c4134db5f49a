import { EventBody, type TaskEvent } from "@/protocol/events";
import type { PrismaClient } from "./generated/client";

/** Reading thousands of events at once would hold up every other task. */
export const EVENT_PAGE = 500;
/** Under SQLite's limit on variables, so that each insert is one statement. */
const BLOB_ROWS = 400;

export function blobsIn(event: EventBody): string[] {
  switch (event.type) {
    case "message":
      return event.attachments.map(({ blob }) => blob);
    case "files":
      return event.changes.flatMap(({ entry }) => (entry?.kind === "file" ? [entry.blob] : []));
    case "action_finished": {
      const { detail } = event;
      const held = detail?.tool === "bash" ? detail.whole : detail?.tool === "read" ? detail.image : undefined;
      return held ? [held.blob] : [];
    }
    default:
      return [];
  }
}

export class Events {
  constructor(private readonly db: PrismaClient) {}

  /** All or nothing. Fails if another writer has taken the next `seq`. */
  async append(task: string, lastSeq: number, bodies: EventBody[]): Promise<TaskEvent[]> {
    const at = new Date();
    const rows = bodies.map((body, index) => ({
      taskId: task,
      seq: lastSeq + 1 + index,
      at,
      payload: JSON.stringify(body),
    }));
    await this.db.event.createMany({ data: rows });
    return bodies.map((body, index) => ({ task, seq: lastSeq + 1 + index, at: at.getTime(), ...body }));
  }

  async page(task: string, after: number): Promise<TaskEvent[]> {
    const rows = await this.db.event.findMany({
      where: { taskId: task, seq: { gt: after } },
      orderBy: { seq: "asc" },
      take: EVENT_PAGE,
    });
    return rows.map(({ seq, at, payload }) => ({
      task,
      seq,
      at: at.getTime(),
      ...EventBody.parse(JSON.parse(payload)),
    }));
  }

  async *pages(task: string, after = 0): AsyncGenerator<TaskEvent[]> {
    for (let from = after; ; from += EVENT_PAGE) {
      const page = await this.page(task, from);
      if (page.length > 0) yield page;
      if (page.length < EVENT_PAGE) return;
      // The database answers without leaving the event loop's turn.
      await new Promise(setImmediate);
    }
  }

  /** Lets the task's viewers fetch these blobs. Comes before the event that names them. */
  async grant(task: string, blobs: string[]): Promise<void> {
    for (let at = 0; at < blobs.length; at += BLOB_ROWS) {
      const batch = blobs.slice(at, at + BLOB_ROWS);
      // A crash between the grant and its event leaves rows that the log does not know.
      const rows = await this.db.taskBlob.findMany({ where: { taskId: task, blob: { in: batch } } });
      const granted = new Set(rows.map(({ blob }) => blob));
      await this.db.taskBlob.createMany({
        data: batch.filter((blob) => !granted.has(blob)).map((blob) => ({ taskId: task, blob })),
      });
    }
  }

  async holds(task: string, blob: string): Promise<boolean> {
    return (await this.db.taskBlob.findUnique({ where: { taskId_blob: { taskId: task, blob } } })) !== null;
  }
}
