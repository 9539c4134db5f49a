import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { describe, expect, test } from "vitest";
import { mergeTexts, toEditor, toFile } from "@/components/editor/file-text";
import { needsWholeText, passagesOf } from "@/components/thread/passages";

fc.configureGlobal({ seed: 11, numRuns: 300 });

describe("a file in the editor", () => {
  const text = (...units: string[]): fc.Arbitrary<string> =>
    fc.string({ unit: fc.constantFrom("a", "b", "😀", " ", "\u2028", ...units), maxLength: 30 });
  const anyFile = fc.tuple(fc.constantFrom("", "\ufeff"), text("\n", "\r\n", "\r")).map((parts) => parts.join(""));

  test("comes back byte for byte when nothing was typed", () => {
    fc.assert(fc.property(anyFile, (file) => toFile(toEditor(file), file) === file));
  });

  test("is saved with exactly what was typed", () => {
    fc.assert(fc.property(anyFile, text("\n"), (file, typed) => toEditor(toFile(typed, file)) === typed));
  });

  test("keeps each untouched line's ending, and gives new lines the usual one", () => {
    expect(toFile("a\nnew\nb\nc\nD", "\ufeffa\r\nb\nc\r\nd")).toBe("\ufeffa\r\nnew\r\nb\nc\r\nD");
  });

  test("merges changes to different lines, and shows both sides of the same line", () => {
    const label = { a: "mine", b: "theirs" };
    expect(mergeTexts("A\nb\nc", "a\nb\nc", "a\nb\nC", label)).toBe("A\nb\nC");
    expect(mergeTexts("1", "a", "2", label)).toBe("<<<<<<< mine\n1\n=======\n2\n>>>>>>> theirs");
  });
});

test("Markdown reads the same in passages as whole", () => {
  const LONG = "word".repeat(400);
  const line = fc.constantFrom(
    ...["", "", "", LONG, LONG, "text", "# Heading", "---", "- item", "1. item", "  under", "    code", "> quote"],
    ...["```", "```js", "````", "~~~", "- ```", "  ```", "> ```", "    ```", "``` a ```", "| a |", "|---|", "<div>"],
  );
  const blocks = (markdown: string): unknown[] =>
    JSON.parse(
      JSON.stringify(
        fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }).children,
        (key, value) => (key === "position" ? undefined : key === "value" ? value.trimEnd() : value),
      ),
    );
  let cut = 0;
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30, size: "max" }), (lines) => {
      const markdown = lines.join("\n");
      const passages = passagesOf(markdown);
      cut += passages.length - 1;
      expect(passages.join("")).toBe(markdown);
      expect(passages.flatMap(blocks)).toEqual(blocks(markdown));
    }),
  );
  expect(cut).toBeGreaterThan(10);
  expect(["See[^1]\n\n[^1]: Source", "[a](b): c"].map(needsWholeText)).toEqual([true, false]);
});
