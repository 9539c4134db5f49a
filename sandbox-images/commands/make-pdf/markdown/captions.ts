import type { PhrasingContent, Root, RootContent, Table } from "mdast";
import { visit } from "unist-util-visit";

const LABEL = /^(?:table|表|표)\s*\d*\s*[:：]\s*/i;

function captionIn(node: RootContent | undefined): PhrasingContent[] | undefined {
  const [first, ...rest] = node?.type === "paragraph" ? node.children : [];
  if (first?.type !== "text" || !LABEL.test(first.value)) return undefined;
  return [{ ...first, value: first.value.replace(LABEL, "") }, ...rest];
}

/** Takes each table's "Table: ..." paragraph, from above it or else from below, out of the tree. */
export function takeCaptions(tree: Root): Map<Table, PhrasingContent[]> {
  const captions = new Map<Table, PhrasingContent[]>();
  visit(tree, "table", (table, index, parent) => {
    if (!parent || index === undefined) return;
    for (const at of [index - 1, index + 1]) {
      const caption = captionIn(parent.children[at]);
      if (!caption) continue;
      captions.set(table, caption);
      parent.children.splice(at, 1);
      return Math.min(at, index) + 1;
    }
  });
  return captions;
}
