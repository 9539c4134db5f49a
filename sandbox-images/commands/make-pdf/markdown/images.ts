import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import type { Image, Paragraph, PhrasingContent, Root } from "mdast";
import { visit } from "unist-util-visit";
import { CommandError } from "@/protocol/commands/define";
import { messageOf } from "@/protocol/format";
import { WORKSPACE } from "@/protocol/tree";
import { lineOf, type Problems } from "./problems";

export interface Picture {
  url: string;
  /** Where it is first used. */
  line: number;
  content: Buffer;
}

/** Loads each image once. All that fail are named together, so that one turn can mend them. */
export function loadPictures(tree: Root, problems: Problems): Picture[] {
  const folders = [...new Set([resolve(dirname(problems.path)), process.cwd(), WORKSPACE])];
  const pictures: Picture[] = [];
  const failures: string[] = [];
  visit(tree, "image", (image) => {
    if (pictures.some(({ url }) => url === image.url)) return;
    try {
      pictures.push({ url: image.url, line: lineOf(image), content: readFileSync(locate(image.url, folders)) });
    } catch (error) {
      failures.push(problems.describe(lineOf(image), messageOf(error)));
    }
  });
  if (failures.length > 0) throw new CommandError(failures.join("\n"));
  return pictures;
}

function locate(url: string, folders: string[]): string {
  if (/^(https?:)?\/\//i.test(url)) {
    throw new Error(`the image ${url} is remote. Link to a file in the workspace.`);
  }
  if (/^data:/i.test(url)) throw new Error("the image is a data: URL. Save it as a file and link to that.");
  const path = url.replace(/^file:\/\//i, "");
  const found = folders
    .flatMap((folder) => [resolve(folder, path), resolve(folder, percentDecode(path))])
    .find((candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile());
  if (found) return found;
  throw new Error(`the image "${url}" was not found from ${folders.join(" or ")}. Create it or correct the path.`);
}

/** Splits a paragraph into figures, which are images with a line to themselves, and the text between them. */
export function splitFigures({ children }: Paragraph): (Image | PhrasingContent[])[] {
  const parts: (Image | PhrasingContent[])[] = [];
  const endsLine = (node: PhrasingContent | undefined, edge: RegExp): boolean =>
    !node || node.type === "break" || (node.type === "text" && edge.test(node.value));
  let text: PhrasingContent[] = [];
  const flush = (): void => {
    if (text.some((node) => node.type !== "break" && (node.type !== "text" || node.value.trim()))) parts.push(text);
    text = [];
  };
  for (const [index, node] of children.entries()) {
    const image = node.type === "link" && node.children.length === 1 ? node.children[0] : node;
    if (image?.type === "image" && endsLine(children[index - 1], /\n$/) && endsLine(children[index + 1], /^\n/)) {
      flush();
      parts.push(image);
    } else {
      text.push(node);
    }
  }
  flush();
  return parts;
}

/** The alt text, less any number that the writer gave it: figures are numbered when they are set. */
export function captionOf({ alt }: Image): string {
  return (alt ?? "").replace(/^(?:figure|fig\.|图|圖|図|그림)\s*\d+(?:\s*[:：]|[.．](?!\d)|\s+[-–—]\s)\s*/i, "").trim();
}
