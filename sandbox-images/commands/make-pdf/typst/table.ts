import type { Table, TableCell } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { visit } from "unist-util-visit";
import { columnsOf, endsInTotal } from "@/sandbox-images/commands/make-pdf/markdown/columns";
import { array, literal, roughWidth, unbreakables } from "./text";

/** Cells up to this wide, such as "New York", are kept on one line; amounts may be twice as wide. */
const SHORT_CELL = 11;
/** A cell this wide might be taller than a page, so its table's rows may be split. */
const LONG_CELL = 300;
const SAMPLES = 4;

interface Sample {
  text: string;
  style: "text" | "strong" | "raw";
}

/** A call of the template's `data-table`, with the few texts of each column that decide how wide it must be. */
export function writeTable(table: Table, writeCell: (cell: TableCell) => string): string {
  const columns = columnsOf(table);
  // Row by row, since footnotes are numbered as they are written.
  const written = new Map(table.children.flatMap((row) => row.children.map((cell) => [cell, writeCell(cell)])));
  const content = (cell: TableCell): string => `[${written.get(cell) ?? ""}]`;
  const described = columns.map(({ align, head, cells }) => {
    const all = [head, ...cells];
    const lines = all.map((cell) => lineIn(cell, cell === head));
    const words = all.flatMap((cell) => wordsIn(cell, cell === head));
    const whole = lines.slice(1).filter(({ text }) => roughWidth(text) <= SHORT_CELL * (align === "right" ? 2 : 1));
    return `(align: ${align}, head: ${content(head)}, cells: ${array(cells.map(content))},
      words: ${widest([...words, ...whole])}, lines: ${widest(lines)})`;
  });
  const hasHead = columns.some(({ head }) => head.children.length > 0);
  const isTall = columns.some(({ cells }) => cells.some((cell) => roughWidth(textOf(cell)) > LONG_CELL));
  return `#data-table(${array(described)}, head: ${hasHead}, total: ${endsInTotal(columns)}, tall: ${isTall})`;
}

function styleOf(cell: TableCell, isHead: boolean): Sample["style"] {
  const has = (type: string): boolean => cell.children.some((node) => node.type === type);
  return has("inlineCode") ? "raw" : isHead || has("strong") ? "strong" : "text";
}

/** Beyond a page's width, more text makes a column no wider. */
function lineIn(cell: TableCell, isHead: boolean): Sample {
  const text = textOf(cell).slice(0, 120);
  const marks = cell.children.filter(({ type }) => type === "footnoteReference");
  return { text: text + "0".repeat(marks.length), style: styleOf(cell, isHead) };
}

function wordsIn(cell: TableCell, isHead: boolean): Sample[] {
  const style = styleOf(cell, isHead);
  const words: string[] = [];
  visit(cell, (node) => {
    if ("value" in node) words.push(...unbreakables(node.value));
    if (node.type === "image") words.push("0".repeat(SHORT_CELL));
  });
  return words.map((text) => ({ text, style }));
}

function widest(samples: Sample[]): string {
  const widths = new Map(
    samples.map(({ text, style }) => [`${style}(${literal(text)})`, roughWidth(text) * (style === "text" ? 1 : 1.08)]),
  );
  const ranked = [...widths].sort(([, a], [, b]) => b - a);
  return array(ranked.slice(0, SAMPLES).map(([source]) => source));
}
