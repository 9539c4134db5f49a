import { toString as textOf } from "mdast-util-to-string";
import { visit } from "unist-util-visit";
import type { Document } from "@/sandbox-images/commands/make-pdf/markdown/document";
import { BodyWriter } from "./body";
import { TEMPLATE } from "./template";
import { array, literal, roughWidth } from "./text";

const PAPERS = { a3: "a3", a4: "a4", a5: "a5", letter: "us-letter", legal: "us-legal" };
const CONTENTS_FROM = { pages: 6, headings: 4 };

/** The whole Typst program for a document: its theme, the template and the text. */
export function writeSource(document: Document): string {
  const { title, subtitle, author = [], date, paper = "a4", locale, tree, headings } = document;
  const writer = new BodyWriter(document);
  const optional = (text: string | undefined): string => (text ? literal(text) : "none");
  const isLong = headings.length >= CONTENTS_FROM.headings && estimatePages(document) >= CONTENTS_FROM.pages;
  return `#let theme = ${writeTheme(document)}
${TEMPLATE}
#show: report.with(
  title: ${title.length > 0 ? `[${writer.inlines(title)}]` : "none"},
  plain-title: ${optional(textOf(title))},
  subtitle: ${optional(subtitle)},
  authors: ${array(author.map(literal))},
  date: ${optional(date)},
  lang: ${literal(locale.language)},
  region: ${optional(locale.region?.match(/^[A-Z]{2}$/)?.[0])},
  paper: "${PAPERS[paper]}",
  contents: ${isLong},
)

${writer.blocks(tree.children)}
`;
}

/** The colours are also those of static/matplotlibrc. */
function writeTheme(document: Document): string {
  const { locale, cjkLocale } = document;
  const isCjk = locale.language === cjkLocale.language;
  // The emoji font also has arrows and shapes, which belong in the colour of the text.
  const emoji = String.raw`(name: "Noto Color Emoji", covers: regex("[^\\x{2190}-\\x{21FF}\\x{25A0}-\\x{25FF}]"))`;
  const cjk = `"Noto Sans CJK ${cjkVariant(cjkLocale)}"`;
  // Fonts are read in this order until one has the character, so the large CJK file comes last when it can.
  const symbols = ['"Noto Sans Math"', '"Noto Sans Symbols2"'];
  const fallbacks = isCjk ? [emoji, cjk, ...symbols] : [emoji, ...symbols, cjk];
  const fonts = (name: string): string =>
    array([isCjk ? `(name: "${name}", covers: "latin-in-cjk")` : `"${name}"`, ...fallbacks]);
  return `(
  ink: rgb("#1f2933"), muted: rgb("#5f6b7a"), accent: rgb("#1d4e7e"), rule: rgb("#d5dbe2"), tint: rgb("#f2f5f9"),
  body: ${fonts("Noto Sans")}, display: ${fonts(isCjk ? "Noto Sans" : "Noto Serif")}, mono: ${fonts("DejaVu Sans Mono")},
  leading: ${isCjk ? "0.95em" : "0.78em"},
)`;
}

function cjkVariant({ language, script, region }: Intl.Locale): string {
  if (language !== "zh") return language === "ja" ? "JP" : "KR";
  return script !== "Hant" ? "SC" : region === "HK" ? "HK" : "TC";
}

/** Estimated from the tree, because asking the layout would mean setting every page twice. */
function estimatePages({ tree }: Document): number {
  let lines = 0;
  visit(tree, (node) => {
    if (node.type === "paragraph") lines += Math.ceil(roughWidth(textOf(node)) / 85) + 0.5;
    if (node.type === "code") lines += node.value.split("\n").length;
    if (node.type === "heading") lines += 2.5;
    if (node.type === "tableRow") lines += 1.3;
    if (node.type === "image") lines += 17;
  });
  return lines / 46;
}
