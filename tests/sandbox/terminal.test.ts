import { afterAll, beforeAll, expect, test } from "vitest";
import { TestApp, until } from "@/tests/support/app";
import { gate } from "@/tests/support/gate";
import { call, held, say, shell, together } from "@/tests/support/scripted-model";

let app: TestApp;
beforeAll(async () => {
  app = await TestApp.start([], { HANDIWORK_MAX_SANDBOXES: "1" });
});
afterAll(() => app[Symbol.asyncDispose]());

test("the terminal is a real one in the task's sandbox, and what it changes joins the history", async () => {
  const { task } = await app.play(["echo 你好 >data/from-agent.txt"]);
  await app.restart();
  using first = task.terminal();
  await first.type("cat data/from-agent.txt; test -t 0 && echo tty-$((40+2)) $TERM\r");
  await first.shows("你好\r\ntty-42 xterm-256color");
  first.resize(101, 33);
  await first.type("stty size; sleep 600\r");
  await first.shows("33 101");
  await first.type("\x03");
  await first.type("KEPT=kept; echo '# Mine' >temp/mine.md; make-pdf temp/mine.md -o outputs/mine.pdf; plan set a\r");
  await first.shows("only an agent can use this command");
  await until(async () => (await task.files()).has("outputs/mine.pdf"));
  expect((await task.all("files")).at(-1)).toMatchObject({ author: "user", via: "terminal" });

  using second = task.terminal();
  await second.shows("tty-42");
  await second.type("echo still-$KEPT\r");
  await first.shows("still-kept");

  await app.play(["true"], task);
  expect(app.told()).toMatch(/The user changed the workspace: .*"temp\/mine.md"/);
  await first.type("exit\r");
  await until(() => second.states.at(-1) === "ended");
});

test("what is typed while a command runs is not written over, and Stop spares the user's shell", async () => {
  app.model.push(
    together(shell("until [ -e w ]; do sleep 0.05; done"), call("write", { path: "w", content: "the agent's" })),
    shell("(setsid sleep 987 &); echo asleep; sleep 987"),
  );
  const task = await app.begin("Wait for it");
  using terminal = task.terminal();
  await until(async () => (await task.all("action_started")).length > 0);
  await terminal.type("sleep 654 & echo mine >w\r");
  await task.printed("asleep");
  expect(await task.text("w")).toBe("mine\n");
  expect(app.told()).toContain("The user worked in a terminal while your command ran");

  await task.control("stop");
  await terminal.type("echo left: $(pgrep -ax sleep | cut -d' ' -f3).\r");
  await terminal.shows("left: 654.");
});

test("a flood arrives whole and in order", async () => {
  const { task } = await app.play([]);
  using terminal = task.terminal();
  await terminal.type("seq 200000; echo over-$?\r");
  await terminal.shows("over-0");
  expect(terminal.screen()).toContain(`${Array.from({ length: 200_000 }, (_, n) => n + 1).join("\r\n")}\r\n`);
  await task.remove();
  await until(() => terminal.states.at(-1) === "ended");
});

test("a terminal queues for a sandbox like a task, and shares its task's", async () => {
  const { task } = await app.play([]);
  const rest = gate();
  app.model.push(held(say("Thinking for a while"), rest.opened));
  const other = await app.begin("Hold the only slot");
  await until(async () => (await other.all("sandbox")).length > 0);
  using terminal = task.terminal();
  await until(() => terminal.states.includes("queued"));
  app.model.push(say("Fine."));
  expect((await task.send("And a follow-up")).status).toBe("queued");
  rest.open();
  await terminal.type("echo in-$?\r");
  await terminal.shows("in-0");
  await task.settled();
  expect(terminal.states).toEqual(["queued", "sandbox", "open"]);
  await task.remove();
});

test("a terminal that is left alone lets its sandbox stop", async () => {
  await using idle = await TestApp.start([], { HANDIWORK_IDLE_SECONDS: "1" });
  const { task } = await idle.play([]);
  using terminal = task.terminal();
  await until(() => terminal.states.at(-1) === "ended");
  expect(terminal.states).toContain("open");
  await until(async () => (await task.all("sandbox")).at(-1)?.state === "stopped");
});
