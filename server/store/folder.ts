import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { z } from "zod";

const Address = z.object({ url: z.string(), token: z.string(), pid: z.number() });
/** How other commands on this machine reach the server that holds the folder. */
export type Address = z.infer<typeof Address>;

export class FolderInUse extends Error {}

export interface FolderLock {
  announce(address: Address): void;
  release(): void;
}

const addressFile = (folder: string): string => join(folder, "server.json");

/** What a server last announced. It may have crashed since. */
export function readAddress(folder: string): Address | undefined {
  try {
    return Address.parse(JSON.parse(readFileSync(addressFile(folder), "utf8")));
  } catch {
    return undefined;
  }
}

/** An exclusive transaction on an empty database is a file lock that works on every system, and dies with its process. */
export function lockFolder(folder: string): FolderLock {
  if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = new Database(join(folder, "lock"), { timeout: 0 });
  try {
    lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    const holder = readAddress(folder);
    const who = holder ? ` (process ${holder.pid}, at ${holder.url})` : "";
    throw new FolderInUse(
      `Another Handiwork is using ${folder}${who}. Stop it, or set HANDIWORK_DATA_DIR to another folder.`,
    );
  }
  rmSync(addressFile(folder), { force: true });
  return {
    announce: (address) => writeFileSync(addressFile(folder), JSON.stringify(address), { mode: 0o600 }),
    release() {
      rmSync(addressFile(folder), { force: true });
      lock.exec("ROLLBACK");
      lock.close();
    },
  };
}
