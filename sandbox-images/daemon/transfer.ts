import { spawnSync } from "node:child_process";
import fs, { constants } from "node:fs";
import type { ServerHttp2Stream } from "node:http2";
import { dirname } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Move } from "@/protocol/events";
import type { PushRequest, RemoveRequest } from "@/protocol/link/messages";
import { WORKSPACE } from "@/protocol/tree";
import { onDisk } from "./names";

/** Does not hang on a named pipe, as a plain open would. */
export function openRegularFile(path: string | Buffer): { file: number; size: number } {
  const file = fs.openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const stats = fs.fstatSync(file);
  if (stats.isFile()) return { file, size: stats.size };
  fs.closeSync(file);
  throw Object.assign(new Error(`${path} is not a regular file`), { code: stats.isDirectory() ? "EISDIR" : undefined });
}

/** Sends the file as long as it is now, even if it keeps growing. */
export async function pull(path: string, stream: ServerHttp2Stream): Promise<void> {
  const { file, size } = openRegularFile(onDisk(path.startsWith("/") ? path : `${WORKSPACE}/${path}`));
  stream.respond();
  if (size > 0) return pipeline(fs.createReadStream("", { fd: file, end: size - 1 }), stream);
  fs.closeSync(file);
  stream.end();
}

/** An upload must land even if a command left a file or a locked folder where its folder belongs. */
function makeWay(folder: string): void {
  if (folder === WORKSPACE) return;
  const disk = onDisk(folder);
  makeWay(dirname(folder));
  const stats = fs.lstatSync(disk, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(disk, stats.mode | 0o700);
    return;
  }
  if (stats) fs.renameSync(disk, onDisk(`${folder}.${Date.now()}`));
  fs.mkdirSync(disk);
}

function removeAll(absolute: string): void {
  const attempt = (): void => fs.rmSync(onDisk(absolute), { force: true, recursive: true });
  try {
    attempt();
  } catch {
    // A command may have locked a folder inside it.
    spawnSync("chmod", ["-R", "u+rwX", "--", absolute]);
    attempt();
  }
}

function statsOf(absolute: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(onDisk(absolute));
  } catch {
    return undefined;
  }
}

export function remove({ path, unlessFolder }: RemoveRequest): void {
  const absolute = `${WORKSPACE}/${path}`;
  const stats = statsOf(absolute);
  if (!stats || (unlessFolder && stats.isDirectory())) return;
  makeWay(dirname(absolute));
  removeAll(absolute);
}

export function move(paths: Move): void {
  const [from, to] = [`${WORKSPACE}/${paths.from}`, `${WORKSPACE}/${paths.to}`];
  const stats = statsOf(from);
  if (!stats) return;
  makeWay(stats.isDirectory() ? from : dirname(from));
  makeWay(dirname(to));
  removeAll(to);
  fs.renameSync(onDisk(from), onDisk(to));
  if (stats.isDirectory()) fs.chmodSync(onDisk(to), stats.mode);
}

/** In place where that can be done, so that a program which has the file open goes on writing to it. */
function openForWriting(absolute: string): number {
  const stats = statsOf(absolute);
  try {
    if (stats?.isFile() && stats.nlink === 1) return fs.openSync(onDisk(absolute), "w");
  } catch {
    // It is read-only, or a program that is running.
  }
  removeAll(absolute);
  return fs.openSync(onDisk(absolute), "w");
}

export async function push({ path, entry }: PushRequest, bytes: Readable): Promise<void> {
  const absolute = `${WORKSPACE}/${path}`;
  makeWay(entry.kind === "folder" ? absolute : dirname(absolute));
  if (entry.kind === "link") {
    removeAll(absolute);
    fs.symlinkSync(onDisk(entry.target), onDisk(absolute));
  }
  if (entry.kind === "file") {
    await pipeline(
      bytes.iterator({ destroyOnReturn: false }),
      fs.createWriteStream("", { fd: openForWriting(absolute) }),
    );
  }
  if ("mode" in entry) fs.chmodSync(onDisk(absolute), entry.mode);
}
