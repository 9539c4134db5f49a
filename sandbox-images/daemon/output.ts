import { isUtf8 } from "node:buffer";
import { closeSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { count, formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import { OUTPUT_LOGS } from "@/protocol/link/places";

const TAIL_BYTES = 64 * 1024;
const NEWLINE = 10;
const continuesCharacter = (byte: number | undefined): boolean => ((byte ?? 0) & 0xc0) === 0x80;

/** Cuts after the last whole line or, if that would lose most of the text, before the last character. */
export function trimEnd(bytes: Buffer): Buffer {
  const lineEnd = bytes.lastIndexOf(NEWLINE) + 1;
  if (lineEnd > bytes.length / 2) return bytes.subarray(0, lineEnd);
  let end = bytes.length - 1;
  while (end > bytes.length - 4 && continuesCharacter(bytes[end])) end--;
  return bytes.subarray(0, Math.max(end, 0));
}

function trimStart(bytes: Buffer): Buffer {
  const lineStart = bytes.indexOf(NEWLINE) + 1;
  if (lineStart > 0 && lineStart < bytes.length / 2) return bytes.subarray(lineStart);
  let start = 0;
  while (start < 3 && continuesCharacter(bytes[start])) start++;
  return bytes.subarray(start);
}

export interface Excerpt {
  text: string;
  cut: boolean;
  validText: boolean;
}

/** All that one command prints: its end in a fixed buffer, so memory stays flat, and the whole in a file if needed. */
export class Output {
  readonly path: string;
  size = 0;
  private readonly tail = Buffer.allocUnsafe(TAIL_BYTES);
  private held = 0;
  private saved = 0;
  private file: number | "unopened" | "closed" = "unopened";

  constructor(
    action: number,
    private readonly budget: number,
  ) {
    this.path = `${OUTPUT_LOGS}/${action}.log`;
  }

  /** `chunk` is at most TAIL_BYTES long, and is not kept. */
  add(chunk: Buffer): void {
    if (this.size + chunk.length > this.budget) this.save(chunk);
    const kept = Math.min(this.held, TAIL_BYTES - chunk.length);
    this.tail.copyWithin(0, this.held - kept, this.held);
    this.held = kept + chunk.copy(this.tail, kept);
    this.size += chunk.length;
  }

  private save(chunk: Buffer): void {
    try {
      if (this.file === "unopened") {
        mkdirSync(OUTPUT_LOGS, { recursive: true });
        this.file = openSync(this.path, "w");
        this.save(this.since(0));
      }
      if (this.file === "closed") return;
      const part = chunk.subarray(0, LIMITS.outputBytes - this.saved);
      writeFileSync(this.file, part);
      this.saved += part.length;
      if (this.saved === LIMITS.outputBytes) this.close();
    } catch {
      // A full disk must not end the command; the excerpt says how much was saved.
      this.close();
    }
  }

  close(): void {
    if (typeof this.file === "number") closeSync(this.file);
    this.file = "closed";
  }

  /** What is still in memory of the bytes from `offset` on. Valid until the next `add`. */
  since(offset: number): Buffer {
    return this.tail.subarray(Math.max(0, this.held - (this.size - offset)), this.held);
  }

  private readSaved(offset: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    try {
      const file = openSync(this.path, "r");
      const read = readSync(file, bytes, 0, length, offset);
      closeSync(file);
      return bytes.subarray(0, read);
    } catch {
      // The command may have emptied /tmp.
      return Buffer.alloc(0);
    }
  }

  excerpt(offset: number): Excerpt {
    if (this.size - offset <= this.budget) {
      const bytes = this.since(offset);
      return { text: bytes.toString(), cut: false, validText: isUtf8(bytes) };
    }
    // Less than the budget, so that `job log` can print an excerpt without its being cut again.
    const share = Math.floor(this.budget * 0.4);
    const head = trimEnd(this.readSaved(offset, share));
    const tail = trimStart(this.since(this.size - share));
    const omitted = count(this.size - offset - head.length - tail.length, "byte");
    const what =
      this.saved === this.size
        ? `The whole output (${formatBytes(this.size)}) is`
        : `The first ${formatBytes(this.saved)} are`;
    const gap = `${head.at(-1) === NEWLINE ? "" : "\n"}[... ${omitted} left out. ${what} in ${this.path} ...]\n`;
    return { text: `${head}${gap}${tail}`, cut: true, validText: isUtf8(head) && isUtf8(tail) };
  }
}
