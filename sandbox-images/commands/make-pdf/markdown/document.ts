import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import type { FootnoteDefinition, Heading, PhrasingContent, Root, Table } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { visit } from "unist-util-visit";
import { CommandError } from "@/protocol/commands/define";
import { messageOf } from "@/protocol/format";
import { takeCaptions } from "./captions";
import { type FrontMatter, parseFrontMatter } from "./front-matter";
import { loadPictures, type Picture } from "./images";
import { lineAt, parseMarkdown } from "./parse";
import { lineOf, Problems } from "./problems";

/** A Markdown file, checked and with all that it refers to. Nothing here depends on the format to be made. */
export interface Document extends Omit<FrontMatter, "title" | "language"> {
  path: string;
  title: PhrasingContent[];
  locale: Intl.Locale;
  /** The Chinese, Japanese or Korean that decides the shapes of Han characters, whatever the main language. */
  cjkLocale: Intl.Locale;
  /** Without the front matter and the title. */
  tree: Root;
  /** Their depths start at 1. */
  headings: Heading[];
  footnotes: Map<string, FootnoteDefinition>;
  captions: Map<Table, PhrasingContent[]>;
  pictures: Picture[];
  warnings: string[];
}

export async function readDocument(path: string): Promise<Document> {
  const problems = new Problems(path);
  const source = await readSource(problems);
  const tree = parseMarkdown(source, problems);
  const [first] = tree.children;
  const fields = first?.type === "yaml" ? parseFrontMatter(first, problems) : {};
  tree.children = tree.children.filter(({ type }) => type !== "yaml" && type !== "definition");
  if (tree.children.length === 0) {
    throw problems.error(lineAt(source, source.trimEnd().length), "the document is empty. Write its text first.");
  }

  const pictures = loadPictures(tree, problems);
  const footnotes = collectFootnotes(tree, problems);
  const title = takeTitle(tree, fields.title);
  const headings = promoteHeadings(tree);
  const captions = takeCaptions(tree);
  const locales = localesOf(source, fields.language);
  return {
    ...fields,
    ...locales,
    path,
    title,
    tree,
    headings,
    footnotes,
    captions,
    pictures,
    warnings: problems.warnings,
  };
}

async function readSource(problems: Problems): Promise<string> {
  const bytes = await readFile(problems.path).catch((error: unknown) => {
    throw new CommandError(`Cannot read ${problems.path} (${messageOf(error)}). Give the path of a Markdown file.`);
  });
  // Pasted command output brings its colour codes along.
  const source = stripVTControlCharacters(new TextDecoder().decode(bytes)).replace(/\r\n?/g, "\n");
  if (!isUtf8(bytes) || source.includes("\0")) {
    throw problems.error(
      lineAt(source, source.search(/[\0\uFFFD]/)),
      "this is not UTF-8 text. Give a Markdown file, converted with iconv -t UTF-8 if need be.",
    );
  }
  return source;
}

/** A lone leading H1 is the title. When the front matter has one, a leading H1 that repeats it is dropped. */
function takeTitle(tree: Root, given: string | undefined): PhrasingContent[] {
  const [first, ...others] = tree.children.filter((node) => node.type === "heading" && node.depth === 1);
  const leading = first?.type === "heading" && first === tree.children[0] ? first : undefined;
  if (leading && (given ? textOf(leading) === given : others.length === 0)) {
    tree.children.shift();
    return leading.children;
  }
  return given ? [{ type: "text", value: given }] : [];
}

function promoteHeadings(tree: Root): Heading[] {
  const headings: Heading[] = [];
  visit(tree, "heading", (heading) => void headings.push(heading));
  const top = Math.min(...headings.map(({ depth }) => depth));
  for (const heading of headings) heading.depth -= top - 1;
  return headings;
}

function collectFootnotes(tree: Root, problems: Problems): Map<string, FootnoteDefinition> {
  const footnotes = new Map<string, FootnoteDefinition>();
  const cited = new Set<string>();
  visit(tree, (node) => {
    if (node.type === "footnoteReference") cited.add(node.identifier);
    if (node.type === "footnoteDefinition") {
      if (!footnotes.has(node.identifier)) footnotes.set(node.identifier, node);
      else problems.warn(lineOf(node), `a second footnote [^${node.label}] is left out. Give it its own label.`);
    }
    if (node.type !== "text") return;
    for (const [mark] of node.value.matchAll(/\[\^[\w-]+\]/g)) {
      problems.warn(lineOf(node), `the footnote ${mark} has no text. Add a line "${mark}: ...".`);
    }
  });
  for (const note of footnotes.values()) {
    if (cited.has(note.identifier)) continue;
    problems.warn(lineOf(note), `the footnote [^${note.label}] is never cited, so it is left out. Cite or remove it.`);
  }
  return footnotes;
}

function localesOf(source: string, given: string | undefined): Pick<Document, "locale" | "cjkLocale"> {
  const tally = (pattern: RegExp): number => source.match(pattern)?.length ?? 0;
  const han = tally(/\p{sc=Han}/gu);
  const kana = tally(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu);
  const hangul = tally(/\p{sc=Hangul}/gu);
  const cjk = hangul > han + kana ? "ko" : kana > han / 5 ? "ja" : "zh";
  const locale = new Intl.Locale(given ?? (han + kana + hangul > tally(/[a-z]+/gi) * 2 ? cjk : "en")).maximize();
  return { locale, cjkLocale: ["zh", "ja", "ko"].includes(locale.language) ? locale : new Intl.Locale(cjk) };
}
