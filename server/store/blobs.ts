import { createHash, randomUUID } from "node:crypto";
import { createReadStream, readFile, rmSync } from "node:fs";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { promisify } from "node:util";

export interface StoredBlob {
  blob: string;
  size: number;
}

/** Keeps the blobs that it stores from being removed until the database names them. */
export interface Hold {
  /** Names the blob from the bytes received. It is durable once this resolves. */
  put(bytes: AsyncIterable<Uint8Array>): Promise<StoredBlob>;
  release(): void;
}

export interface Blobs {
  hold(): Hold;
  /** `end` is inclusive. */
  read(blob: string, range?: { start: number; end: number }): Readable;
  bytes(blob: string): Promise<Buffer>;
  size(blob: string): Promise<number>;
  /** Removes the candidates that nobody holds and `findUsed` does not name. */
  removeUnused(candidates: string[], findUsed: () => Promise<string[]>): Promise<void>;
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

  const holds = new Set<Set<string>>();
  const removals = new Set<Set<string>>();

  async function put(bytes: AsyncIterable<Uint8Array>, held: Set<string>): Promise<StoredBlob> {
    const partial = join(incoming, randomUUID());
    try {
      const stored = await receive(bytes, partial);
      held.add(stored.blob);
      for (const doomed of removals) doomed.delete(stored.blob);
      const folder = dirname(pathOf(stored.blob));
      if (await mkdir(folder, { recursive: true })) await syncFolder(root);
      await rename(partial, pathOf(stored.blob));
      await syncFolder(folder);
      return stored;
    } catch (error) {
      await rm(partial, { force: true });
      throw error;
    }
  }

  return {
    hold() {
      const held = new Set<string>();
      holds.add(held);
      return { put: (bytes) => put(bytes, held), release: () => void holds.delete(held) };
    },
    read: (blob, range) => createReadStream(pathOf(blob), range),
    // For many small files this takes half the time of `fs/promises`.
    bytes: (blob) => promisify(readFile)(pathOf(blob)),
    size: async (blob) => (await stat(pathOf(blob))).size,
    async removeUnused(candidates, findUsed) {
      const doomed = new Set(candidates.filter((blob) => ![...holds].some((held) => held.has(blob))));
      removals.add(doomed);
      for (const blob of await findUsed().finally(() => removals.delete(doomed))) doomed.delete(blob);
      // Synchronous, so that no `put` of the same bytes comes between the decision and the removal.
      for (const blob of doomed) rmSync(pathOf(blob), { force: true });
    },
  };
}
