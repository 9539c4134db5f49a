import { diffLines } from "diff";

// Text here is one character for each byte, so that bytes outside the match are kept whatever their encoding.
const toBytes = (text: string): string => Buffer.from(text).toString("latin1");
const toText = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

interface Span {
  start: number;
  end: number;
}

export interface Replacement {
  content: Buffer;
  line: number;
  added: number;
  removed: number;
}

const LISTED_MATCHES = 8;
const lineAt = (source: string, offset: number): number => source.slice(0, offset).split("\n").length;

/** Finds `needle` with `ignored` left out on both sides, and gives the spans in the original. */
function find(source: string, needle: string, ignored: RegExp): Span[] {
  const [plainSource, plainNeedle] = [source.replace(ignored, ""), needle.replace(ignored, "")];
  const original = (offset: number): number => {
    let moved = offset;
    for (const gap of source.matchAll(ignored)) {
      if (gap.index >= moved) break;
      moved += gap[0].length;
    }
    return moved;
  };
  const spans: Span[] = [];
  for (let at = plainSource.indexOf(plainNeedle); at >= 0 && spans.length <= LISTED_MATCHES; ) {
    spans.push({ start: original(at), end: original(at + plainNeedle.length) });
    at = plainSource.indexOf(plainNeedle, at + 1);
  }
  return spans;
}

function explainMissing(source: string, needle: string): string {
  const squeeze = (line: string): string => line.replace(/[ \t\r]+/g, "");
  const lines = source.split("\n");
  const squeezed = lines.map(squeeze);
  const wanted = needle.split("\n").map(squeeze);
  // The line of `old` with the most text that the file has somewhere anchors the guess.
  for (const anchor of wanted
    .filter(Boolean)
    .toSorted((a, b) => b.length - a.length)
    .slice(0, 20)) {
    const at = squeezed.findIndex((line) => line.includes(anchor.slice(0, 40)));
    if (at < 0) continue;
    const first = Math.max(0, at - wanted.indexOf(anchor));
    const shown = toText(lines.slice(first, first + Math.min(wanted.length, 30)).join("\n")).slice(0, 3000);
    return `\`old\` was not found; it must match exactly, indentation included. The nearest text starts at line ${first + 1}:\n${shown}`;
  }
  return "`old` was not found, nor anything like it. Read the file to see what it holds now.";
}

/** Throws an Error that tells the model how to mend its call. */
export function replaceOnce(content: Buffer, oldText: string, newText: string): Replacement {
  if (oldText === "") throw new Error("`old` is empty. To add text, put a neighbouring line in both `old` and `new`.");
  if (oldText === newText) throw new Error("`old` and `new` are the same.");
  const source = content.toString("latin1");
  const needle = toBytes(oldText);
  const exact = find(source, needle, /\r(?=\n)/g);
  const spans = exact.length > 0 ? exact : find(source, needle, /(?<![ \t\r])[ \t\r]+(?=\n)/g);
  const [span] = spans;
  if (!span) throw new Error(explainMissing(source, needle));
  if (spans.length > 1) {
    const lines = spans.slice(0, LISTED_MATCHES).map(({ start }) => lineAt(source, start));
    const [times, more] = spans.length > LISTED_MATCHES ? [`more than ${LISTED_MATCHES}`, ", ..."] : [spans.length, ""];
    throw new Error(
      `\`old\` matches ${times} places, at lines ${lines.join(", ")}${more}. Add neighbouring text so that it matches one.`,
    );
  }

  const nextBreak = source.indexOf("\n", span.start);
  const ending = source[(nextBreak < 0 ? source.lastIndexOf("\n") : nextBreak) - 1] === "\r" ? "\r\n" : "\n";
  const inserted = toBytes(newText).replace(/\r?\n/g, ending);
  const [before, after] = [source.slice(0, span.start), source.slice(span.end)];
  const [lead, trail] = [
    before.slice(before.lastIndexOf("\n") + 1),
    after.slice(0, after.indexOf("\n") + 1 || undefined),
  ];
  const [from, to] = [lead + source.slice(span.start, span.end) + trail, lead + inserted + trail];
  const changes = diffLines(from, to, { timeout: 200 });
  const total = (side: "added" | "removed", whole: string): number =>
    changes?.reduce((sum, change) => sum + (change[side] ? change.count : 0), 0) ?? whole.split("\n").length;
  return {
    content: Buffer.from(before + inserted + after, "latin1"),
    line: lineAt(source, span.start),
    added: total("added", to),
    removed: total("removed", from),
  };
}
