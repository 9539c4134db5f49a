import type { FileMatches } from "@/protocol/api";
import { LIMITS } from "@/protocol/limits";
import { isGitInternal, type Tree } from "@/protocol/tree";
import type { Blobs } from "./blobs";

const MATCHES = 300;
const FILES_AT_ONCE = 32;
const [BEFORE_MATCH, SHOWN] = [24, 160];

/** The first match of each line. Lines are counted as the editor counts them. */
function* matchesIn(path: string, text: string, pattern: RegExp): Generator<FileMatches["matches"][number]> {
  if (!pattern.test(text)) return;
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    const at = line.search(pattern);
    if (at < 0) continue;
    const start = Math.max(Math.min(at, line.search(/\S/)), at - BEFORE_MATCH, 0);
    yield { path, line: index + 1, column: at + 1, text: line.slice(start, start + SHOWN), offset: at - start };
  }
}

/** Reads the history's blobs, so it works at any point of the timeline and needs no sandbox. */
export async function searchFiles(
  blobs: Blobs,
  tree: Tree,
  query: string,
  abandoned: () => boolean,
): Promise<FileMatches> {
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "iu");
  const all = [...tree].flatMap(([path, { entry }]) =>
    entry.kind === "file" && !isGitInternal(path) ? [{ path, ...entry }] : [],
  );
  const files = all.filter(({ size }) => size <= LIMITS.textBytes).sort((a, b) => (a.path < b.path ? -1 : 1));
  const found: FileMatches = { matches: [], more: false, skipped: all.length - files.length };
  const decoder = new TextDecoder();

  for (let at = 0; at < files.length && !abandoned(); at += FILES_AT_ONCE) {
    const batch = files
      .slice(at, at + FILES_AT_ONCE)
      .map(async ({ path, blob }) => ({ path, bytes: await blobs.bytes(blob) }));
    for (const { path, bytes } of await Promise.all(batch)) {
      if (bytes.includes(0)) continue;
      for (const match of matchesIn(path, decoder.decode(bytes), pattern)) {
        if (found.matches.length === MATCHES) return { ...found, more: true };
        found.matches.push(match);
      }
    }
  }
  return found;
}
