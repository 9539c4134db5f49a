import { unescape as percentDecode } from "node:querystring";
import type { FootnoteReference, Heading, Image, Link, List, Paragraph, PhrasingContent, RootContent } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import type { Document } from "@/sandbox-images/commands/make-pdf/markdown/document";
import { captionOf, splitFigures } from "@/sandbox-images/commands/make-pdf/markdown/images";
import { writeTable } from "./table";
import { array, literal, pieces, reflow } from "./text";

/** Each picture is a small file of its own, so that the compiler's errors say which one is at fault. */
export function picturePath(index: number): string {
  return `/pictures/${index}`;
}

/** Writes a document's nodes as Typst markup that holds nothing but calls, with all text in string literals. */
export class BodyWriter {
  private readonly noteNumbers = new Map<string, number>();

  constructor(private readonly document: Document) {}

  blocks(nodes: RootContent[]): string {
    const written: string[] = [];
    for (const [index, node] of nodes.entries()) {
      const previous = nodes[index - 1];
      const block = this.block(node, nodes[index + 1]);
      if (!isShort(node) || !node.children.some(({ type }) => type === "footnoteReference")) written.push(block);
      else if (previous?.type !== "heading") written.push(`#unbroken[${block}]`);
      else written.push(`#unbroken(level: ${previous.depth})[${written.pop()}\n\n${block}]`);
    }
    return written.filter(Boolean).join("\n\n");
  }

  inlines(nodes: PhrasingContent[]): string {
    const isMark = (index: number): boolean => nodes[index]?.type === "footnoteReference";
    // Without a comma, notes 1 and 2 would read as note 12.
    const comma = (index: number): string => (isMark(index - 1) && isMark(index) ? '#note-mark(",")' : "");
    return nodes.map((node, index) => comma(index) + this.inline(node)).join("");
  }

  private block(node: RootContent, next: RootContent | undefined): string {
    switch (node.type) {
      case "paragraph":
        return this.paragraph(node, next);
      case "heading":
        return this.heading(node);
      case "list":
        return this.list(node);
      case "blockquote":
        return `#quote(block: true)[${this.blocks(node.children)}]`;
      case "code":
        return `#raw(block: true, lang: ${literal(node.lang?.toLowerCase() ?? "")}, ${literal(node.value)})`;
      case "table": {
        const caption = this.document.captions.get(node);
        const above = caption ? `#table-caption[${this.inlines(caption)}]` : "";
        return above + writeTable(node, (cell) => this.inlines(cell.children));
      }
      case "thematicBreak":
        // A heading already parts two sections.
        return next?.type === "heading" ? "" : "#divider";
      default:
        return "";
    }
  }

  private inline(node: PhrasingContent): string {
    switch (node.type) {
      case "text":
        return breakable(node.value, literal);
      case "inlineCode":
        return breakable(node.value, (piece) => `raw(${literal(piece)})`);
      case "strong":
        return `#strong[${this.inlines(node.children)}]`;
      case "emphasis":
        return `#emph[${this.inlines(node.children)}]`;
      case "delete":
        return `#strike[${this.inlines(node.children)}]`;
      case "break":
        return "#linebreak()";
      case "link":
        return this.link(node);
      case "image":
        return `#box(${this.picture(node)})`;
      case "footnoteReference":
        return this.footnote(node);
      default:
        return "";
    }
  }

  private paragraph(node: Paragraph, next: RootContent | undefined): string {
    const written = splitFigures(node).map((part) => {
      if (Array.isArray(part)) return this.inlines(trimStart(part));
      const caption = captionOf(part);
      return `#picture(${this.picture(part)}, ${caption ? `[${breakable(caption, literal)}]` : "none"})`;
    });
    const introduces = isShort(node) && next && ["list", "table", "code"].includes(next.type);
    return introduces ? `#lead-in[${written[0]}]` : written.join("\n\n");
  }

  private heading(node: Heading): string {
    const title = this.inlines(node.children.filter(({ type }) => type !== "footnoteReference"));
    const notes = this.inlines(node.children.filter(({ type }) => type === "footnoteReference"));
    const label = `<heading-${this.document.headings.indexOf(node)}>`;
    return `#heading(level: ${node.depth}, supplement: [${notes}])[${title}]${label}`;
  }

  private list({ children, ordered, start, spread }: List): string {
    const items = children.map((item) => `[${this.blocks(item.children)}]`);
    const ticks = children.map(({ checked }) => String(checked ?? "none"));
    const from = ordered ? (start ?? 1) : "none";
    return `#items(${array(items)}, ticks: ${array(ticks)}, start: ${from}, tight: ${!spread})`;
  }

  /** A link to another file would be dead once the PDF is sent on, so only its text is kept. */
  private link({ url, children }: Link): string {
    const text = this.inlines(children);
    if (/^(https?|mailto|tel):/i.test(url)) return `#web-link(${literal(url)})[${text}]`;
    const target = percentDecode(url).toLowerCase();
    const index = this.document.headings.findIndex((heading) => `#${slugOf(heading)}` === target);
    return index < 0 ? text : `#link(<heading-${index}>)[#text(fill: theme.accent)[${text}]]`;
  }

  private picture({ url }: Image): string {
    const index = this.document.pictures.findIndex((picture) => picture.url === url);
    return `include "${picturePath(index)}.typ"`;
  }

  private footnote({ identifier }: FootnoteReference): string {
    const known = this.noteNumbers.get(identifier);
    if (known) return `#note-mark("${known}")`;
    const number = this.noteNumbers.size + 1;
    this.noteNumbers.set(identifier, number);
    return `#note("${number}")[${this.blocks(this.document.footnotes.get(identifier)?.children ?? [])}]`;
  }
}

/** An empty box lets a line break without adding a character to the text that readers copy. */
function breakable(text: string, write: (piece: string) => string): string {
  return pieces(reflow(text))
    .map((piece) => `#${write(piece)}`)
    .join("#box()");
}

/** A paragraph of about three lines or fewer, and all in one piece. */
function isShort(node: RootContent): node is Paragraph {
  return node.type === "paragraph" && textOf(node).length < 250 && splitFigures(node).length === 1;
}

function trimStart([first, ...rest]: PhrasingContent[]): PhrasingContent[] {
  if (first?.type === "text") return [{ ...first, value: first.value.replace(/^\n/, "") }, ...rest];
  return first && first.type !== "break" ? [first, ...rest] : rest;
}

/** The anchor that GitHub gives a heading. */
function slugOf(heading: Heading): string {
  return textOf(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}
