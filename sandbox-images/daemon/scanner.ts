import { createHash } from "node:crypto";
import { closeSync, lstatSync, readdirSync, readlinkSync, readSync, type Stats } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import type { Entry, FileChange } from "@/protocol/events";
import { LIMITS } from "@/protocol/limits";
import { DERIVED_FILES, UNTRACKED_FOLDERS, WORKSPACE } from "@/protocol/tree";
import { decodeName, onDisk } from "./names";
import { openRegularFile } from "./transfer";

/** File times move in ticks, so what changed this recently may change again and keep its time. */
const UNSETTLED_MS = 25;
const buffer = Buffer.allocUnsafe(256 * 1024);

/** A path as last seen. */
interface Known {
  path: string;
  disk: string | Buffer;
  stats?: Stats;
  settled: boolean;
  entry?: Entry;
  children?: Map<string, Known>;
}

// ctime, because `cp -p` changes a file and keeps its size, inode and mtime.
const same = (a: Stats, b: Stats | undefined): boolean =>
  a.ctimeMs === b?.ctimeMs && a.size === b.size && a.ino === b.ino && a.mode === b.mode;

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

async function hash(disk: string | Buffer, size: number): Promise<string> {
  const { file } = openRegularFile(disk);
  try {
    const digest = createHash("sha256");
    for (let done = 0; done < size; ) {
      if (done > 0) await breathe();
      const read = readSync(file, buffer, 0, Math.min(buffer.length, size - done), done);
      if (read === 0) break;
      digest.update(buffer.subarray(0, read));
      done += read;
    }
    return digest.digest("hex");
  } finally {
    closeSync(file);
  }
}

async function entryOf(disk: string | Buffer, stats: Stats): Promise<Entry> {
  const { size } = stats;
  const mode = stats.mode & 0o777;
  try {
    if (stats.isDirectory()) return { kind: "folder", mode };
    if (stats.isSymbolicLink()) return { kind: "link", target: decodeName(readlinkSync(disk, "buffer")) };
    if (size > LIMITS.fileBytes) return { kind: "omitted", size, reason: "too_large" };
    return { kind: "file", blob: await hash(disk, size), size, mode };
  } catch {
    return { kind: "omitted", size, reason: "unreadable" };
  }
}

/** Finds what changed in the workspace since the last scan, with one stat for each entry. Scans must not overlap. */
export class Scanner {
  private readonly root: Known = { path: "", disk: WORKSPACE, settled: false };
  private entries = 0;
  private changes: FileChange[] = [];
  private stale: [Known, Stats][] = [];
  private overflow = false;
  private now = 0;

  async scan(): Promise<{ changes: FileChange[]; overflow: boolean }> {
    this.changes = [];
    this.stale = [];
    this.overflow = false;
    this.now = Date.now();
    this.visit(this.root);
    for (const [known, stats] of this.stale) {
      const entry = await entryOf(known.disk, stats);
      const differs = JSON.stringify(entry) !== JSON.stringify(known.entry);
      // A touched file is reported even with the same hash: the host may have pulled it while it was different.
      const touched = entry.kind === "file" && !same(stats, known.stats);
      if (known.path && (differs || touched)) this.changes.push({ path: known.path, entry });
      Object.assign(known, { entry, stats, settled: this.now - stats.ctimeMs > UNSETTLED_MS });
    }
    return { changes: this.changes, overflow: this.overflow };
  }

  /** Says whether the path is still one that history keeps. */
  private visit(known: Known): boolean {
    let stats: Stats | undefined;
    try {
      stats = lstatSync(known.disk, { throwIfNoEntry: false });
    } catch {
      // Behind a folder that cannot be entered: out of sight, but not deleted.
      return known.entry !== undefined;
    }
    if (!stats) return false;
    const changed = !known.settled || !same(stats, known.stats);
    if (changed) {
      if (!stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink()) return false;
      if (stats.isDirectory() && UNTRACKED_FOLDERS.has(known.path.slice(known.path.lastIndexOf("/") + 1))) return false;
      this.stale.push([known, stats]);
      if (!stats.isDirectory()) this.dropChildren(known);
    }
    if (stats.isDirectory()) this.visitFolder(known, changed || this.entries >= LIMITS.workspaceEntries);
    return true;
  }

  private visitFolder(folder: Known, mayHaveNewNames: boolean): void {
    folder.children ??= new Map();
    const { children } = folder;
    const names = mayHaveNewNames ? attempt(() => readdirSync(folder.disk, "buffer")) : undefined;
    for (const name of names?.map(decodeName) ?? []) {
      const path = folder.path ? `${folder.path}/${name}` : name;
      if (children.has(name) || DERIVED_FILES.some((derived) => derived === path)) continue;
      if (this.entries >= LIMITS.workspaceEntries) {
        this.overflow = true;
        break;
      }
      this.entries++;
      children.set(name, { path, disk: onDisk(`${WORKSPACE}/${path}`), settled: false });
    }
    for (const [name, child] of children) {
      if (this.visit(child)) continue;
      children.delete(name);
      this.drop(child);
    }
  }

  private dropChildren(known: Known): void {
    for (const child of known.children?.values() ?? []) this.drop(child);
    known.children = undefined;
  }

  private drop(known: Known): void {
    this.dropChildren(known);
    this.entries--;
    if (known.entry) this.changes.push({ path: known.path, entry: null });
  }
}
