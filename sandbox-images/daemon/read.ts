import { isUtf8 } from "node:buffer";
import { closeSync, createReadStream, readSync } from "node:fs";
import { count, formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { FileToolRequest, FileToolResult } from "@/protocol/link/messages";
import type { ToolInput } from "@/protocol/tools";
import { reportedPath } from "@/sandbox-images/commands/paths";
import { trimEnd } from "./output";
import { readPdfPage } from "./read-pdf";
import { openRegularFile } from "./transfer";

const NEWLINE = 10;
const DEFAULT_LINES = 2000;
const MAX_IMAGE_SIDE = 8000;

// By content: an image that a provider refuses would stay in the context and fail every later request.
const IMAGE_SIGNATURES = [
  ["image/png", /^\x89PNG\r\n.{6}IHDR/s],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
] as const;

function asBinary(path: string, opening: Buffer, size: number): FileToolResult | undefined {
  const refuse = (message: string): FileToolResult => ({ kind: "error", message: `${path} ${message}` });
  const start = opening.toString("latin1");
  const [type] = IMAGE_SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  if (type) {
    const side = type === "image/png" && size >= 24 ? Math.max(opening.readUInt32BE(16), opening.readUInt32BE(20)) : 0;
    if (size <= LIMITS.imageBytes && side <= MAX_IMAGE_SIDE) return { kind: "image", path, type };
    return refuse(
      `is over ${formatBytes(LIMITS.imageBytes)} or ${MAX_IMAGE_SIDE} pixels a side. Read a smaller copy (Python has PIL).`,
    );
  }
  if (/^(\xff\xfe|\xfe\xff)/.test(start)) return refuse("is UTF-16 text. Read it with: iconv -f UTF-16 -t UTF-8 FILE");
  if (opening.includes(0))
    return refuse(`is binary (${formatBytes(size)}). \`file\` says what kind; open it with a program for that kind.`);
  return undefined;
}

export async function read(
  absolute: string,
  input: ToolInput<"read">,
  request: FileToolRequest,
): Promise<FileToolResult> {
  const { budget } = request;
  const path = reportedPath(absolute);
  const firstLine = Math.max(1, Math.floor(input.offset ?? 1));
  const { file, size } = openRegularFile(absolute);
  const start = Buffer.alloc(4096);
  const opening = start.subarray(0, readSync(file, start, 0, start.length, 0));
  closeSync(file);
  if (opening.toString("latin1", 0, 5) === "%PDF-") return readPdfPage(absolute, firstLine, request);
  const binary = asBinary(path, opening, size);
  if (binary) return binary;

  // Up to its present end, in case a job keeps adding to it.
  const stream = createReadStream(absolute, { end: Math.max(size, budget) });
  const endLine = firstLine + (Math.floor(input.limit ?? 0) || DEFAULT_LINES);
  const parts: Buffer[] = [];
  let taken = 0;
  let line = 1;
  let lines = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    for (let at = 0; at < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, at);
      const end = newline < 0 ? chunk.length : newline + 1;
      if (line >= firstLine && line < endLine && taken <= budget) {
        parts.push(chunk.subarray(at, end));
        taken += end - at;
      }
      lines = line;
      if (newline >= 0) line++;
      at = end;
    }
  }
  if (lines === 0) return { kind: "text", path, text: "", firstLine, notes: ["The file is empty."] };
  if (firstLine > lines) return { kind: "error", message: `${path} has only ${count(lines, "line")}.` };

  const bytes = taken > budget ? trimEnd(Buffer.concat(parts, budget)) : Buffer.concat(parts);
  const text = bytes.toString();
  const lastLine = firstLine + text.replace(/\n$/, "").split("\n").length - 1;
  const notes = [];
  if (taken > budget && bytes.at(-1) !== NEWLINE)
    notes.push(`Line ${lastLine} is cut short. Use cut, jq or rg -o on lines this long.`);
  if (lastLine < lines) notes.push(`Lines ${firstLine}-${lastLine} of ${lines}. Go on with offset ${lastLine + 1}.`);
  if (!isUtf8(bytes))
    notes.push("The file is not UTF-8: such bytes show as \ufffd. `file` guesses the encoding and iconv converts it.");
  return { kind: "text", path, text, firstLine, notes };
}
