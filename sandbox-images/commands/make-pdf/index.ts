import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, extname, format, parse } from "node:path";
import { CommandError, type InputOf, type ReportOf } from "@/protocol/commands/define";
import type { makePdf } from "@/protocol/commands/make-pdf";
import { messageOf } from "@/protocol/format";
import { reportedPath } from "@/sandbox-images/commands/paths";
import { readDocument } from "./markdown/document";
import { compile } from "./typst/compile";

export async function run({ input, output }: InputOf<typeof makePdf>): Promise<ReportOf<typeof makePdf>> {
  const path = output ?? format({ ...parse(input), base: undefined, ext: ".pdf" });
  if (extname(path).toLowerCase() !== ".pdf") {
    throw new CommandError(`The output ${path} does not end in .pdf. Give -o a file such as outputs/report.pdf.`);
  }
  const document = await readDocument(input);
  const { pdf, pages } = compile(document);
  await replaceFile(path, pdf);
  return { path: reportedPath(path), pages, size: pdf.length, warnings: document.warnings };
}

/** Writes beside the target and renames, so that a failure leaves an earlier file whole. */
async function replaceFile(path: string, content: Buffer): Promise<void> {
  const draft = `${dirname(path)}/.make-pdf-${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true });
    try {
      await writeFile(draft, content);
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
  } catch (error) {
    throw new CommandError(
      `Cannot write ${path} (${messageOf(error)}). Give -o a file in a writable folder, such as outputs/report.pdf.`,
    );
  }
}
