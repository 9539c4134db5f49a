import { z } from "zod";
import { BlobName } from "@/protocol/events";
import { Prisma, type PrismaClient } from "./generated/client";

const InboxMessage = z.object({
  kind: z.literal("message"),
  id: z.string(),
  text: z.string(),
  timeZone: z.string(),
  attachments: z.array(z.object({ name: z.string(), blob: BlobName, size: z.number() })),
});
export type InboxMessage = z.infer<typeof InboxMessage>;

const InboxItem = z.union([
  InboxMessage,
  z.object({ kind: z.enum(["pause", "resume", "stop"]), id: z.string() }),
  z.object({ kind: z.literal("rename"), id: z.string(), title: z.string() }),
  /** The log is a copy of that of task `from`, up to event `at`. */
  z.object({ kind: z.literal("fork"), id: z.string(), from: z.string(), at: z.number(), title: z.string() }),
]);
export type InboxItem = z.infer<typeof InboxItem>;

export function ignoreDuplicate(error: unknown): void {
  if (!(error instanceof Prisma.PrismaClientKnownRequestError && error.code === "P2002")) throw error;
}

/** What users send waits here, stored, until the task's one writer has acted on it. */
export class Inbox {
  constructor(private readonly db: PrismaClient) {}

  /** An id that the task has seen before changes nothing. */
  async add(taskId: string, item: InboxItem): Promise<void> {
    await this.db.inboxItem
      .create({ data: { taskId, id: item.id, payload: JSON.stringify(item) } })
      .catch(ignoreDuplicate);
  }

  async waiting(taskId: string): Promise<InboxItem[]> {
    const rows = await this.db.inboxItem.findMany({
      where: { taskId, delivered: false },
      orderBy: { position: "asc" },
    });
    return rows.map(({ payload }) => InboxItem.parse(JSON.parse(payload)));
  }

  /** The row stays, emptied, so that its id stays taken. */
  async markDelivered(taskId: string, ids: string[]): Promise<void> {
    await this.db.inboxItem.updateMany({ where: { taskId, id: { in: ids } }, data: { delivered: true, payload: "" } });
  }
}
