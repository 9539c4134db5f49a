import { randomUUID } from "node:crypto";
import type { Blobs } from "./blobs";
import type { PrismaClient, Upload } from "./generated/client";

export class Uploads {
  constructor(
    private readonly db: PrismaClient,
    private readonly blobs: Blobs,
  ) {}

  async add(ownerId: string, name: string, bytes: AsyncIterable<Uint8Array>): Promise<Upload> {
    return this.db.upload.create({ data: { id: randomUUID(), ownerId, name, ...(await this.blobs.put(bytes)) } });
  }

  find(ownerId: string, id: string): Promise<Upload | null> {
    return this.db.upload.findFirst({ where: { id, ownerId } });
  }
}
