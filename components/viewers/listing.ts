import { type Change, diffLines } from "diff";

const DIFF_MS = 200;

/** Text as the editor shows it. Lines count from 1. */
export interface Listing {
  text: string;
  label(line: number): string;
  changes: { kind: "added" | "removed"; from: number; to: number }[];
}

/** Texts with little in common take quadratic time to compare, so after `timeout` they count as replaced whole. */
export function lineChanges(before: string, after: string, timeout: number): Omit<Change, "count">[] {
  const replaced = [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return (before && after && diffLines(before, after, { timeout })) || replaced.filter(({ value }) => value !== "");
}

/** The new text, with the lines that were removed standing where they were. */
export function diffListing(before: string, after: string): Listing {
  const lines: string[] = [];
  const labels: string[] = [];
  const changes: Listing["changes"] = [];
  let number = 0;
  for (const { value, added, removed } of lineChanges(before, after, DIFF_MS)) {
    const from = lines.length + 1;
    for (const line of value.replace(/\r?\n$/, "").split(/\r\n|\r|\n/)) {
      lines.push(line);
      labels.push(removed ? "−" : `${added ? "+" : ""}${++number}`);
    }
    if (added || removed) changes.push({ kind: added ? "added" : "removed", from, to: lines.length });
  }
  return { text: lines.join("\n"), label: (line) => labels[line - 1] ?? "", changes };
}
