import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { CommandError } from "@/protocol/commands/define";
import { makePdf } from "@/protocol/commands/make-pdf";
import { run } from "@/sandbox-images/commands/make-pdf/index";

const A4_TEXT = { left: 65, right: 531 };
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="60"><text y="30">Drawn label</text></svg>`;

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "make-pdf-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

function put(name: string, content: string | Buffer): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

function poppler(tool: string, ...args: string[]): string {
  const { stdout, stderr, status } = spawnSync(tool, args, { encoding: "utf8" });
  expect({ tool, status, stderr }).toEqual({ tool, status: 0, stderr: "" });
  return stdout;
}

async function make(markdown: string | Buffer) {
  const report = await run({ input: put("in.md", markdown) });
  const text = poppler("pdftotext", "-layout", report.path, "-").replace(/ +/g, " ");
  return { ...report, text, pageTexts: text.split("\f").slice(0, -1) };
}

function wordsOf(pdf: string): { word: string; left: number; right: number }[] {
  const boxes = poppler("pdftotext", "-bbox", pdf, "-").matchAll(/xMin="(.+?)".+?xMax="(.+?)".+?>(.+?)<\/word>/g);
  return [...boxes].map(([, left, right, word = ""]) => ({ word, left: Number(left), right: Number(right) }));
}

function inMargins(pdf: string): string[] {
  return wordsOf(pdf).flatMap(({ word, left, right }) => (left < A4_TEXT.left || right > A4_TEXT.right ? word : []));
}

function bookmarksOf(pdf: string): string[] {
  const xml = poppler("pdftohtml", "-xml", "-stdout", "-i", pdf);
  return [...xml.matchAll(/<item page="\d+">(.*?)<\/item>/g)].map(([, title = ""]) => title);
}

function table(rows: string[][]): string {
  const [head = [], ...body] = rows;
  return [head, head.map(() => "-"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

const times = <Item>(length: number, item: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => item(index));
const squeezed = (text: string): string => text.replace(/\s/g, "");

describe("the page", () => {
  test("front matter gives the title block, the paper, the language and the file's properties", async () => {
    const { text, path, size, pages, warnings } = await make(
      '\n---\ntitle: "Umsatz: #1"\nsubtitle: Bericht\nauthor: [Finanzen, Vertrieb]\ndate: 2025.10\nlang: de\n' +
        `paper: Letter\n---\n# Umsatz: #1\n\n![Verlauf](${put("a.svg", SVG)})`,
    );
    expect(text).toMatch(/^Umsatz: #1\s+Bericht\s+Finanzen, Vertrieb · 2025\.10\s+Drawn label\s+Abbildung 1 Verlauf/);
    expect(poppler("pdfinfo", path)).toMatch(/Title: +Umsatz: #1\n.*Author: +Finanzen, Vertrieb\n.*\(letter\)/s);
    expect({ path, size, pages, warnings }).toEqual({
      path: join(folder, "in.pdf"),
      size: readFileSync(path).length,
      pages: 1,
      warnings: [],
    });
  });

  test("a leading H1 is the title only when it is alone", async () => {
    const lone = await make("# Plan\n\n## Aims[^a]\n\n### Costs\n\n[^a]: A note.");
    expect(poppler("pdfinfo", lone.path)).toMatch(/Title: +Plan/);
    expect(bookmarksOf(lone.path)).toEqual(["Aims", "Costs"]);
    expect(lone.text).toContain("1 A note.");
    expect(bookmarksOf((await make("# One\n\n# Two")).path)).toEqual(["One", "Two"]);
  });

  test("only a long document has contents; later pages have a header, and all have numbers", async () => {
    const sections = (paragraphs: number): string =>
      `# Annual review\n\n${times(5, (n) => `## Part ${n}\n\n${`${"word ".repeat(90)}\n\n`.repeat(paragraphs)}`).join("")}`;
    expect((await make(sections(2))).text).not.toContain("Contents");

    const { pageTexts, pages } = await make(sections(12));
    const lastPart = Number(pageTexts[0]?.match(/Contents.*Part 4\D+(\d+)/s)?.[1]);
    expect(pageTexts[lastPart - 1]).toMatch(/^Part 4$/m);
    expect(pageTexts.at(-1)).toMatch(/^Annual review Part 4\n/);
    expect(pageTexts.map((page) => page.trim().split("\n").at(-1)?.trim())).toEqual(
      times(pages, (index) => `${index + 1} / ${pages}`),
    );
  });

  test("a heading is not left behind when a footnote moves its paragraph to the next page", async () => {
    for (const lines of [29, 30, 31]) {
      const { pageTexts } = await make(
        `${"Line\n\n".repeat(lines)}## Head\n\nClaim[^a]\n\n[^a]: ${"source ".repeat(60)}`,
      );
      expect(pageTexts.find((page) => page.includes("Claim"))).toMatch(/^Head\nClaim/m);
    }
  });

  test("lists, quotes, links, breaks and footnotes lose their marks and keep their meaning", async () => {
    const { text, path } = await make(
      "7. seven\n8. eight\n   - inner\n\n* [x] done\n* [ ] open\n\n> **bold** _slanted_ ~~struck~~ 3~5~7\n\n" +
        "[site][s] one[^a][^b] two[^a]<br>next<!-- hidden -->\n\n[s]: https://example.com/?a=1\n[^b]: Second.\n[^a]: First.",
    );
    expect(squeezed(text)).toBe(
      squeezed(
        "7. seven 8. eight • inner done open bold slanted struck 3~5~7 site one1,2 two1 next 1 First. 2 Second. 1/1",
      ),
    );
    expect(poppler("pdfinfo", "-url", path)).toContain("https://example.com/?a=1");
  });

  test("code is coloured, and long code and long words wrap without a character added", async () => {
    const long = "a1".repeat(150);
    const { text, path } = await make(`${long} \`${long}\`\n\n\`\`\`python\nimport x\ny = "${long}"\n\`\`\``);
    expect(squeezed(text)).toContain(`${long}${long}importxy="${long}"`);
    expect(inMargins(path)).toEqual([]);
    expect(poppler("pdftohtml", "-xml", "-stdout", path)).toMatch(/<text[^>]*>import ?<\/text>/);
  });

  test("Chinese is detected, and CJK and emoji get their fonts", async () => {
    put("图 一.svg", SVG);
    const { text, path } = await make("销售额**「增长」**很快，\n利润也是。😀\n\n![图 1：趋势](图%20一.svg)");
    expect(text).toContain("销售额「增长」很快，利润也是。");
    expect(squeezed(text)).toContain("😀Drawnlabel图1趋势");
    // Colour emoji are embedded as a Type 3 font with no name.
    expect(poppler("pdffonts", path)).toMatch(/NotoSansCJKsc-Bold.*Type 3/s);
  });
});

describe("tables", () => {
  test("amounts are right-aligned and words are not", async () => {
    const { path } = await make(
      table([
        ["Item", "Cost"],
        ["Tea", "$5"],
        ["Biscuits", "(1,200.50)"],
        ["Cups", "n/a"],
      ]),
    );
    const edges = (side: "left" | "right", words: string[]): number[] =>
      wordsOf(path).flatMap((box) => (words.includes(box.word) ? Math.round(box[side]) : []));
    for (const found of [edges("right", ["$5", "(1,200.50)", "n/a"]), edges("left", ["Tea", "Biscuits", "Cups"])]) {
      expect(found).toEqual(times(3, () => found[0]));
    }
  });

  test("a long table repeats its header on every page", async () => {
    const { pageTexts, text } = await make(table([["Item", "Cost"], ...times(100, (n) => [`row${n}`, `${n}`])]));
    expect(pageTexts.length).toBeGreaterThan(2);
    for (const page of pageTexts) expect(page).toMatch(/^\s*Item Cost\n/);
    expect(text.match(/row\d+/g)).toHaveLength(100);
  });

  test.each([13, 40])("a table of %i columns keeps every number whole and on the page", async (width) => {
    const rows = times(3, (row) => times(width, (column) => `${100 + row},${100 + column}`));
    const { path } = await make(table([times(width, (column) => `C${column}`), ...rows]));
    expect(wordsOf(path).map(({ word }) => word)).toEqual(expect.arrayContaining(rows.flat()));
    expect(inMargins(path)).toEqual([]);
  });

  test("a cell taller than a page, and one beyond the header, lose nothing", async () => {
    const { text } = await make(table([["Notes"], ["word ".repeat(1500), "surplus"]]));
    expect(text.match(/word|surplus/g)).toHaveLength(1501);
  });
});

test("figures are numbered, and found beside the Markdown before the working directory", async () => {
  const { path: source } = await make("Page");
  for (const format of ["-png", "-jpeg"]) {
    poppler("pdftoppm", format, "-r", "10", "-singlefile", source, join(folder, "my 图"));
  }
  put("notes/package.json", SVG);
  const input = put(
    "notes/in.md",
    `Before\n![Figure 7: First](../my 图.png)\nafter\n\n![Second](<${relative(".", join(folder, "my 图.jpg"))}>)\n\n` +
      "![Third][t]\n\n[t]: package.json",
  );
  const { path } = await run({ input, output: join(folder, "new/folder/out.pdf") });
  expect(squeezed(poppler("pdftotext", "-layout", path, "-"))).toMatch(
    /^BeforeFigure1Firstafter.*Figure2Second.*DrawnlabelFigure3Third/,
  );
  expect(poppler("pdfimages", "-list", path)).toMatch(/ image +\S+ +\d+ +0 .* jpeg /s);
});

describe("text stays text", () => {
  test("as people write it", async () => {
    const line = String.raw`#1 costs $5 and $6, @name <x> a_b_c // C:\new\u{41} "so" it's -- 1... #panic() = /* ~`;
    expect((await make(line)).text).toContain(line);
  });

  test("whatever it holds and wherever it stands", async () => {
    const tokens = [..."#$@<>_*\\/\"'[](){}=+-~:;,.&|%`", "//", "/*", "#panic()", '")', "\\n", "x", "é", " "];
    const anyText = fc
      .array(fc.constantFrom(...tokens), { minLength: 1, maxLength: 8 })
      .map((all) => `a${all.join("")}z`);
    const escaped = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
    const picture = put("a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
    const places: ((text: string) => string)[] = [
      (text) => `---\ntitle: ${JSON.stringify(text)}\n---`,
      escaped,
      (text) => `## ${escaped(text)}`,
      (text) => `- **${escaped(text)}**`,
      (text) => `> [${escaped(text)}](<https://example.com/${escaped(text)}>)`,
      (text) => table([["Head"], [escaped(text)]]),
      (text) => `![${escaped(text)}](${picture})`,
      (text) => `${"`".repeat(9)}${text}${"`".repeat(9)}`,
      (text) => `~~~\n${text}\n~~~`,
      (text) => `Cited[^n]\n\n[^n]: ${escaped(text)}`,
    ];
    await fc.assert(
      fc.asyncProperty(fc.array(anyText, { minLength: places.length, maxLength: places.length }), async (texts) => {
        const { text } = await make(texts.map((written, index) => places[index]?.(written)).join("\n\n"));
        for (const written of texts) expect(squeezed(text)).toContain(squeezed(written));
      }),
      { seed: 7, numRuns: 20 },
    );
  });
});

describe("bad input", () => {
  test("a title may hold a colon without quotes", async () => {
    expect((await make('---\ntitle: Sales: the "good" year\n---\nA')).text).toMatch(/Sales: the .good. year/);
  });

  test("a BOM, CRLF and colour codes give the same bytes as a clean file", async () => {
    const clean = "---\ntitle: Same\n---\n\nOne\ntwo\n\n```\na\nb\n```\n";
    const expected = readFileSync((await make(clean)).path);
    expect(
      readFileSync(
        (await make(`\uFEFF${clean.replaceAll("\n", "\r\n").replace("two", "\x1b[32mtwo\x1b[0m")}`)).path,
      ).equals(expected),
    ).toBe(true);
  });

  test.each<[string, string | Buffer, RegExp]>([
    ["missing images", "\nA\n\n![a](no.png)\n![b](no 2.png)", /line 4: .*"no.png".*correct the path.\n.*line 5: /],
    ["a remote image", "![a](https://charts.invalid/a.png)", /line 1: .*is remote\. Link to a file/],
    ["a damaged image", "![a](good.svg)\n\n![b](bad.png)", /line 3: .*"bad.png" cannot be read.*Save it again/],
    ["bad YAML", "---\nauthor: A\nauthor: B\n---\nA", /line 3: .*not valid YAML.*in quotes/],
    ["an unknown paper", "---\ntitle: A\npaper: huge\n---\nA", /line 3: "paper" must be one of a4/],
    ["a language by name", "---\nlanguage: German\n---\nA", /line 2: "language" must be a language code/],
    ["unclosed front matter", "---\ntitle: A\n\nA", /line 1: .*never closed/],
    ["an empty file", " \n", /line 1: the document is empty/],
    ["another encoding", Buffer.from("A\n\ncafé", "latin1"), /line 3: this is not UTF-8/],
  ])("%s: the error names the line and the fix, and the earlier PDF stays", async (_, markdown, message) => {
    put("good.svg", SVG);
    put("bad.png", Buffer.from("\x89PNG\r\n\x1a\ncut short", "latin1"));
    const earlier = put("in.pdf", "earlier");
    const failure = make(markdown);
    await expect(failure).rejects.toThrow(CommandError);
    await expect(failure).rejects.toThrow(message);
    expect(readFileSync(earlier, "utf8")).toBe("earlier");
  });

  test("a path that cannot be read or written is named, and nothing is left behind", async () => {
    const input = put("in.md", "Text");
    mkdirSync(join(folder, "taken.pdf"));
    await expect(run({ input: join(folder, "no.md") })).rejects.toThrow(/Cannot read .*no\.md/);
    await expect(run({ input, output: input })).rejects.toThrow(/does not end in \.pdf/);
    for (const output of [join(input, "out.pdf"), join(folder, "taken.pdf")]) {
      await expect(run({ input, output })).rejects.toThrow(/Cannot write .*writable folder/);
    }
    expect(readdirSync(folder).sort()).toEqual(["in.md", "taken.pdf"]);
  });

  test("what will not come out as meant is a warning", async () => {
    const { warnings } = await make("---\ntitle: Issue #5\ntoc: true\n---\nA[^x]\n\n<b>B</b> <b>C</b>\n\n[^y]: Lost.");
    expect(warnings).toEqual(
      [/line 2: "#5"/, /line 3: .*"toc"/, /line 5: .*\[\^x\] has no text/, /line 7: HTML/, /line 9: .*never cited/].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    );
  });
});

test("the command's line in the prompt is short", () => {
  expect(makePdf.usage.length + makePdf.summary.length).toBeLessThan(200);
});

test("a table takes a numbered caption from above or below, and a like paragraph elsewhere stays text", async () => {
  const table = "| a |\n|---|\n| cell |\n\n";
  const { text } = await make(
    `Table: First\n\n${table}Table: Second\n\n${table}Text.\n\n${table}Table 7: Third\n\nTable: not one\n`,
  );
  expect(text.replace(/\s+/g, " ")).toContain(
    "Table 1 First a cell Table 2 Second a cell Text. Table 3 Third a cell Table: not one",
  );
});
