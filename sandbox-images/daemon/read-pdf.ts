import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { promisify } from "node:util";
import { count } from "@/protocol/format";
import type { FileToolRequest, FileToolResult } from "@/protocol/link/messages";
import { OUTPUT_LOGS } from "@/protocol/link/places";
import { reportedPath } from "@/sandbox-images/commands/paths";

const PAGE_PIXELS = 1200;
const TIMEOUT_MS = 30_000;

async function poppler(program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { timeout: TIMEOUT_MS }).catch((error) => {
    throw new Error(`The PDF cannot be read: ${error.stderr?.trim().split("\n").at(-1) || error.message}`);
  });
  return stdout;
}

export async function readPdfPage(
  absolute: string,
  page: number,
  { vision, budget }: FileToolRequest,
): Promise<FileToolResult> {
  const path = reportedPath(absolute);
  const pages = Number(/^Pages: +(\d+)/m.exec(await poppler("pdfinfo", absolute))?.[1]);
  if (page > pages) return { kind: "error", message: `${path} has only ${count(pages, "page")}.` };
  const only = ["-f", String(page), "-l", String(page)];
  const note = `Page ${page} of ${pages}. \`pdftotext -layout FILE -\` prints the text of all.`;
  if (!vision) {
    const text = await poppler("pdftotext", "-layout", "-nopgbrk", ...only, absolute, "-");
    return {
      kind: "text",
      path,
      text: text.slice(0, budget),
      firstLine: 1,
      notes: [`${note} You cannot see images, so this is its text.`],
    };
  }
  mkdirSync(OUTPUT_LOGS, { recursive: true });
  const stem = `${OUTPUT_LOGS}/page`;
  await poppler("pdftoppm", "-png", "-singlefile", "-scale-to", String(PAGE_PIXELS), ...only, absolute, stem);
  return { kind: "image", path, type: "image/png", page: { file: `${stem}.png`, note } };
}
