import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { Entry, FileChange } from "@/protocol/events";
import { LIMITS } from "@/protocol/limits";
import { RemoteError } from "@/protocol/link/transport";
import type { Sandbox } from "@/server/sandbox/sandbox";
import type { Blobs, Hold, StoredBlob } from "@/server/store/blobs";
import type { TaskState } from "./state";

/** Many more transfers at once can end the link's HTTP/2 session. */
const TRANSFERS = 16;

/** Undefined if the file cannot be read, has gone or is too long. */
export async function pullBlob(
  sandbox: Sandbox,
  hold: Hold,
  path: string,
  maxBytes: number,
): Promise<StoredBlob | undefined> {
  try {
    return await hold.put(sandbox.pull(path, maxBytes));
  } catch (error) {
    if (error instanceof RemoteError) return undefined;
    throw error;
  }
}

/** Stores the content of what the daemon reported, and keeps the changes that are news to the log. */
export async function pullChanges(
  sandbox: Sandbox,
  hold: Hold,
  state: TaskState,
  reported: FileChange[],
): Promise<FileChange[]> {
  const isNews = ({ path, entry }: FileChange): boolean =>
    !isDeepStrictEqual(entry, state.tree.get(path)?.entry ?? null);
  const received = new Set<string>();
  const pulled = await pLimit(TRANSFERS).map(reported.filter(isNews), async ({ path, entry }) => {
    // A claimed name is believed only if the task holds that blob already. Otherwise a sandbox could name any blob.
    if (entry?.kind !== "file" || state.blobs.has(entry.blob) || received.has(entry.blob)) return [{ path, entry }];
    const stored = await pullBlob(sandbox, hold, path, LIMITS.fileBytes);
    if (stored) received.add(stored.blob);
    // It changed again since the scan, so the next scan reports it.
    return stored ? [{ path, entry: { ...entry, ...stored } }] : [];
  });
  return pulled.flat().filter(isNews);
}

export async function pushEntries(
  sandbox: Sandbox,
  blobs: Blobs,
  entries: { path: string; entry: Entry }[],
): Promise<void> {
  const contents = entries.filter(({ entry }) => entry.kind === "file" || entry.kind === "link");
  await pLimit(TRANSFERS).map(contents, ({ path, entry }) =>
    sandbox.push({ path, entry }, entry.kind === "file" ? blobs.read(entry.blob) : undefined),
  );
  // Folders last and innermost first, since a folder's own mode may forbid writing into it.
  const folders = entries.filter(({ entry }) => entry.kind === "folder").sort((a, b) => b.path.length - a.path.length);
  for (const { path, entry } of folders) await sandbox.push({ path, entry });
}
