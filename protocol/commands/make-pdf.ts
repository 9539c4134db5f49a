import { z } from "zod";
import { count, formatBytes } from "@/protocol/format";
import { defineCommand, positional, short } from "./define";

export const makePdf = defineCommand({
  name: "make-pdf",
  runs: "sandbox",
  usage: "make-pdf IN.md -o OUT.pdf",
  summary:
    "Typeset Markdown as a PDF. Front matter: title, subtitle, author, date. " +
    "Numbers each `![Caption](chart.svg)`, and each table under a `Table: Caption` line.",
  details: `Write plain CommonMark or GitHub Markdown. The layout, page numbers and bookmarks are added for you, and a
contents list when the document is long.

Front matter, all optional:
  ---
  title: "Sales: the year in review"   # else a lone leading "# Heading" is the title
  subtitle: For the board
  author: Finance                      # or a list
  date: 31 March 2026                  # printed as written
  language: en                         # de, ja, zh-TW...; Chinese, Japanese and Korean are detected
  paper: a4                            # a3, a5, letter, legal
  ---

Figures  An image on its own line is numbered, with its alt text as the caption. PNG, JPEG or SVG, looked for beside
         IN.md, then in the working directory, then in /workspace. Its size is the file's, up to the text's width.
Charts   matplotlib's default size and style match the page. Save as SVG, and let the caption be the title.
Tables   "Table: Caption", as a paragraph above or below a table, is its numbered caption.
         Numbers are right-aligned and headers repeat. A bold last row is ruled off as a total. A table that is too
         wide is set smaller, then in parts that each repeat its first column.
Text     $, # and <x> are printed as written: there is no maths, and no HTML except <br> and comments.`,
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
