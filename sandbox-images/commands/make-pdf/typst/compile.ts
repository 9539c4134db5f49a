import { NodeCompiler } from "@myriaddreamin/typst-ts-node-compiler";
import { z } from "zod";
import { CommandError } from "@/protocol/commands/define";
import type { Document } from "@/sandbox-images/commands/make-pdf/markdown/document";
import { Problems } from "@/sandbox-images/commands/make-pdf/markdown/problems";
import { picturePath } from "./body";
import { writeSource } from "./source";

/** The compiler's project folder. It does not exist: all its files are given from memory. */
const ROOT = "/make-pdf";

const Diagnostics = z.array(z.object({ message: z.string(), path: z.string() }));

export function compile(document: Document): { pdf: Buffer; pages: number } {
  const compiler = NodeCompiler.create({ workspace: ROOT });
  for (const [index, { content }] of document.pictures.entries()) {
    // With no extension to go by, the format is told from the bytes.
    compiler.mapShadow(ROOT + picturePath(index), content);
    compiler.addSource(`${ROOT}${picturePath(index)}.typ`, `#image("${picturePath(index)}")`);
  }
  const compiled = compiler.compile({ mainFileContent: writeSource(document) });
  const { result } = compiled;
  if (!result) throw explain(Diagnostics.parse(compiled.takeError()?.shortDiagnostics), document);
  return { pdf: withoutSuspects(compiler.pdf(result)), pages: result.numOfPages };
}

/**
 * Debian's pdfinfo wrongly calls this entry a syntax error, which would set an agent mending a sound file. It only
 * states a default, and blanks of the same length keep the file's offsets right.
 */
function withoutSuspects(pdf: Buffer): Buffer {
  const entry = "/Suspects false";
  const start = pdf.lastIndexOf(entry);
  return start < 0 ? pdf : pdf.fill(" ", start, start + entry.length);
}

function explain(diagnostics: z.output<typeof Diagnostics>, { path, pictures }: Document): CommandError {
  for (const [index, { url, line }] of pictures.entries()) {
    const fault = diagnostics.find((diagnostic) => diagnostic.path.replace(/\.typ$/, "").endsWith(picturePath(index)));
    if (!fault) continue;
    const message = `the image "${url}" cannot be read (${fault.message}). Save it again as PNG, JPEG or SVG.`;
    return new Problems(path).error(line, message);
  }
  return new CommandError(`${path} could not be typeset: ${diagnostics[0]?.message}.`);
}
