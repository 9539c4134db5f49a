const PASSAGE_CHARACTERS = 1500;
const FENCE = /^(?:\s*(?:>|[-*+]\s|\d+[.)]\s))*\s*(`{3,}(?!.*`)|~{3,})(.*)/;
/** After a blank line, anything else ends every open block but a code fence. */
const MAY_CONTINUE = /^(\s|[-*+](\s|$)|\d+([.)](\s|$)|$)|$)/;
/** A definition is used from anywhere in the text, and some HTML blocks run over blank lines. */
const REACHES_FAR = /\[[^\]\n]+\]:|^[ >]*<(!|\?|pre|script|style|textarea)/im;

export const needsWholeText = (markdown: string): boolean => REACHES_FAR.test(markdown);

/** Cuts Markdown into passages that each read the same alone. As the text grows, only its last passage changes. */
export function passagesOf(markdown: string): string[] {
  const passages: string[] = [];
  let [start, at] = [0, 0];
  let fence = "";
  let afterBlank = false;
  for (const line of markdown.split("\n")) {
    if (afterBlank && !fence && at - start >= PASSAGE_CHARACTERS && !MAY_CONTINUE.test(line)) {
      passages.push(markdown.slice(start, at));
      start = at;
    }
    const [, marks, rest = ""] = FENCE.exec(line) ?? [];
    if (marks && !fence) fence = marks;
    else if (marks?.startsWith(fence) && rest.trim() === "" && /^ {0,3}[`~]/.test(line)) fence = "";
    afterBlank = line.trim() === "";
    at += line.length + 1;
  }
  return [...passages, markdown.slice(start)];
}
