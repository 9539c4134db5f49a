const PASSAGE_CHARACTERS = 500;
const FENCE = /^( {0,3})(`{3,}(?!.*`)|~{3,})(.*)/;
/** After a blank line, anything else ends every open block but a code fence. */
const MAY_CONTINUE = /^(\s|[-*+](\s|$)|\d+([.)](\s|$)|$)|$)/;
/** A definition is used from anywhere in the text, and some HTML blocks run over blank lines. */
const REACHES_FAR = /\[[^\]\n]+\]:|^[ >]*<(!|\?|pre|script|style|textarea)/im;

export const needsWholeText = (markdown: string): boolean => REACHES_FAR.test(markdown);

/** Cuts Markdown into passages that each read the same alone. As the text grows, only its last passage changes. */
export function passagesOf(markdown: string): string[] {
  const passages: string[] = [];
  let [start, at] = [0, 0];
  let fence: { indent: string; marks: string } | undefined;
  let afterBlank = false;
  let inHtml = false;
  for (const line of markdown.split("\n")) {
    if (afterBlank && !fence && at - start >= PASSAGE_CHARACTERS && !MAY_CONTINUE.test(line)) {
      passages.push(markdown.slice(start, at));
      start = at;
    }
    at += line.length + 1;
    afterBlank = /^[ \t\r]*$/.test(line);
    inHtml = !afterBlank && !fence && (inHtml || /^ {0,3}</.test(line));
    const [, indent = "", marks, rest = ""] = FENCE.exec(line) ?? [];
    const closes = fence && marks?.startsWith(fence.marks) && rest.trim() === "";
    // Only a parser could tell whether such a fence is still open, so the rest stays in one piece.
    const unclear = fence?.indent
      ? !afterBlank && (closes ? indent !== fence.indent : !line.startsWith(fence.indent))
      : marks && inHtml;
    if (unclear) break;
    if (closes) fence = undefined;
    else if (marks) fence ??= { indent, marks };
  }
  return [...passages, markdown.slice(start)];
}
