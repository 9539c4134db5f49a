import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "@playwright/test";
import { z } from "zod";
import config from "@/playwright.config";
import { TaskSummary } from "@/protocol/api";
import { Client } from "@/server/cli/client";
import { readAddress } from "@/server/store/folder";
import { modelEnvironment, TaskHandle, until } from "@/tests/support/app";
import { type Environment, startCli } from "@/tests/support/cli";
import {
  call,
  chunks,
  delta,
  say,
  shell,
  slowly,
  startModel,
  type Turn,
  together,
} from "@/tests/support/scripted-model";
import { median } from "./baselines";

export interface BrowserMeasure {
  measure: string;
  value: number;
  unit: "ms" | "KB";
  most: number;
}

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const p95 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)] ?? Number.NaN;

const LONG_REPLY = range(130)
  .map(
    (
      n,
    ) => `## Finding ${n}\n\nSales in **region ${n}** grew by ${n}%, while \`costs\` stayed [flat](https://example.com). ${"More detail follows here. ".repeat(6)}

- One point\n- Another point\n\n| Year | Units |\n|-|-:|\n| 2025 | ${n} |\n| 2026 | ${2 * n} |\n\n\`\`\`python\nprint(${n})\n\`\`\`\n`,
  )
  .join("\n");

/** About 10,000 events: 3,300 actions under 20 steps, each of which changes a file. The last 200 have 10,000 files. */
const ACTIONS = 3300;
const MANY_FILES_FROM = 3100;
const MANY_FILES = "mkdir data/many; for n in $(seq 10000); do echo row $n >data/many/$n.txt; done";
function longTask(): Turn[] {
  const action = (n: number): Turn =>
    shell(`${n === MANY_FILES_FROM ? `${MANY_FILES}; ` : ""}echo mark-$((${n}))- | tee temp/${n % 50}.txt`);
  const replies = range(ACTIONS / 15).map((reply) =>
    together(
      say(`Now for **batch ${reply}**.`),
      ...range(15).map((n) => action(15 * reply + n + 1)),
      ...(reply % 11 === 10 ? [shell(`plan mark ${(reply + 1) / 11} completed`)] : []),
    ),
  );
  return [shell("plan set $(seq -f Step%g 20)"), ...replies, say("All of it is done.")];
}

/** Times, in the page, from an input to the end of the frame that shows `text` in the open tab. */
function timeInput(
  page: Page,
  input: string,
  value: string,
  text: string,
  within = "[role=tabpanel]:not([inert]) :is(.xterm-rows, .view-lines)",
): Promise<number> {
  return page.evaluate(
    async (given) => {
      const field = document.querySelector(given.input);
      const start = performance.now();
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(field, given.value);
      field?.dispatchEvent(new Event("input", { bubbles: true }));
      do {
        if (performance.now() - start > 20_000) throw new Error(`${given.text} never showed`);
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      } while (
        ![...document.querySelectorAll(given.within)].some(({ textContent }) =>
          textContent.replaceAll("\u00a0", " ").includes(given.text),
        )
      );
      return performance.now() - start;
    },
    { input, value, text, within },
  );
}

const Trace = z.object({
  traceEvents: z.array(
    z.object({
      name: z.string(),
      pid: z.number(),
      tid: z.number(),
      dur: z.number().optional(),
      args: z.object({ name: z.unknown().optional() }).optional(),
    }),
  ),
});

/** From Chromium's own trace of the page's main thread. */
async function longestTask(browser: Browser, page: Page, work: () => Promise<unknown>): Promise<number> {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  await page.waitForTimeout(500);
  const { traceEvents } = Trace.parse(JSON.parse(String(await browser.stopTracing())));
  const main = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) => name === "RunTask" && main.some((thread) => thread.pid === pid && thread.tid === tid),
  );
  if (tasks.length === 0) throw new Error("The trace has no task of the main thread.");
  return tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0) / 1000;
}

/** The scripts that a page's HTML names, as sent. What it loads later, such as the editor, is not among them. */
async function firstLoadKb(page: Page, url: string): Promise<number> {
  const html = (await (await page.goto(url))?.text()) ?? "";
  const scripts = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.toJSON()));
  const named = scripts.filter(({ name }) => name.endsWith(".js") && html.includes(new URL(name).pathname));
  return named.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0) / 1024;
}

/** Looks seldom, to take little from what is being measured. */
const finished = (task: TaskHandle): Promise<unknown> =>
  until(() => sleep(300).then(async () => (await task.summary()).status === "done"), 600_000);

/** Drives the built web app in Chromium, against a real server and real sandboxes. */
export async function measureBrowser(environment: Environment): Promise<BrowserMeasure[]> {
  await using model = await startModel([]);
  const server = await startCli({ ...modelEnvironment(model), ...environment });
  const client = new Client(server.url, readAddress(server.dataDir)?.token ?? "");
  const browser = await chromium.launch(config.use?.launchOptions);
  const measures: BrowserMeasure[] = [];
  const record = (measure: string, value: number, most: number, unit: "ms" | "KB" = "ms"): void =>
    void measures.push({ measure, value, unit, most });

  async function begin(...turns: Turn[]): Promise<TaskHandle> {
    model.push(...turns);
    const task = new TaskHandle(() => client, (await client.post("/tasks", { text: "Go" }, TaskSummary)).id);
    await finished(task);
    return task;
  }

  try {
    const page = await browser.newPage({ viewport: config.use?.viewport });
    const account = { name: "Owner", email: "owner@example.com", password: "a long password" };
    await page.request.post(`${server.url}/api/setup`, {
      data: { ...account, code: new URL(server.link).hash.slice(1) },
    });
    const thread = page.getByRole("region", { name: "Conversation" });
    const task = await begin(say("Ready."));
    let rounds = 0;
    async function follow(...turns: Turn[]): Promise<void> {
      const end = `End of round ${++rounds}.`;
      model.push(...turns, say(end));
      await task.send("Go on");
      await finished(task);
      await page.waitForFunction((text) => document.body.textContent.includes(text), end, { polling: 500 });
    }

    const pages = ["/", `/tasks/${task.id}`];
    const sizes = [];
    for (const path of pages) sizes.push(await firstLoadKb(page, server.url + path));
    record("first-load JavaScript", Math.max(...sizes), 250, "KB");

    await thread.waitFor();
    await follow(
      slowly(shell("echo warm"), 100),
      slowly(call("write", { path: "temp/warm.py", content: "x = 1" }), 100),
    );
    await page.waitForTimeout(2000);

    // A chip gets its count of lines when the action's end is stored, and Chromium says when that text was on screen.
    const painted = await thread.evaluateHandle((region) => {
      const times: Record<string, number> = {};
      new PerformanceObserver((list) => {
        for (const entry of list.getEntries())
          times[entry.toJSON().identifier] ??= performance.timeOrigin + entry.startTime;
      }).observe({ type: "element" });
      new MutationObserver(() => {
        for (const note of region.querySelectorAll("button > span:last-child:not([elementtiming])"))
          if (note.textContent.startsWith("+")) note.setAttribute("elementtiming", note.textContent);
      }).observe(region, { childList: true, subtree: true });
      return times;
    });
    await follow(
      ...range(100).map((n) => slowly(call("write", { path: `temp/${n}.py`, content: "x = 1\n".repeat(n + 2) }), 4)),
    );
    const times = await painted.jsonValue();
    const delays = (await task.all("action_finished")).flatMap(({ at, detail }) =>
      detail?.tool === "write" && detail.lines > 1 ? [(times[`+${detail.lines}`] ?? Infinity) - at] : [],
    );
    record("event stored to pixel, p95", p95(delays), 50);

    const flood =
      'for n in $(seq 100); do seq -f "line %g of part $n: $(printf %.0s= $(seq 24))" 2200; sleep 0.03; done';
    record("longest task, 10 MB of output", await longestTask(browser, page, () => follow(shell(flood))), 50);

    const pieces = LONG_REPLY.match(/.{1,20}/gs) ?? [];
    model.push(slowly(chunks(...pieces.map((content) => delta({ content })), delta({}, "stop")), 3));
    record(
      `longest task, a reply of ${Math.round(LONG_REPLY.length / 1000)} KB`,
      await longestTask(browser, page, () => task.send("Report").then(() => finished(task))),
      50,
    );

    const { arguments: json = "" } = call("write", { path: "temp/report.md", content: LONG_REPLY }).calls?.[0] ?? {};
    const typed = (json.match(/.{1,20}/gs) ?? []).map((piece) =>
      delta({ tool_calls: [{ index: 0, id: "long", function: { name: "write", arguments: piece } }] }),
    );
    record(
      "longest task, the same typed into a file",
      await longestTask(browser, page, () => follow(slowly(chunks(...typed, delta({}, "tool_calls")), 3))),
      50,
    );

    await page.goto(server.url);
    const long = await begin(...longTask());
    const opens = [];
    for (const _ of range(5)) {
      await page.goto(server.url);
      await page.goto(`${server.url}/tasks/${long.id}`, { waitUntil: "commit" });
      const shown = await page.waitForFunction(
        () =>
          document.querySelector("input[type=range]") &&
          document.body.textContent.includes("All of it is done.") &&
          performance.now(),
      );
      opens.push(Number(await shown.jsonValue()));
    }
    record(`opening ${(await long.events()).length} events`, median(opens), 1000);

    async function seeks(from: number): Promise<number> {
      const taken = [];
      for (const n of range(61)) {
        const position = from + ((n * 2671) % (ACTIONS - from));
        taken.push(await timeInput(page, "input[type=range]", String(position), `mark-${position}-`));
        // The first seek loads the editor.
        await page.waitForTimeout(n === 0 ? 2000 : 150);
      }
      return p95(taken.slice(1));
    }
    record("seek, p95", await seeks(1), 50);
    await page.getByRole("slider").fill(String(ACTIONS));
    await page.getByRole("tab", { name: "Files" }).click();
    await page.getByRole("treeitem", { name: "many" }).click();
    record("seek among 10,000 files, p95", await seeks(MANY_FILES_FROM + 1), 100);
    await page.keyboard.press("Control+p");
    await page.getByRole("combobox").waitFor();
    record("quick open among them", await timeInput(page, "[role=combobox]", "9876", "9876.txt", "[role=option]"), 100);
    await page.keyboard.press("Escape");
    record(
      "search in them",
      await timeInput(page, "[aria-label='Search in files']", "row 9876", "row 9876", "mark"),
      1000,
    );
    return measures;
  } finally {
    await browser.close();
    await server.stop();
  }
}
