const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303F\u30FC\uFF00-\uFFEF`;
const BREAK_IN_CJK = new RegExp(`(?<=[${CJK}])\\n(?=[${CJK}])`, "gu");
const WORD = new RegExp(`[${CJK}]{1,2}|[^ \\t\\n${CJK}]{1,28}`, "gu");
const LONG_WORD = /([!-~\p{Pd}─-╿\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{28,})/u;
const PIECE = /.{0,15}[-/_.,&?=\\]|.{1,12}/gu;

/** A Typst string. All that a document says passes through here, so none of it can be read as markup or code. */
export function literal(text: string): string {
  return `"${text
    .replace(/[\\"]/g, "\\$&")
    .replace(/[\n\u2028\u2029]/g, "\\n")
    .replace(/(?!\t)\p{Cc}/gu, "")}"`;
}

export function array(items: string[]): string {
  return `(${items.map((item) => `${item}, `).join("")})`;
}

/** Text as it reads in a paragraph: a line's end is a space, except between Chinese or Japanese characters. */
export function reflow(text: string): string {
  return text.replace(BREAK_IN_CJK, "").replace(/[ \t\n]+/g, " ");
}

/** Cuts text inside its very long words, such as addresses and hashes, which would otherwise run off the page. */
export function pieces(text: string): string[] {
  return text
    .split(LONG_WORD)
    .flatMap((part, index) => (index % 2 === 1 ? (part.match(PIECE) ?? []) : [part]))
    .filter(Boolean);
}

/** The stretches of a text that must each fit on one line. */
export function unbreakables(text: string): string[] {
  return pieces(text).flatMap((piece) => piece.match(WORD) ?? []);
}

/** A rough width, in average letters: enough to pick which texts are worth measuring. */
export function roughWidth(text: string): number {
  let width = 0;
  for (const character of text) {
    width += character > "\u2E7F" ? 1.8 : /[A-Zmw@%]/.test(character) ? 1.3 : /[ijl.,' ]/.test(character) ? 0.5 : 1;
  }
  return width;
}
