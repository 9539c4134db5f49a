import { EventBody, type TaskEvent } from "@/protocol/events";
import { foldTree, type Tree } from "@/protocol/tree";
import { batches } from "./batches";
import type { PrismaClient } from "./generated/client";

/** Reading thousands of events at once would hold up every other task. */
export const EVENT_PAGE = 500;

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
      type: body.type,
      payload: JSON.stringify(body),
    }));
    await this.db.event.createMany({ data: rows });
    return bodies.map((body, index) => ({ task, seq: lastSeq + 1 + index, at: at.getTime(), ...body }));
  }

  async page(task: string, after: number, types?: EventBody["type"][]): Promise<TaskEvent[]> {
    const rows = await this.db.event.findMany({
      where: { taskId: task, seq: { gt: after }, type: types && { in: types } },
      select: { seq: true, at: true, payload: true },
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

  async *pages(task: string, after = 0, types?: EventBody["type"][]): AsyncGenerator<TaskEvent[]> {
    for (let from = after; ; ) {
      const page = await this.page(task, from, types);
      from = page.at(-1)?.seq ?? from;
      if (page.length > 0) yield page;
      if (page.length < EVENT_PAGE) return;
      // The database answers without leaving the event loop's turn.
      await new Promise(setImmediate);
    }
  }

  async lastSeq(task: string): Promise<number> {
    return (await this.db.event.aggregate({ where: { taskId: task }, _max: { seq: true } }))._max.seq ?? 0;
  }

  /** The files just after event `at`. */
  async treeAt(task: string, at = Infinity): Promise<Tree> {
    const tree: Tree = new Map();
    for await (const page of this.pages(task, 0, ["message", "files"]))
      for (const event of page) if (event.seq <= at) foldTree(tree, event);
    return tree;
  }

  /** Gives task `to` the events of `from` up to `at`, and the blobs that they name. */
  async copy(from: string, to: string, at: number): Promise<void> {
    for await (const page of this.pages(from, 0, ["message", "files", "action_finished"])) {
      await this.grant(to, page.filter(({ seq }) => seq <= at).flatMap(blobsIn));
    }
    await this.db.$executeRaw`INSERT INTO "Event" ("taskId", "seq", "at", "type", "payload")
      SELECT ${to}, "seq", "at", "type", "payload" FROM "Event" WHERE "taskId" = ${from} AND "seq" <= ${at}`;
    await this.db.$executeRaw`INSERT INTO "Passage" ("taskId", "seq", "text", "folded")
      SELECT ${to}, "seq", "text", "folded" FROM "Passage" WHERE "taskId" = ${from} AND "seq" <= ${at}`;
  }

  /** Lets the task's viewers fetch these blobs. Comes before the event that names them. */
  async grant(task: string, blobs: string[]): Promise<void> {
    for (const batch of batches([...new Set(blobs)], 2)) {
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
