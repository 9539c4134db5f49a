import { expect, test } from "vitest";
import { TestApp, until } from "@/tests/support/app";
import { held, say, shell, textOf, together } from "@/tests/support/scripted-model";

const OTHERS = "ps -eo comm= | grep -c sleep";
const lastRequest = (app: TestApp): string => app.model.requests.at(-1)?.messages.map(textOf).join("\n") ?? "";

test("a sandbox has no privilege, network, secret or view of the host", async () => {
  await using app = await TestApp.start();
  await app.play(["echo private >note"]);
  const { results } = await app.play([
    "[ $(id -u) != 0 ] && whoami; grep -E '^(CapEff|NoNewPrivs)' /proc/self/status",
    `curl -s ${app.app.address.url}/healthz; echo $?; tail -n +2 /proc/net/route | wc -l`,
    `cat /proc/*/environ /proc/*/cmdline 2>/dev/null | grep -ac -e 'key-from-the-[e]nvironment' -e 'handiwork-[t]est-'`,
    `ls ${app.dataDir} ${process.cwd()} note 2>&1 | grep -c -e 'No such' -e denied`,
    "touch /usr/x /opt/handiwork/x /etc/x 2>&1 | wc -l; touch /tmp/x ~/x && echo writable",
  ]);
  expect(results).toEqual([
    "agent\nCapEff:\t0000000000000000\nNoNewPrivs:\t1\n",
    "7\n0\n",
    "0\n[exit code 1]",
    "3\n",
    "3\nwritable\n",
  ]);
});

test("the promised programs work", async () => {
  await using app = await TestApp.start();
  const chart =
    "import pandas, scipy.stats, statsmodels.api, openpyxl, matplotlib.pyplot as p; p.title('销售'); p.savefig('temp/c.png')";
  const { task, results } = await app.play([
    shell(`python3 -c "${chart}" && python -c 'print(1)'`, 120),
    "git init -q r && cd r && git commit -q --allow-empty -m x && cd .. && echo '{\"a\":2}' | jq .a | rg 2 && node -p 3 && npm -v >/dev/null",
    "printf '# 报告 😀\\n\\n![Chart](c.png)\\n' >temp/a.md; make-pdf temp/a.md -o outputs/a.pdf >/dev/null && pdftotext outputs/a.pdf - | head -1",
    "chromium --headless --no-sandbox --disable-gpu --disable-background-networking --dump-dom 'data:text/html,<p>hi' 2>/dev/null | grep -o '<p>hi'",
  ]);
  expect(results).toEqual(["1\n", "2\n3\n", expect.stringContaining("报告"), expect.stringMatching(/^<p>hi\n/)]);
  expect(await task.all("command")).toMatchObject([
    { action: 3, name: "make-pdf", report: { path: "outputs/a.pdf", pages: 1 } },
  ]);
});

test("Stop ends every process that the agent started, however it hid", async () => {
  const stubborn = "trap '' TERM; setsid env -i sleep 500 >/dev/null 2>&1 & echo kept >f; echo ready; sleep 500";
  await using app = await TestApp.start([shell("nohup sleep 500 &"), together(shell(stubborn), shell("touch never"))]);
  const task = await app.begin("Work");
  await task.printed("ready");
  expect(await task.control("stop")).toMatchObject({ status: "stopped" });
  expect((await task.all("action_finished")).map(({ outcome }) => outcome)).toEqual(["ok", "interrupted", "skipped"]);
  const { results } = await app.play([`${OTHERS}; cat f never`], task);
  expect(results[0]).toMatch(/^0\nkept\ncat: never: No such file/);
  expect(lastRequest(app)).toContain("The user stopped the task");
});

test("Stop works even when the daemon is frozen", async () => {
  await using app = await TestApp.start([shell("echo ready; sleep 0.2; kill -STOP $PPID; sleep 500")]);
  const task = await app.begin("Work");
  await task.printed("ready");
  await new Promise((resolve) => setTimeout(resolve, 400));
  expect(await task.control("stop")).toMatchObject({ status: "stopped" });
  expect((await app.play([OTHERS], task)).results[0]).toMatch(/^0\n/);
});

test("the daemon outlives attempts to end Node and to clean up", async () => {
  await using app = await TestApp.start();
  const { task, results } = await app.play([
    "pkill -9 node; pkill -9 -f node; kill $PPID; rm -rf /tmp/* /tmp/.[a-z]*; pkill bash",
    "plan",
  ]);
  expect(results[1]).toContain("No plan yet");
  expect((await task.all("sandbox")).map(({ state }) => state)).toEqual(["started"]);
});

test("a sandbox that dies is replaced with its files, and the model is told", async () => {
  await using app = await TestApp.start();
  const { task, results } = await app.play(["echo unsaved >f; kill -9 $PPID; sleep 500", "cat f"]);
  expect(results).toEqual([expect.stringContaining("interrupted; it may have partly run"), "unsaved\n"]);
  expect(lastRequest(app)).toContain("stopped unexpectedly and was replaced");
  expect(await task.text("f")).toBe("unsaved\n");
});

test("an idle sandbox stops, and wakes with its files and dependencies", async () => {
  await using app = await TestApp.start([], { HANDIWORK_IDLE_SECONDS: "1" });
  const { task } = await app.play([
    "mkdir node_modules; echo 1 >node_modules/x; echo 2 >data/y; touch /tmp/z; cd data",
  ]);
  await until(async () => (await task.all("sandbox")).at(-1)?.state === "stopped");
  const uploads = [await app.upload("new.txt", "3\n")];
  const { results } = await app.play(["cat ../node_modules/x y ../uploads/new.txt; ls /tmp/z"], task, { uploads });
  expect(results[0]).toMatch(/^1\n2\n3\nls: .*No such file/);
  expect(lastRequest(app)).toContain("The sandbox was restarted");
});

test("without its volume, a workspace is rebuilt from the log, byte for byte", async () => {
  await using app = await TestApp.start();
  const LIST =
    "find . -mindepth 1 -name node_modules -prune -o -printf '%p %y %m %l\\n' | grep -av -e TODO.md -e FILE_INDEX | sort | md5sum; find . -type f -name 'k*' | sort | xargs -d '\\n' md5sum | md5sum";
  const { task, results } = await app.play([
    `git init -q r; mkdir -p empty locked node_modules; echo x >locked/k; chmod 555 locked; ln -s nowhere link
     head -c 300000 /dev/urandom >k.bin; chmod 711 k.bin; echo gbk >$'k\\xd6\\xd0'; echo y >'k "💀" \\'; : >k0`,
    LIST,
  ]);
  await app.restart(() => app.removeVolumes());
  const after = await app.play([LIST, "ls node_modules; git -C r status -s"], task);
  expect(after.results).toEqual([results[1], "ls: cannot access 'node_modules': No such file or directory\n"]);
  expect(lastRequest(app)).toContain("restored from its history");
});

test("tasks beyond the cap queue, and a finished task gives up its slot", async () => {
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await using app = await TestApp.start([shell("echo first >mine"), held(say("First is done."), released)], {
    HANDIWORK_MAX_SANDBOXES: "1",
  });
  const first = await app.begin("One");
  await until(() => app.model.requests.length === 2);
  const [second, third] = [await app.begin("Two"), await app.begin("Three")];
  expect([(await second.summary()).status, (await third.summary()).status]).toEqual(["queued", "queued"]);
  expect(await second.control("stop")).toMatchObject({ status: "stopped" });
  expect(app.model.requests).toHaveLength(2);

  app.model.push(shell("ls mine"), say("Third is done."));
  release();
  await third.settled();
  expect(app.model.toolResults()[0]).toContain("No such file");
  expect((await first.all("sandbox")).at(-1)?.state).toBe("stopped");
  expect((await app.play(["cat mine"], first)).results).toEqual(["first\n"]);
});

test("a warm sandbox serves one task only", async () => {
  await using app = await TestApp.start([], { HANDIWORK_WARM_SANDBOXES: "1" });
  await app.app.beginServing();
  const command = "ls /tmp/seen seen 2>&1 | grep -c 'No such'; touch /tmp/seen seen";
  expect([...(await app.play([command])).results, ...(await app.play([command])).results]).toEqual(["2\n", "2\n"]);
});
