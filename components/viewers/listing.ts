import { diffLines } from "diff";

/** Text as the editor shows it. Lines count from 1. */
export interface Listing {
  text: string;
  label(line: number): string;
  changes: { kind: "added" | "removed"; from: number; to: number }[];
}

/** The new text, with the lines that were removed standing where they were. */
export function diffListing(before: string, after: string): Listing {
  const lines: string[] = [];
  const labels: string[] = [];
  const changes: Listing["changes"] = [];
  let number = 0;
  for (const { value, added, removed } of diffLines(before, after)) {
    const from = lines.length + 1;
    for (const line of value.replace(/\r?\n$/, "").split(/\r\n|\r|\n/)) {
      lines.push(line);
      labels.push(removed ? "−" : `${added ? "+" : ""}${++number}`);
    }
    if (added || removed) changes.push({ kind: added ? "added" : "removed", from, to: lines.length });
  }
  return { text: lines.join("\n"), label: (line) => labels[line - 1] ?? "", changes };
}
