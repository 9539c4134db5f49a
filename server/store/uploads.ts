import { randomUUID } from "node:crypto";
import { refuse } from "@/protocol/refusals";
import type { Blobs } from "./blobs";
import type { PrismaClient, Upload } from "./generated/client";

export class Uploads {
  constructor(
    private readonly db: PrismaClient,
    private readonly blobs: Blobs,
  ) {}

  async add(ownerId: string, name: string, bytes: AsyncIterable<Uint8Array>): Promise<Upload> {
    const hold = this.blobs.hold();
    try {
      return await this.db.upload.create({ data: { id: randomUUID(), ownerId, name, ...(await hold.put(bytes)) } });
    } finally {
      hold.release();
    }
  }

  /** From now on, deleting the task deletes the upload. */
  async use(ownerId: string, id: string, taskId: string): Promise<Upload> {
    const [upload] = await this.db.upload.updateManyAndReturn({ where: { id, ownerId }, data: { taskId } });
    return upload ?? refuse(400, "uploadGone");
  }
}
