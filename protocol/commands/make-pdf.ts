import { z } from "zod";
import { count, formatBytes } from "@/protocol/format";
import { defineCommand, positional, short } from "./define";

export const makePdf = defineCommand({
  name: "make-pdf",
  runs: "sandbox",
  usage: "make-pdf IN.md -o OUT.pdf",
  summary: "Typeset Markdown as a PDF. Front matter: title, subtitle, author, date. Images are relative to IN.md.",
  input: z.object({
    input: positional(z.string().describe("The Markdown file")),
    output: short("o", z.string().optional().describe("The PDF to write; by default beside the input")),
  }),
  /** `path` is relative to /workspace where it lies inside it. */
  report: z.object({ path: z.string(), pages: z.number(), size: z.number(), warnings: z.array(z.string()) }),
  text: ({ path, pages, size, warnings }) =>
    [
      `Made ${path}: ${count(pages, "page")}, ${formatBytes(size)}.`,
      ...warnings.map((line) => `Warning: ${line}`),
    ].join("\n"),
});
