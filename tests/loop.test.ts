import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { COMMANDS } from "@/protocol/commands";
import { TestApp, until } from "./support/app";
import { call, cutOff, hang, httpError, say, shell, textOf, together } from "./support/scripted-model";

let app: TestApp;
beforeAll(async () => {
  app = await TestApp.start();
});
afterAll(() => app[Symbol.asyncDispose]());

const lastMessage = (): string => textOf(app.model.requests.at(-1)?.messages.at(-1));
const WAIT_FOR_GO = "echo ready; until [ -e /tmp/go ]; do sleep 0.05; done; echo finished";

test("a plain question costs one model call, which carries the date, the zone and the attachments", async () => {
  const before = app.model.requests.length;
  await app.play([], undefined, { timeZone: "Asia/Shanghai", uploads: [await app.upload("a.csv", "x,y\n")] });
  expect(app.model.requests).toHaveLength(before + 1);
  expect(lastMessage()).toMatch(
    /^Do it\n\n<context>\nAttached: "uploads\/a.csv" \(4 B\)\nNow: \d{4}-\d\d-\d\d, .*\(Asia\/Shanghai\)\nNo network/,
  );
});

test("the system prompt and the tool schemas stay within 6,000 characters, and name every command", async () => {
  await app.play([]);
  const { messages, tools } = app.model.requests.at(-1) ?? { messages: [] };
  expect(textOf(messages[0]).length + JSON.stringify(tools).length).toBeLessThanOrEqual(6000);
  expect(tools?.map((tool) => tool.function.name)).toEqual(["bash", "read", "write", "edit"]);
  for (const { name } of COMMANDS) expect(textOf(messages[0])).toContain(`\`${name}`);
});

test("each request extends the one before, across follow-ups and a restart", async () => {
  const first = app.model.requests.length;
  const { task } = await app.play(["(sleep 0.3; exit 1) &", "sleep 0.5", "echo b"]);
  await app.restart();
  await app.play(["echo c"], task);
  const requests = app.model.requests.slice(first).map(({ messages }) => messages);
  expect(requests).toHaveLength(6);
  for (const [index, earlier] of requests.slice(0, -1).entries())
    expect(requests[index + 1]?.slice(0, earlier.length)).toEqual(earlier);
});

test("broken, wrong and cut-off calls go back to the model as errors, unrun", async () => {
  const { task, results } = await app.play([
    call("bash", '{"command": "touch a'),
    call("bash", { cmd: "touch b" }),
    call("plan", {}),
    cutOff(together(shell("touch c"), call("write", '{"path": "d", "content": "half'))),
    "ls a b c d 2>&1 | grep -c 'No such'",
  ]);
  expect(results).toEqual([
    expect.stringContaining("not valid JSON"),
    expect.stringContaining("bash takes {command, timeout}"),
    expect.stringContaining('there is no tool "plan"'),
    expect.stringContaining("cut off"),
    expect.stringContaining("cut off"),
    "4\n",
  ]);
  expect((await task.all("action_finished")).map(({ outcome }) => outcome)).toEqual([...Array(5).fill("failed"), "ok"]);
});

test("a final answer that was cut off is continued", async () => {
  await app.play([cutOff(say("The answer is"))]);
  expect(lastMessage()).toContain("cut off");
});

describe("plan", () => {
  test("is set, marked and updated, and names the task", async () => {
    const { task, results } = await app.play([
      'plan set --title "季度 report" Look Count Write',
      'plan mark 1 done --note "3 rows" >/dev/null; plan mark 2 "blocked" --note "No prices"',
      'plan update 2 --title "Count again" --add Check >/dev/null; plan update --add Send >/dev/null; plan update 4 --remove',
      "plan mark 3 skipped >/dev/null & plan mark 4 completed >/dev/null & wait; plan --json | jq -c '[.steps[] | [.id, .status]]'",
    ]);
    expect(results).toEqual([
      "1. [>] Look (in progress)\n2. [ ] Count\n3. [ ] Write\n",
      "1. [x] Look: 3 rows\n2. [!] Count (blocked): No prices\n3. [>] Write (in progress)\n",
      "1. [x] Look: 3 rows\n2. [!] Count again (blocked): No prices\n3. [>] Check (in progress)\n4. [ ] Send\n",
      '[[1,"completed"],[2,"blocked"],[4,"skipped"],[5,"completed"]]\n',
    ]);
    expect((await task.summary()).title).toBe("季度 report");
  });

  test("says how to mend a wrong call", async () => {
    const { results } = await app.play([
      "plan mark 1 completed",
      "plan mark 1",
      "plan mark 1 nearly",
      "plan finish",
      "plan set A --colour red",
      "plan update 1",
    ]);
    expect(results).toEqual([
      expect.stringMatching(/no step 1.*plan set.*exit code 1/s),
      expect.stringMatching(/STATUS is missing.*Usage: plan mark STEP STATUS \[--note NOTE\].*exit code 2/s),
      expect.stringMatching(/STATUS: .*completed.*exit code 2/s),
      expect.stringMatching(/"finish" is not one of its verbs.*plan set STEPS\.\.\./s),
      expect.stringMatching(/--colour.*exit code 2/s),
      expect.stringContaining("say what to change"),
    ]);
  });

  test("open steps earn one reminder, and no more", async () => {
    const before = app.model.requests.length;
    const { task } = await app.play(["plan set Only", say("All done.")]);
    expect(lastMessage()).toMatch(/open steps.*1\. \[>\] Only/s);
    expect(app.model.requests).toHaveLength(before + 3);
    await app.play([], task);
    expect(app.model.requests).toHaveLength(before + 4);
  });
});

test("`tools` lists the commands, and each has help", async () => {
  const { results } = await app.play([
    "tools --json | jq -r '.commands[].name'",
    ...COMMANDS.map(({ name }) => `${name} --help`),
  ]);
  expect(results).toEqual([
    COMMANDS.map(({ name }) => `${name}\n`).join(""),
    ...COMMANDS.map(({ summary }) => expect.stringContaining(summary)),
  ]);
});

describe("steering", () => {
  test("a message reaches the model without waiting for a long command, and only once", async () => {
    app.model.push(
      together(shell(WAIT_FOR_GO), shell("touch after")),
      shell("touch /tmp/go; job wait 1; ls after"),
      say("Done."),
    );
    const task = await app.begin("Work");
    await task.printed("ready");
    await Promise.all([task.send("Use euros", { id: "message-1" }), task.send("Use euros", { id: "message-1" })]);
    await task.settled();
    await task.send("Use euros", { id: "message-1" });
    expect((await task.all("message")).map(({ text }) => text)).toEqual(["Work", "Use euros"]);
    expect((await task.summary()).status).toBe("done");
    expect(app.model.toolResults()).toEqual([
      expect.stringContaining("still running, as job 1"),
      expect.stringContaining("Not run"),
      expect.stringMatching(/^finished\n.*No such file/s),
    ]);
  });

  test("pause keeps a command running, and resume goes on", async () => {
    app.model.push(shell(WAIT_FOR_GO), shell("touch /tmp/go; job wait 1"), say("Done."));
    const task = await app.begin("Work");
    await task.printed("ready");
    const asked = app.model.requests.length;
    expect(await task.control("pause")).toMatchObject({ status: "paused" });
    expect(app.model.requests).toHaveLength(asked);
    expect(await task.control("resume")).toMatchObject({ status: "running" });
    await task.settled();
    expect(app.model.toolResults()[1]).toMatch(/^finished\n/);
  });

  test("Stop closes the model's stream, and keeps a message that was waiting", async () => {
    const asked = app.model.requests.length;
    app.model.push(hang(say("Thinking about")));
    const task = await app.begin("Work");
    await until(() => app.model.requests.length > asked);
    await task.send("And this");
    expect(await task.control("stop")).toMatchObject({ status: "stopped" });
    await until(() => app.model.timings.at(-1)?.endedAt);
    expect((await task.all("message")).map(({ text }) => text)).toEqual(["Work", "And this"]);
    expect(await task.all("reply")).toEqual([]);
  });
});

describe("a model that fails", () => {
  test("is retried in plain view", async () => {
    const { task } = await app.play([httpError(503, { error: { message: "Overloaded" } }, { "retry-after-ms": "20" })]);
    expect(await task.all("retry")).toMatchObject([
      { attempt: 1, waitMs: 20, reason: expect.stringContaining("Overloaded") },
    ]);
  });

  test.each([
    ["bad_key", 401, { message: "Incorrect API key provided: key-from-the-environment", code: "invalid_api_key" }],
    ["no_balance", 429, { message: "You exceeded your current quota", code: "insufficient_quota" }],
    ["unknown_model", 404, { message: "The model `scripted` does not exist", code: "model_not_found" }],
  ])("pauses the task for %s, until Retry", async (kind, status, error) => {
    app.model.push(shell("echo once >>ran"), httpError(status, { error }), say("Done."));
    const task = await (await app.begin("Work")).settled("paused");
    expect((await task.all("status")).at(-1)?.cause?.kind).toBe(kind);
    expect(JSON.stringify(await task.events())).not.toContain("key-from-the-environment");
    await task.control("resume");
    await task.settled();
    expect(await task.text("ran")).toBe("once\n");
  });
});

test("with no sandbox to be had, a question is answered and work pauses with the cause and the fix", async () => {
  await using broken = await TestApp.start([], {
    HANDIWORK_SANDBOX: "docker",
    DOCKER_HOST: `unix://${app.dataDir}/no-engine.sock`,
  });
  expect(await broken.app.sandboxState()).toMatchObject({
    driver: null,
    problem: { fix: expect.stringContaining("Start Docker") },
  });
  await broken.play([]);
  broken.model.push(shell("ls"));
  const task = await (await broken.begin("Work")).settled("paused");
  expect((await task.all("status")).at(-1)?.cause).toMatchObject({
    kind: "no_sandbox",
    message: expect.stringContaining("No Docker engine answers"),
  });
});

test("the example runs for real with no model, and a follow-up asks for one", async () => {
  await using bare = await TestApp.start([], { HANDIWORK_MODEL: "" });
  const task = await (await bare.begin("", {}, "/examples/sales-report")).settled();
  expect((await task.bytes("outputs/sales-report.pdf")).toString("latin1", 0, 5)).toBe("%PDF-");
  expect((await task.all("plan")).at(-1)?.steps.every(({ status }) => status === "completed")).toBe(true);
  await task.send("Add a chart");
  await task.settled("paused");
  expect((await task.all("status")).at(-1)?.cause).toMatchObject({
    kind: "no_model",
    message: expect.stringContaining("needs a real model"),
  });
});
