import type { Table, TableCell } from "mdast";
import { toString as textOf } from "mdast-util-to-string";

export interface Column {
  /** `start` follows the direction of the language. */
  align: "start" | "left" | "center" | "right";
  head: TableCell;
  cells: TableCell[];
}

const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|JPY|CNY|RMB|CHF|INR|CAD|AUD)`;
const UNIT = "(?:[%‰×x]|pp|pts?|bps|[kKMBT]|[mbt]n?|[kMGT]?(?:B|Wh?)|ms|[shg]|kg|km|[万萬亿億千百]*[元円원]?)";
const SIGN = "[-+−–±~≈<>≤≥▲▼↑↓]";
const NUMBER = new RegExp(
  String.raw`^\(?${SIGN}?\s?${CURRENCY}?\s?${SIGN}?\.?\d[\d.,'’\s]*(?:e[-+]?\d+)?${UNIT}\s?${CURRENCY}?\)?\**$`,
  "u",
);
const NO_VALUE = /^(?:[-–—?]*|n\/?a|nan|none)$/i;
const YEAR = /^(?:19|20)\d\d$/;

/** A table by column. Short rows are padded, and cells beyond the header get a column rather than being lost. */
export function columnsOf(table: Table): Column[] {
  const width = table.children.reduce((most, row) => Math.max(most, row.children.length), 0);
  const empty: TableCell = { type: "tableCell", children: [] };
  return Array.from({ length: width }, (_, index) => {
    const [head = empty, ...cells] = table.children.map((row) => row.children[index] ?? empty);
    const values = cells.map((cell) => textOf(cell).trim()).filter((value) => !NO_VALUE.test(value));
    // Years down the first column name the rows; they are not amounts.
    const amounts = values.filter((value) => NUMBER.test(value) && !(index === 0 && YEAR.test(value)));
    return { align: table.align?.[index] ?? (amounts.length > values.length * 0.6 ? "right" : "start"), head, cells };
  });
}

/** Whether the last row, and not every row, opens in bold. */
export function endsInTotal([first]: Column[]): boolean {
  const isBold = (cell?: TableCell): boolean => cell?.children.length === 1 && cell.children[0]?.type === "strong";
  return first !== undefined && isBold(first.cells.at(-1)) && !first.cells.every(isBold);
}
