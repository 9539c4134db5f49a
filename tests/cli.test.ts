import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { TaskEvent } from "@/protocol/events";
import { chooseDriver } from "@/server/cli/driver";
import { readSettings } from "@/server/cli/settings";
import { inPackage } from "@/server/paths";
import { modelEnvironment, ofType, TestApp, until } from "./support/app";
import { type Environment, scratchFolder, spawnCli, startCli, testEnvironment } from "./support/cli";
import { httpError, say, shell, startModel, type Turn } from "./support/scripted-model";

async function setUp(...script: Turn[]) {
  const model = await startModel(script);
  const folder = scratchFolder();
  const environment = { ...modelEnvironment(model), HANDIWORK_DATA_DIR: folder };
  onTestFinished(async () => {
    await model.close();
    await (await chooseDriver(readSettings(testEnvironment(environment)))).sweep(new Set());
    rmSync(folder, { recursive: true, force: true });
  });
  const cli = (args: string[], more: Environment = {}) => spawnCli(args, { ...environment, ...more });
  return { model, folder, environment, cli };
}

const eventsIn = (stdout: string): TaskEvent[] =>
  stdout
    .trim()
    .split("\n")
    .map((line) => TaskEvent.parse(JSON.parse(line)));
const taskIn = (stderr: string): string => /^Task (\w+)/m.exec(stderr)?.[1] ?? "";

describe("run and resume", () => {
  test("a question exits with 3 and is answered by resume, and fork takes another way from any event", async () => {
    const { model, folder, cli } = await setUp(
      shell("echo 1 >outputs/a"),
      shell("ask Colour? --option Red --option Blue"),
    );
    const asked = await cli(["run", "Paint it"]).ended;
    const task = taskIn(asked.stderr);
    expect([asked.code, asked.stdout]).toEqual([3, "Colour?\n- Red\n- Blue\n"]);
    expect(asked.stderr).toContain(`handiwork resume ${task} "ANSWER"`);

    model.push(shell("echo red >outputs/a"), say("Red it is."), shell("echo 2 >outputs/b"), say("Forked."));
    const answered = await cli(["resume", task, "Red", "--json"]).ended;
    const at = String(ofType(eventsIn(answered.stdout), "action_finished")[0]?.seq);
    const out = join(folder, "out");
    const forked = await cli(["fork", task, "--at", at, "No paint", "--model", "scripted", "--out", out]).ended;
    expect([answered.code, forked.code, forked.stdout]).toEqual([0, 0, "Forked.\n"]);
    expect(readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"))).toEqual(["1\n", "2\n"]);
    expect((await cli(["fork", task, "--at", "9999"]).ended).code).toBe(2);
  });

  test("take files in, print events or the answer, and save outputs/", async () => {
    const { model, folder, cli } = await setUp(
      shell("mkdir outputs/深; rev uploads/in.txt >outputs/深/out.txt; ln -s /etc outputs/link"),
      say("Done."),
    );
    writeFileSync(join(folder, "in.txt"), "abc\n");
    const out = join(folder, "out");
    const first = await cli(["run", "Reverse it", "--file", join(folder, "in.txt"), "--out", out, "--json"]).ended;
    const events = eventsIn(first.stdout);
    expect(first.code).toBe(0);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect([events[0], events.at(-1)]).toMatchObject([
      { type: "created", format: 1 },
      { type: "status", status: "done" },
    ]);
    expect(readFileSync(join(out, "深/out.txt"), "utf8")).toBe("cba\n");
    expect(readdirSync(out)).toEqual(["深"]);

    model.push(shell("cat outputs/深/out.txt"), say("It says \x1b[2Jcba."));
    expect(await cli(["resume", events[0]?.task ?? "", "What does it say?"]).ended).toMatchObject({
      code: 0,
      stdout: "It says cba.\n",
    });
    expect(model.toolResults().at(-1)).toBe("cba\n");
  });

  test("exit with 3 when the task pauses, and go on from there", async () => {
    const { cli } = await setUp(httpError(401, { error: { message: "Bad key" } }), say("Now it works."));
    const paused = await cli(["run", "Hi"]).ended;
    expect(paused).toMatchObject({ code: 3, stdout: "", stderr: expect.stringContaining("Bad key") });
    expect(await cli(["resume", taskIn(paused.stderr)]).ended).toMatchObject({ code: 0, stdout: "Now it works.\n" });
  });

  test("after kill -9 the task goes on, no command runs twice and no process is left", async () => {
    const { model, cli } = await setUp(
      shell("echo ran >>count; plan >/dev/null; exec sleep 54321"),
      shell("cat count"),
      say("Done."),
    );
    const killed = cli(["run", "Work", "--json"]);
    await until(() => killed.output.stdout.includes('"type":"command"'));
    killed.child.kill("SIGKILL");
    const before = eventsIn((await killed.ended).stdout);
    await until(() => !execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).includes("sleep 54321"));

    const resumed = await cli(["resume", before[0]?.task ?? "", "--json"]).ended;
    expect(resumed.code).toBe(0);
    expect(eventsIn(resumed.stdout).slice(0, before.length)).toEqual(before);
    expect(model.toolResults()).toEqual([expect.stringContaining("interrupted; it may have partly run"), "ran\n"]);
  });

  test("Ctrl+C stops the task", async () => {
    const { cli } = await setUp(shell("plan; sleep 500"));
    const running = cli(["run", "Work", "--json"]);
    await until(() => running.output.stdout.includes('"type":"command"'));
    running.child.kill("SIGINT");
    const { code, stdout } = await running.ended;
    expect([code, ofType(eventsIn(stdout), "status").at(-1)?.status]).toEqual([3, "stopped"]);
  });

  test("use the server on the data folder, or the one that the environment names", async () => {
    await using app = await TestApp.start([say("Local."), say("Remote.")]);
    const { url, token } = app.app.address;
    expect(await spawnCli(["run", "Hi"], { HANDIWORK_DATA_DIR: app.dataDir }).ended).toMatchObject({
      code: 0,
      stdout: "Local.\n",
    });
    const remote = { HANDIWORK_URL: url, HANDIWORK_DATA_DIR: join(app.dataDir, "unused") };
    expect(await spawnCli(["run", "Hi"], { ...remote, HANDIWORK_TOKEN: token }).ended).toMatchObject({
      code: 0,
      stdout: "Remote.\n",
    });
    expect(await spawnCli(["run", "Hi"], { ...remote, HANDIWORK_TOKEN: "wrong" }).ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("valid token"),
    });
  });

  test("two at once share one data folder", async () => {
    const { cli } = await setUp(say("One."), say("Two."));
    const runs = await Promise.all([cli(["run", "A"]).ended, cli(["run", "B"]).ended]);
    expect(runs.map(({ code, stdout }) => `${code} ${stdout}`).sort()).toEqual(["0 One.\n", "0 Two.\n"]);
  });

  test.each([
    [["run"], {}, "Say what to do"],
    [["run", "x", "--file", "/no/such/file"], {}, "/no/such/file does not exist"],
    [["run", "x", "--colour"], {}, "unknown option"],
    [["run", "--example", "nope"], {}, "Try: sales-report"],
    [["resume", "nope"], {}, "no such task"],
    [
      ["serve"],
      { PORT: "eighty", HANDIWORK_SANDBOX: "none" },
      /PORT: must be a whole number.*\nHANDIWORK_SANDBOX: must be docker or bubblewrap/,
    ],
  ])("%j is a usage error", async (args, environment, message) => {
    const { cli } = await setUp();
    expect(await cli(args, environment).ended).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  });
});

describe("serve", () => {
  test("prints the link and the SSH line, keeps a second server out, and goes on after SIGTERM", async () => {
    const { model, environment, cli } = await setUp(shell("plan >/dev/null; sleep 500"), say("Done."));
    const first = await startCli({ ...environment, SSH_CONNECTION: "192.0.2.1 50000 192.0.2.7 2222" });
    const { port } = new URL(first.url);
    expect(first.link).toMatch(/^http:\/\/localhost:\d+\/setup#[0-9a-f]{20}$/);
    await until(() => first.output.stdout.includes(`ssh -N -L ${port}:127.0.0.1:${port} -p 2222 `));
    expect(await cli(["serve"]).ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`process ${first.child.pid}`),
    });

    const client = cli(["run", "Work", "--json"]);
    await until(() => client.output.stdout.includes('"type":"command"'));
    await first.stop();
    const second = await startCli({ ...environment, PORT: port });
    onTestFinished(second.stop);
    expect((await client.ended).code).toBe(0);
    expect(model.toolResults()).toEqual([expect.stringContaining("interrupted")]);
  });

  test("refuses data from a newer release", async () => {
    const { folder, cli } = await setUp();
    const database = new Database(join(folder, "handiwork.db"));
    database.exec("PRAGMA user_version = 9999");
    database.close();
    expect(await cli(["serve"]).ended).toMatchObject({ code: 1, stderr: expect.stringContaining("newer Handiwork") });
  });
});

test("doctor passes a working machine, and names each fault with its fix", async () => {
  const { folder, model, cli } = await setUp();
  const faults = {
    HANDIWORK_SANDBOX: "docker",
    DOCKER_HOST: `unix://${folder}/none.sock`,
    PORT: new URL(model.url).port,
    OPENAI_BASE_URL: `${model.url}/x`,
  };
  const [healthy, broken] = await Promise.all([cli(["doctor"]).ended, cli(["doctor"], faults).ended]);
  expect(healthy).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +Sandbox: .*makes a PDF\nok +Model: scripted makes tool calls/),
  });
  expect(broken).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /FAIL +Port.*Fix: Set PORT.*FAIL +Sandbox: No Docker.*Fix: Start Docker.*FAIL +Model/s,
    ),
  });
});

test("the migrations match the schema", () => {
  expect(
    execFileSync(inPackage("node_modules/.bin/tsx"), [inPackage("scripts/migration.ts")], { encoding: "utf8" }),
  ).toContain("match the schema");
});
