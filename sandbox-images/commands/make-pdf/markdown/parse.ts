import type { Definition, PhrasingContent, Root, Text } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { frontmatterFromMarkdown } from "mdast-util-frontmatter";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { frontmatter } from "micromark-extension-frontmatter";
import { gfm } from "micromark-extension-gfm";
import { visit } from "unist-util-visit";
import { lineOf, type Problems } from "./problems";

const HTML_COMMENT = /<!--.*?-->/gs;
const HTML_BREAK = /<br\s*\/?>/i;
const HTML_LAYOUT = /<\/(?:a|b|i|u|p|em|strong|su[bp]|div|span|center|details|table|style|h[1-6])>|<img\s/i;
const IMAGE_WITH_SPACES = /!\[([^\]\n]*)\]\(([^()\n]+\.(?:png|jpe?g|svg))\)/gi;

/** The tree of a Markdown text, with reference links and images resolved and no HTML nodes left. */
export function parseMarkdown(source: string, problems: Problems): Root {
  // Front matter only counts on the first line, and a heredoc or template often leaves a blank one above it.
  const body = source.replace(/^\s*\n/, "");
  const skippedLines = lineAt(source, source.length - body.length) - 1;
  const tree = fromMarkdown(body, {
    // A single tilde means "about" or a range far more often than it means a deletion.
    extensions: [frontmatter(), gfm({ singleTilde: false }), cjkFriendlyExtension()],
    mdastExtensions: [frontmatterFromMarkdown(), gfmFromMarkdown()],
  });
  if (/^---\n\w+:/.test(body) && tree.children[0]?.type !== "yaml") {
    throw problems.error(skippedLines + 1, "the front matter is never closed. End it with a line of three dashes.");
  }

  const definitions = new Map<string, Definition>();
  visit(tree, (node) => {
    if (node.position) node.position = at(lineOf(node) + skippedLines);
    if (node.type === "definition" && !definitions.has(node.identifier)) definitions.set(node.identifier, node);
  });

  visit(tree, (node, index, parent) => {
    if (!parent || index === undefined) return;
    if (node.type === "linkReference" || node.type === "imageReference") {
      const url = definitions.get(node.identifier)?.url ?? "";
      Object.assign(node, { type: node.type === "linkReference" ? "link" : "image", url });
    } else if (node.type === "text") {
      const parts = findImagesWithSpaces(node, source);
      parent.children.splice(index, 1, ...parts);
      return index + parts.length;
    } else if (node.type === "html") {
      const html = node.value.replace(HTML_COMMENT, "");
      if (HTML_LAYOUT.test(html)) problems.warn(lineOf(node), "HTML is printed as text. Use Markdown in its place.");
      const children = html
        .split(HTML_BREAK)
        .flatMap((value): PhrasingContent[] => [{ type: "break" }, { type: "text", value }])
        .slice(1);
      const isBlock = ["root", "blockquote", "listItem", "footnoteDefinition"].includes(parent.type);
      const parts = !html.trim() ? [] : isBlock ? [{ type: "paragraph" as const, children }] : children;
      parent.children.splice(index, 1, ...parts);
      return index;
    }
  });
  return tree;
}

/** CommonMark reads `![a](my chart.png)` as text, which is never what its writer meant. */
function findImagesWithSpaces(node: Text, source: string): PhrasingContent[] {
  const parts: PhrasingContent[] = [];
  let done = 0;
  for (const { 0: written, 1: alt, 2: url = "", index } of node.value.matchAll(IMAGE_WITH_SPACES)) {
    const offset = source.indexOf(written);
    const isEscaped = offset < 0 || source[offset - 1] === "\\";
    if (isEscaped) continue;
    parts.push(
      { ...node, value: node.value.slice(done, index) },
      { type: "image", alt, url, position: at(lineAt(source, offset)) },
    );
    done = index + written.length;
  }
  return [...parts, { ...node, value: node.value.slice(done) }].filter((part) => part.type !== "text" || part.value);
}

export function lineAt(source: string, offset: number): number {
  return source.slice(0, offset).split("\n").length;
}

function at(line: number): Text["position"] {
  return { start: { line, column: 1 }, end: { line, column: 1 } };
}
