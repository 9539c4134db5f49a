import { createHash, randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";

export interface StoredBlob {
  blob: string;
  size: number;
}

export interface Blobs {
  /** Names the blob from the bytes received. It is durable once this resolves. */
  put(bytes: AsyncIterable<Uint8Array>): Promise<StoredBlob>;
  /** `end` is inclusive. */
  read(blob: string, range?: { start: number; end: number }): Readable;
  size(blob: string): Promise<number>;
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

export async function openFolderBlobs(root: string): Promise<Blobs> {
  const incoming = join(root, "incoming");
  await rm(incoming, { recursive: true, force: true });
  await mkdir(incoming, { recursive: true, mode: 0o700 });
  const pathOf = (blob: string): string => join(root, blob.slice(0, 2), blob);

  async function receive(bytes: AsyncIterable<Uint8Array>, path: string): Promise<StoredBlob> {
    const file = await open(path, "wx", 0o600);
    try {
      const digest = createHash("sha256");
      let size = 0;
      for await (const chunk of bytes) {
        digest.update(chunk);
        size += chunk.length;
        await file.writeFile(chunk);
      }
      await file.sync();
      return { blob: digest.digest("hex"), size };
    } finally {
      await file.close();
    }
  }

  return {
    async put(bytes) {
      const partial = join(incoming, randomUUID());
      try {
        const stored = await receive(bytes, partial);
        const folder = dirname(pathOf(stored.blob));
        if (await mkdir(folder, { recursive: true })) await syncFolder(root);
        await rename(partial, pathOf(stored.blob));
        await syncFolder(folder);
        return stored;
      } catch (error) {
        await rm(partial, { force: true });
        throw error;
      }
    },
    read: (blob, range) => createReadStream(pathOf(blob), range),
    size: async (blob) => (await stat(pathOf(blob))).size,
  };
}
