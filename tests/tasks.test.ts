import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Connection, FileMatches, LibraryPage, TaskMatches, TaskPage } from "@/protocol/api";
import { TestApp } from "./support/app";
import { say, shell, startModel, together } from "./support/scripted-model";

let app: TestApp;
beforeAll(async () => {
  app = await TestApp.start([], { HANDIWORK_MAX_SANDBOXES: "1" });
});
afterAll(() => app[Symbol.asyncDispose]());

const blobName = (content: string): string => createHash("sha256").update(content).digest("hex");
const isStored = (content: string): boolean =>
  existsSync(join(app.dataDir, "blobs", blobName(content).slice(0, 2), blobName(content)));

describe("ask", () => {
  test("parks the task, which holds up no other and outlasts a restart, until it is answered", async () => {
    app.model.push(together(shell('ask "Which currency?" --option EUR --option USD'), shell("touch too-early")));
    const task = await (await app.begin("Convert it")).settled("waiting");
    expect(await task.all("question")).toMatchObject([{ text: "Which currency?", options: ["EUR", "USD"] }]);
    await app.play(["true"]);

    const asked = app.model.requests.length;
    await app.restart();
    expect((await task.control("resume")).status).toBe("waiting");
    expect(app.model.requests).toHaveLength(asked);

    app.model.push(say("In euros."));
    await task.send("EUR");
    await task.settled();
    expect(app.model.toolResults()).toEqual([expect.stringContaining("Asked."), expect.stringContaining("Not run")]);
    expect(app.told()).toContain("EUR\n");
    expect((await task.files()).has("too-early")).toBe(false);
  });

  test("is one question at a time, and not for background jobs", async () => {
    const { results } = await app.play(["(until [ -e go ]; do sleep 0.05; done; ask Late) &", "touch go; job wait 1"]);
    expect(results[1]).toContain("a background job cannot ask");
    app.model.push(shell("ask One; ask Two"));
    const task = await (await app.begin("Ask twice")).settled("waiting");
    expect((await task.all("action_finished"))[0]?.text).toContain("only the first question was asked");
    expect((await task.control("stop")).status).toBe("stopped");
  });
});

describe("fork", () => {
  test("at any event goes on with a whole conversation, and repeats no command", async () => {
    const { task } = await app.play([together(shell("echo a >>log"), shell("echo b >>log"))]);
    for (const { seq, type } of (await task.events()).slice(1, -2)) {
      app.model.push(say("Fine."));
      const fork = await (await task.fork({ at: seq })).settled();
      expect((await fork.files()).get("log"), type).toEqual((await task.files(seq)).get("log"));
    }
  });

  test("in place of a message keeps its attachments, and can take another model", async () => {
    const { task } = await app.play([], undefined, { uploads: [await app.upload("a.csv", "x,y")] });
    await using other = await startModel([say("From the other model.")]);
    const settings = { label: "Other", baseUrl: other.url, model: "other", contextWindow: null, vision: false };
    const { id: model } = await app.client.post("/models", settings, Connection);
    const request = {
      id: "a-fork-of-mine",
      at: (await task.all("message"))[0]?.seq,
      replace: true,
      text: "Reworded",
      model,
    };
    const fork = await (await task.fork(request)).settled();
    expect(await fork.all("message")).toMatchObject([{ text: "Reworded", attachments: [{ path: "uploads/a.csv" }] }]);
    expect(await fork.summary()).toMatchObject({ title: "Reworded", forkedFrom: task.id, model });
    expect(await fork.text("uploads/a.csv")).toBe("x,y");

    await (await task.fork(request)).settled();
    expect(other.requests).toHaveLength(1);
    await expect(task.fork({ at: 9999 })).rejects.toThrow("no such event");
    await expect(task.fork({ at: 1, replace: true, text: "x" })).rejects.toThrow("not a message");
  });

  test("cannot fetch what its parent made later", async () => {
    const { task } = await app.play(["true", "printf later-secret >s"]);
    app.model.push(say("Fine."));
    const fork = await (await task.fork({ at: (await task.all("action_finished"))[0]?.seq })).settled();
    await expect(app.client.fetch("GET", `/tasks/${fork.id}/blobs/${blobName("later-secret")}`)).rejects.toThrow(
      "no such file",
    );
  });
});

describe("delete", () => {
  test("ends a running task, and leaves nothing of it but what a fork holds too", async () => {
    const uploads = [await app.upload("in.txt", "uploaded-and-forked")];
    const { task } = await app.play(["printf in-both >both"], undefined, { uploads });
    const fork = await task.fork({});
    app.model.push(shell("printf only-the-parents >outputs/own"), shell("echo running; sleep 987654"));
    const running = task.printed("running");
    await task.send("Xylophone quagga", { uploads: [await app.upload("late.txt", "uploaded-late")] });
    await running;
    const volumes = (): number => readdirSync(join(app.dataDir, "volumes")).length;
    const before = process.env.HANDIWORK_SANDBOX === "docker" ? undefined : volumes();

    await task.remove();
    await expect(task.summary()).rejects.toThrow("no such task");
    if (before) expect(volumes()).toBe(before - 1);
    expect(["only-the-parents", "uploaded-late", "in-both", "uploaded-and-forked"].map(isStored)).toEqual([
      false,
      false,
      true,
      true,
    ]);
    for (const name of ["handiwork.db", "handiwork.db-wal"])
      expect(readFileSync(join(app.dataDir, name)).includes("quagga"), name).toBe(false);
    expect((await app.play(["cat both"], fork)).results).toEqual(["in-both"]);

    await fork.remove();
    expect(["in-both", "uploaded-and-forked"].map(isStored)).toEqual([false, false]);
  });

  test("keeps a file that has been uploaded again and not yet sent", async () => {
    const { task } = await app.play([], undefined, { uploads: [await app.upload("a", "twice")] });
    const again = await app.upload("a", "twice");
    await task.remove();
    expect((await app.play(["cat uploads/a"], undefined, { uploads: [again] })).results).toEqual(["twice"]);
  });

  test("that a crash cut short is finished at the next start", async () => {
    const { task } = await app.play(["printf half-deleted >f"]);
    await app.restart(async () => {
      const database = new Database(join(app.dataDir, "handiwork.db"));
      database.exec(`UPDATE Task SET hidden = true WHERE id = '${task.id}'`);
      database.close();
    });
    expect(isStored("half-deleted")).toBe(false);
  });
});

describe("finding things", () => {
  const search = async (q: string): Promise<[string, string][]> =>
    (await app.client.get(`/search?${new URLSearchParams({ q })}`, TaskMatches)).matches.map(({ task, excerpt }) => [
      task.id,
      excerpt,
    ]);
  const library = async (q: string): Promise<string[]> =>
    (await app.client.get(`/library?q=${q}`, LibraryPage)).results.map(({ path }) => path);

  test("a name that the user gave stays, and pinning and renaming do not count as activity", async () => {
    const { task } = await app.play([]);
    const { updatedAt } = await task.summary();
    await app.client.fetch("PATCH", `/tasks/${task.id}`, { title: " My\nname ", pinned: true });
    expect(await task.summary()).toMatchObject({ title: "My name", pinned: true, updatedAt });
    await app.play(["plan set --title Theirs a && plan mark 1 completed"], task);
    await app.play([]);
    expect((await app.client.get("/tasks", TaskPage)).tasks[0]).toMatchObject({ id: task.id, title: "My name" });
    await expect(app.client.fetch("PATCH", `/tasks/${task.id}`, { title: " " })).rejects.toThrow(
      "Give the task a name",
    );
  });

  test("search reads titles, messages, answers and results, whatever their case or accents", async () => {
    app.model.push(
      shell("echo x >outputs/Wärmepumpe.csv"),
      say(`${"Filler. ".repeat(20)}Le CAFÉ gained 15% in 京都市.`),
    );
    const { id } = await (await app.begin("Heat pumps\nfor the board")).settled();
    expect(await search("HEAT")).toEqual([[id, ""]]);
    expect(await search("board cafe")).toEqual([[id, "Heat pumps for the board"]]);
    expect(await search("京都")).toEqual([[id, expect.stringMatching(/^….*15% in 京都市/)]]);
    expect(await search("warmepumpe")).toEqual([[id, "outputs/Wärmepumpe.csv"]]);
    expect(await search("%")).toHaveLength(1);
    for (const absent of ["heat zebra", "c_fe", "' OR 1=1 --"]) expect(await search(absent)).toEqual([]);
  });

  test("the Library follows results as they are made, edited and deleted, a page at a time", async () => {
    const { task } = await app.play([
      "for n in $(seq 60); do echo $n >outputs/part-$n.txt; done; touch temp/part-0.txt",
    ]);
    const first = await app.client.get("/library?q=part", LibraryPage);
    const second = await app.client.get(`/library?q=part&before=${first.next}`, LibraryPage);
    expect([new Set([...first.results, ...second.results].map(({ path }) => path)).size, second.next]).toEqual([
      60,
      null,
    ]);
    await task.edit({ op: "move", path: "outputs/part-60.txt", to: "outputs/part-last.txt" });
    expect([await library("part-60"), await library("part-last")]).toEqual([[], ["outputs/part-last.txt"]]);
    await task.remove();
    expect(await library("part")).toEqual([]);
  });

  test("search in files and the archive work at any event", async () => {
    const { task } = await app.play([
      String.raw`mkdir -p data/深/empty; printf 'one\r\n  Größe (a.b)\r\n' >data/深/a.txt; printf '\0größe (a.b)' >data/b.bin; truncate -s 6M temp/big`,
      "rm data/深/a.txt",
    ]);
    const at = (await task.all("action_finished"))[0]?.seq;
    const find = (query: string): Promise<FileMatches> =>
      app.client.get(`/tasks/${task.id}/search?${query}`, FileMatches);
    expect(await find(`q=GRÖßE (a.b&at=${at}`)).toEqual({
      matches: [{ path: "data/深/a.txt", line: 2, column: 3, text: "Größe (a.b)", offset: 0 }],
      more: false,
      skipped: 1,
    });
    expect((await find("q=größe")).matches).toEqual([]);

    const zip = join(app.dataDir, "download.zip");
    writeFileSync(
      zip,
      Buffer.from(
        await (await app.client.fetch("GET", `/tasks/${task.id}/archive?path=data/深&at=${at}`)).arrayBuffer(),
      ),
    );
    const READ =
      "import json,sys,zipfile; z=zipfile.ZipFile(sys.argv[1]); print(json.dumps({n: z.read(n).decode() for n in z.namelist()}))";
    expect(JSON.parse(execFileSync("python3", ["-c", READ, zip], { encoding: "utf8" }))).toEqual({
      "深/": "",
      "深/empty/": "",
      "深/a.txt": "one\r\n  Größe (a.b)\r\n",
    });
  });
});
