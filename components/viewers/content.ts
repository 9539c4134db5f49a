export interface TerminalContent {
  kind: "terminal";
  /** With its escape sequences. */
  text: string;
}

/** A stretch of one line. Lines and columns count from 1. */
export interface Spot {
  line: number;
  column: number;
  length: number;
}

export interface CodeContent {
  kind: "code";
  path: string;
  text: string;
  firstLine?: number;
  /** The text is growing, so its end is kept in view. */
  follow?: boolean;
  /** Shows `text` as a diff against this. */
  before?: string;
  spot?: Spot;
  /** `text` is not exactly the file, so saving it would damage the file. */
  limited?: "size" | "encoding";
}

/** What a viewer can show. */
export type Content =
  | TerminalContent
  | CodeContent
  | { kind: "markdown"; path: string; text: string }
  | { kind: "image" | "pdf"; url: string; path: string }
  | { kind: "notice"; title: string; body?: string; download?: string }
  | { kind: "loading" };
