import { diffArrays } from "diff";
import { merge } from "node-diff3";
import { groupBy } from "@/components/client/group-by";

const BOM = "\ufeff";
const LINE = /[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g;
const ENDING = /\r\n|\r|\n/g;
const DIFF_MS = 2000;

/** The editor knows one kind of line ending, and no byte order mark. */
export const toEditor = (file: string): string => file.replace(/^\ufeff/, "").replace(ENDING, "\n");

/** The edited text in the form of the file that it came from. Lines that were not touched keep their own endings. */
export function toFile(edited: string, original: string): string {
  const mark = original.startsWith(BOM) ? BOM : "";
  const endings = [...groupBy(original.match(ENDING) ?? [], (ending) => ending)];
  const [usual = "\n"] = endings.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const lines: string[] = original.slice(mark.length).match(LINE) ?? [];
  const bare = (line: string): string => line.replace(ENDING, "\n");
  const parts = endings.length > 1 && diffArrays(lines.map(bare), edited.match(LINE) ?? [], { timeout: DIFF_MS });
  if (!parts) return mark + edited.replaceAll("\n", usual);

  let at = 0;
  const written = parts.flatMap(({ value, added, removed }) => {
    if (added) return value.map((line) => line.replace("\n", usual));
    at += value.length;
    return removed ? [] : lines.slice(at - value.length, at);
  });
  // An empty line that ends in LF, after one that ends in CR, would be read as one CRLF.
  const joined = written.map((line, index) => (line === "\n" && written[index - 1]?.endsWith("\r") ? "\r\n" : line));
  return mark + joined.join("");
}

/** Both sets of changes. Where they touch the same lines, both versions stand between markers. */
export function mergeTexts(mine: string, base: string, theirs: string, label: { a: string; b: string }): string {
  return merge(mine.split("\n"), base.split("\n"), theirs.split("\n"), { label }).result.join("\n");
}
