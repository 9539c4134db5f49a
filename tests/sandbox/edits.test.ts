import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { FileEdit } from "@/protocol/api";
import { blobOf } from "@/protocol/tree";
import { TestApp, until } from "@/tests/support/app";
import { gate } from "@/tests/support/gate";
import { call, held, say, shell } from "@/tests/support/scripted-model";

let app: TestApp;
beforeAll(async () => {
  app = await TestApp.start();
});
afterAll(() => app[Symbol.asyncDispose]());

const LIST = "find . -mindepth 1 -printf '%y %m %P\\n' | grep -Ev ' (TODO.md|FILE_INDEX.json)$' | sort -k3";
const BYTES = new Uint8Array([0xff, 0xfe, 0, 13, 10, 0x80]);

describe("the user's edits", () => {
  test.each(["up", "asleep", "without its volume"])("reach a sandbox that is %s", async (state) => {
    const { task } = await app.play([
      "echo 1 >run.sh; chmod 750 run.sh; echo old >x; mkdir -p data/a/b temp/locked; echo deep >data/a/b/c; ln -s c data/a/b/l; touch temp/locked/f; chmod 555 temp/locked",
    ]);
    if (state !== "up") await app.restart(state === "asleep" ? undefined : () => app.removeVolumes());
    const starts = (await task.all("sandbox")).length;
    await task.save("run.sh", "2");
    await task.save("run.sh", "3");
    await task.save("new/深/bytes.bin", BYTES);
    await task.edit({ op: "move", path: "data/a", to: "outputs/a" });
    for (const path of ["x", "temp", "agents", "research", "uploads"]) await task.edit({ op: "delete", path });
    await task.edit({ op: "folder", path: "x" });
    expect(await task.all("sandbox")).toHaveLength(starts);

    const before = await task.files();
    const { results } = await app.play([LIST, "cat run.sh outputs/a/b/l; od -An -tx1 new/深/bytes.bin"], task);
    expect(results[0]?.trim().split("\n")).toEqual([
      "d 755 data",
      "d 755 new",
      "d 755 new/深",
      "f 644 new/深/bytes.bin",
      "d 755 outputs",
      "d 755 outputs/a",
      "d 755 outputs/a/b",
      "f 644 outputs/a/b/c",
      "l 777 outputs/a/b/l",
      "f 750 run.sh",
      "d 755 x",
    ]);
    expect(results[1]).toBe("3deep\n ff fe 00 0d 0a 80\n");
    expect(await task.files()).toEqual(before);
    expect(app.told().match(/The user changed the workspace: wrote "run.sh", .*deleted "data\/a"/g)).toHaveLength(1);
  });

  test.each(["up", "asleep"])("move a folder with all that is in it, in a sandbox that is %s", async (state) => {
    const { task } = await app.play([
      "mkdir -p app/node_modules site; touch app/{a,b,node_modules/dep} site/old; truncate -s 201M app/big",
    ]);
    if (state === "asleep") await app.restart();
    await task.edit({ op: "delete", path: "app/b" });
    await task.edit({ op: "delete", path: "site" });
    await task.edit({ op: "move", path: "app", to: "site" });
    await task.edit({ op: "move", path: "site", to: "web/site" });
    const { results } = await app.play(["find app site web -type f 2>/dev/null | sort"], task);
    expect(results).toEqual(["web/site/a\nweb/site/big\nweb/site/node_modules/dep\n"]);
  });

  test("leave a running command its open file", async () => {
    app.model.push(shell("exec 3>>log; echo open; until [ -e go ]; do sleep 0.05; done; echo tail >&3"), say("Done."));
    const task = await app.begin("Log it");
    await task.printed("open");
    await task.save("first", "");
    await task.save("log", "mine\n");
    await task.save("go", "");
    expect(await (await task.settled()).text("log")).toBe("mine\ntail\n");
  });

  test("never overwrite a newer version, even one that a running command has only just written", async () => {
    const { task } = await app.play(["echo one >notes.txt"]);
    const base = blobOf((await task.files()).get("notes.txt"));
    app.model.push(
      shell("echo two >notes.txt; echo written; until [ -e go ]; do sleep 0.05; done; cat notes.txt"),
      say("Done."),
    );
    const written = task.printed("written");
    await task.send("Go on");
    await written;
    await expect(task.save("notes.txt", "mine", base)).rejects.toThrow("notes.txt has changed since you opened it.");
    expect(await task.text("notes.txt")).toBe("two\n");
    await task.save("notes.txt", "mine");
    await task.save("go", "");
    await task.settled();
    expect(app.model.toolResults().at(-1)).toBe("written\nmine");
  });

  test("are compared with what a lost sandbox had not yet saved", async () => {
    const { task } = await app.play(["echo one >notes.txt"]);
    const base = blobOf((await task.files()).get("notes.txt"));
    using terminal = task.terminal();
    await terminal.type("echo two >notes.txt; kill -9 $PPID\r");
    await until(() => terminal.states.includes("ended"));
    await expect(task.save("notes.txt", "mine", base)).rejects.toThrow("has changed");
    expect(await task.text("notes.txt")).toBe("two\n");
  });

  test("are not replaced by a write that the model began before them", async () => {
    const { task } = await app.play(["echo one >notes.txt"]);
    const rest = gate();
    const asked = app.model.requests.length;
    app.model.push(held(call("write", { path: "notes.txt", content: "the agent's" }), rest.opened), say("Done."));
    await task.send("Go on");
    await until(() => app.model.requests.length > asked);
    await task.save("notes.txt", "mine");
    rest.open();
    await task.settled();
    expect(app.model.toolResults().at(-1)).toContain("the user may have just changed notes.txt");
    expect(await task.text("notes.txt")).toBe("mine");
  });

  test("restore a file as it was, with its mode, after a command deleted its folder", async () => {
    const { task } = await app.play(["mkdir data/d; printf '\\xff\\0' >data/d/f; chmod 700 data/d/f", "rm -r data/d"]);
    const [first] = await task.all("action_finished");
    await task.edit({ op: "restore", path: "data/d/f", at: first?.seq ?? 0 });
    expect((await app.play(["stat -c %a data/d/f; od -An -tx1 data/d/f"], task)).results).toEqual(["700\n ff 00\n"]);
  });

  test("that do not fit are refused with the cause, and change nothing", async () => {
    const { task } = await app.play(["echo a >a; mkdir d; truncate -s 201M d/big"]);
    const { length } = await task.events();
    const refused: [FileEdit | string, string][] = [
      ["a", "a exists already"],
      ["a/b", "a is not a folder"],
      ["../a", "not a path inside the workspace"],
      ["TODO.md", "kept current by Handiwork"],
      ["node_modules/x.js", "Folders named node_modules"],
      ["长".repeat(86), "too long"],
      [{ op: "move", path: "a", to: "d" }, "d exists already"],
      [{ op: "move", path: "data", to: "data/in" }, "into itself"],
      [{ op: "restore", path: "d/big", at: length }, "does not hold the content of d/big"],
      [{ op: "delete", path: "nothing" }, "There is no nothing"],
      [{ op: "restore", path: "a", at: 1 }, "There is no a"],
    ];
    for (const [edit, cause] of refused) {
      await expect(typeof edit === "string" ? task.save(edit, "x", null) : task.edit(edit)).rejects.toThrow(cause);
    }
    expect(await task.events()).toHaveLength(length);
  });
});

test("a fork's sandbox has the files of that moment, byte for byte, and its parent is untouched", async () => {
  const PRINT = `${LIST}; find . -type f ! -name TODO.md ! -name FILE_INDEX.json -print0 | sort -z | xargs -0 sha256sum`;
  const { task: parent, results } = await app.play([
    "head -c 99999 /dev/urandom >data/r.bin; chmod 600 data/r.bin; ln -s r.bin data/l; mkdir -p e/mpty; git init -q data/repo; printf x >$'data/\\xff'",
    PRINT,
    "rm -r data e; echo later >outputs/later",
  ]);
  const log = await parent.events();
  const at = (await parent.all("action_finished"))[1]?.seq;
  app.model.push(shell(PRINT), shell("echo fork >outputs/fork"), say("Done."));
  const fork = await (await parent.fork({ at, text: "Another way" })).settled();
  expect(app.model.toolResults()).toEqual([results[0], results[1], results[1], "[no output]"]);
  expect(app.told()).toMatch(/new sandbox.*\nAnother way/s);
  expect((await fork.events()).slice(0, at)).toEqual(log.slice(0, at).map((event) => ({ ...event, task: fork.id })));
  expect(await parent.events()).toEqual(log);
  expect((await app.play(["ls outputs"], parent)).results).toEqual(["later\n"]);
});
