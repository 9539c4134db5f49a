import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TestApp } from "@/tests/support/app";
import { call } from "@/tests/support/scripted-model";

let app: TestApp;
beforeAll(async () => {
  app = await TestApp.start([], { HANDIWORK_VISION: "on" });
});
afterAll(() => app[Symbol.asyncDispose]());

const edit = (path: string, old: string, text: string) => call("edit", { path, old, new: text });

describe("edit", () => {
  test("keeps line endings, a byte order mark, the mode and bytes that are not UTF-8", async () => {
    const { task, results } = await app.play([
      "printf '\\xef\\xbb\\xbfone\\r\\ntwo\\r\\ncaf\\xe9\\nlast' >a.txt; chmod 750 a.txt",
      edit("a.txt", "one\ntwo", "一\n$&\nthree"),
    ]);
    expect(results[1]).toBe("Edited a.txt at line 1 (+3 -2).");
    const expected = Buffer.concat([
      Buffer.from("\ufeff一\r\n$&\r\nthree\r\ncaf"),
      Buffer.of(0xe9),
      Buffer.from("\nlast"),
    ]);
    expect(await task.bytes("a.txt")).toEqual(expected);
    expect((await task.files()).get("a.txt")).toMatchObject({ mode: 0o750 });
  });

  test("explains a missing or ambiguous match, and changes nothing", async () => {
    const content = "def f():\n    total = 1\n    return total\n\nx = 1\nx = 1\n";
    const { task, results } = await app.play([
      call("write", { path: "deep/er/a.py", content }),
      edit("deep/er/a.py", "x = 1", "x = 2"),
      edit("deep/er/a.py", "  total = 1\n  return total", "pass"),
      edit("deep/er/a.py", "zebra", "pass"),
      edit("missing.py", "a", "b"),
    ]);
    expect(results[1]).toContain("matches 2 places, at lines 5, 6");
    expect(results[2]).toContain("The nearest text starts at line 2:\n    total = 1\n    return total");
    expect(results[3]).toContain("not found");
    expect(results[4]).toBe("Error: /workspace/missing.py does not exist.");
    expect(await task.text("deep/er/a.py")).toBe(content);
  });
});

describe("read", () => {
  test("gives a range of lines and says where to go on", async () => {
    const { results } = await app.play([
      "seq 1 5000 >n; head -c 200000 /dev/zero | tr '\\0' x >wide; : >empty; mkfifo pipe; printf 'a\\0b' >bin",
      call("read", { path: "n", offset: 10, limit: 2 }),
      call("read", { path: "/workspace/n", offset: 5000, limit: null }),
      ...["n", "wide", "empty", "pipe", "bin", "data"].map((path) => call("read", { path })),
      call("read", { path: "n", offset: 5001 }),
    ]);
    expect(results.slice(1)).toEqual([
      "10\n11\n[Lines 10-11 of 5000. Go on with offset 12.]",
      "5000\n",
      expect.stringMatching(/^1\n.*\n2000\n\[Lines 1-2000 of 5000/s),
      expect.stringMatching(/^x{40000,50000}\n\[Line 1 is cut short/),
      "[The file is empty.]",
      expect.stringContaining("not a regular file"),
      expect.stringContaining("is binary"),
      expect.stringContaining("is a folder"),
      "Error: n has only 5,000 lines.",
    ]);
  });

  test("shows a PDF's page, or gives its text to a model that cannot see", async () => {
    const turns = [
      "seq -f 'Line %g\n' 60 >a.md; make-pdf a.md >/dev/null; head -c 99 a.pdf >broken.pdf",
      call("read", { path: "a.pdf", offset: 9 }),
      call("read", { path: "broken.pdf" }),
      call("read", { path: "a.pdf", offset: 2 }),
    ];
    const { results } = await app.play(turns);
    expect(results.slice(1)).toEqual([
      "Error: a.pdf has only 2 pages.",
      expect.stringContaining("The PDF cannot be read"),
      expect.stringContaining("Page 2 of 2"),
    ]);
    expect(JSON.stringify(app.model.requests.at(-1)?.messages.at(-1))).toContain("data:image/png;base64,iVBOR");
    await using blind = await TestApp.start();
    expect((await blind.play(turns)).results[3]).toMatch(/Line 60.*Page 2 of 2/s);
  });

  test("shows an image to a model that can see", async () => {
    const { task } = await app.play([
      `python3 -c "from PIL import Image; Image.new('RGB', (4, 4)).save('a.png')"`,
      call("read", { path: "a.png" }),
    ]);
    const url = `data:image/png;base64,${(await task.bytes("a.png")).toString("base64")}`;
    expect(app.model.requests.at(-1)?.messages.at(-1)?.content).toContainEqual({
      type: "image_url",
      image_url: { url },
    });
  });
});

describe("history", () => {
  test("has the files as they were after each action, whatever changed them", async () => {
    const { task } = await app.play([
      "echo one >a; echo two >b; touch -r a b; mkdir d; echo in >d/x",
      "cp -p b a; rm -r d; echo file >d",
      "mv a c",
    ]);
    const [first, second] = (await task.all("action_finished")).map(({ seq }) => seq);
    expect([await task.text("a", first), await task.text("d/x", first)]).toEqual(["one\n", "in\n"]);
    expect([await task.text("a", second), await task.text("d", second)]).toEqual(["two\n", "file\n"]);
    expect((await task.files(second)).has("d/x")).toBe(false);
    expect([(await task.files()).has("a"), await task.text("c")]).toEqual([false, "two\n"]);
  });

  test("leaves out dependency folders, names what is too large, and follows no link", async () => {
    const { task, results } = await app.play([
      "mkdir -p app/node_modules/x; echo 1 >app/node_modules/x/i.js; ln -s /etc/passwd link; ln -s / root; truncate -s 201M outputs/big",
    ]);
    const files = await task.files();
    expect([...files.keys()].filter((path) => /node_modules|^root\//.test(path))).toEqual([]);
    expect(files.get("link")).toEqual({ kind: "link", target: "/etc/passwd" });
    expect(files.get("outputs/big")).toMatchObject({ kind: "omitted", reason: "too_large" });
    expect(results[0]).toContain("outputs/big is over 200 MB");
  });

  test("takes 500 files of 100 KB from one action", async () => {
    const { task, results } = await app.play([
      "head -c 50000000 /dev/urandom | split -b 100000 -d -a 3 - data/p",
      "sha256sum data/p499",
    ]);
    const files = await task.files();
    expect([...files.keys()].filter((path) => path.startsWith("data/p"))).toHaveLength(500);
    expect(files.get("data/p499")).toMatchObject({ blob: results[1]?.slice(0, 64) });
  });

  test("keeps TODO.md and FILE_INDEX.json current, and out of reach", async () => {
    const { task, results } = await app.play([
      "plan set First Second >/dev/null; cat TODO.md; echo 123 >data/n",
      call("write", { path: "TODO.md", content: "mine" }),
      "echo mine >>TODO.md; cat FILE_INDEX.json | jq -c .",
      "grep -c mine TODO.md; plan mark 1 completed; plan mark 2 skipped",
    ]);
    expect(results[0]).toBe("# Plan\n\n1. [>] First (in progress)\n2. [ ] Second\n");
    expect(results[1]).toContain("Use the `plan` command");
    expect(results[2]).toMatch(/^\[\{"path":"data\/n","size":4,"author":"lead"\}\]\n.*Use the `plan` command/);
    expect(results[3]).toMatch(/^0\n/);
    expect((await task.files()).has("TODO.md")).toBe(false);
  });

  test("an upload never replaces a file, and lands even where its folder was taken", async () => {
    const { task } = await app.play([]);
    for (const [content, command] of [
      ["first", "ls uploads"],
      ["second", "cat uploads/*; rm -r uploads; touch uploads"],
      ["third", "cat uploads/*"],
    ] as const) {
      app.model.push(call("bash", { command }), call("bash", { command: "true" }));
      await app.play([], task, { uploads: [await app.upload("C:\\Users\\x\\销售 1.csv", content)] });
    }
    expect(app.model.toolResults().filter((_, index) => index % 2 === 0)).toEqual([
      "销售 1.csv\n",
      "secondfirst",
      "third",
    ]);
  });
});
