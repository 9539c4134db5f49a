import { createRequire } from "node:module";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type axe from "axe-core";
import { TaskSummary } from "@/protocol/api";
import { Client } from "@/server/cli/client";
import { readAddress } from "@/server/store/folder";
import { type Served, startCli } from "@/tests/support/cli";
import { type ScriptedModel, shell, startModel, type Turn } from "@/tests/support/scripted-model";
import { TaskHandle } from "@/tests/support/task";

export const KEY = "sk-right-key";
export const OWNER = { name: "Owner", email: "owner@example.com", password: "correct horse battery" };

interface Fixtures {
  model: ScriptedModel;
  served: Served;
  /** The page, signed in and at home. */
  home: Page;
  /** Connects the scripted model. */
  connect(apiKey?: string): Promise<void>;
  /** Starts a task through the API, with the model connected, and opens it. A string is a shell command. */
  begin(text: string, ...turns: (Turn | string)[]): Promise<TaskHandle>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async model({}, use) {
    const model = await startModel([], { apiKey: KEY });
    await use(model);
    await model.close();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async served({}, use) {
    const served = await startCli();
    await use(served);
    await served.stop();
  },
  /** Every test also shows that the page throws nothing and turns to no other host, blocked or not. */
  async page({ page, served }, use) {
    const faults: string[] = [];
    const { host } = new URL(served.url);
    const check = (url: string): void => {
      if (/^(http|ws)/.test(url) && new URL(url).host !== host) faults.push(`Request to ${url}`);
      if (url.includes("transport=polling")) faults.push("The socket fell back to polling");
    };
    page.on("request", (request) => check(request.url()));
    page.on("websocket", (socket) => check(socket.url()));
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    await use(page);
    expect(faults).toEqual([]);
  },
  async home({ page, served }, use) {
    await post(page, `${served.url}/api/setup`, { ...OWNER, code: new URL(served.link).hash.slice(1) });
    await page.goto(served.url);
    await use(page);
  },
  async connect({ home, served, model }, use) {
    await use(async (apiKey = KEY) => {
      const connection = { label: "Scripted", model: "scripted", contextWindow: null, vision: false };
      await post(home, `${served.url}/api/models`, { ...connection, baseUrl: model.url, apiKey });
      await home.reload();
    });
  },
  async begin({ home, served, model, connect }, use) {
    await connect();
    const client = new Client(served.url, readAddress(served.dataDir)?.token ?? "");
    await use(async (text, ...turns) => {
      model.push(...turns.map((turn) => (typeof turn === "string" ? shell(turn) : turn)));
      const { id } = await client.post("/tasks", { text }, TaskSummary);
      await home.getByRole("link", { name: text }).click();
      return new TaskHandle(() => client, id);
    });
  },
});

async function post(page: Page, url: string, data: object): Promise<void> {
  await expect(await page.request.post(url, { data, headers: { origin: new URL(url).origin } })).toBeOK();
}

export const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole("button", { name, exact: true });
export const composer = (page: Page): Locator => page.getByRole("textbox", { name: "Message" });
export const thread = (page: Page): Locator => page.getByRole("region", { name: "Conversation" });
export const computer = (page: Page): Locator => page.getByRole("region", { name: "Computer" });
export const pane = (page: Page, name: string): Locator => page.getByRole("tabpanel", { name });
export const terminal = (page: Page): Locator => pane(page, "Activity").locator(".xterm-rows:visible");
export const editor = (page: Page, tab: string): Locator => pane(page, tab).locator(".view-lines:visible");

export const file = (page: Page, name: string): Locator =>
  page.getByRole("treeitem").filter({ has: page.getByText(name, { exact: true }) });
export const openTab = (page: Page, name: string): Promise<void> => page.getByRole("tab", { name }).click();
export const choose = (page: Page, name: string): Promise<void> => page.getByRole("menuitem", { name }).click();

export async function ask(page: Page, text: string): Promise<void> {
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

export async function expectAccessible(page: Page): Promise<void> {
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve("axe-core/axe.min.js") });
  const findings = await page.evaluate(async () => {
    // Text that is still fading in would be judged by a colour that it only passes through.
    for (const animation of document.getAnimations()) animation.cancel();
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
  });
  expect(findings).toEqual([]);
}
