import { rmSync } from "node:fs";
import { TaskSummary, Upload } from "@/protocol/api";
import { type App, startApp } from "@/server/cli/app";
import { Client } from "@/server/cli/client";
import { chooseDriver } from "@/server/cli/driver";
import { readSettings } from "@/server/cli/settings";
import { type Environment, scratchFolder, testEnvironment } from "./cli";
import {
  type ModelOptions,
  type Script,
  type ScriptedModel,
  say,
  shell,
  startModel,
  type Turn,
  textOf,
} from "./scripted-model";

import { TaskHandle } from "./task";

export * from "./task";

export const modelEnvironment = (model: ScriptedModel): Environment => ({
  OPENAI_BASE_URL: model.url,
  OPENAI_API_KEY: "key-from-the-environment",
  HANDIWORK_MODEL: "scripted",
});

/** A whole server in this process, with real sandboxes and a scripted model. */
export class TestApp implements AsyncDisposable {
  private constructor(
    readonly model: ScriptedModel,
    readonly dataDir: string,
    private readonly environment: Environment,
    public app: App,
  ) {}

  static async start(script: Script = [], given: Environment = {}, modelOptions?: ModelOptions): Promise<TestApp> {
    const model = await startModel(script, modelOptions);
    const dataDir = scratchFolder();
    const environment = testEnvironment({
      ...modelEnvironment(model),
      HANDIWORK_DATA_DIR: dataDir,
      HANDIWORK_WARM_SANDBOXES: "0",
      ...given,
    });
    return new TestApp(model, dataDir, environment, await startApp(readSettings(environment), { pages: false }));
  }

  get client(): Client {
    return new Client(this.app.address.url, this.app.address.token);
  }

  async upload(name: string, content: string | Uint8Array<ArrayBuffer>): Promise<string> {
    return (await this.client.post(`/uploads?name=${encodeURIComponent(name)}`, new Blob([content]), Upload)).id;
  }

  async begin(text: string, more: object = {}, path = "/tasks"): Promise<TaskHandle> {
    return new TaskHandle(() => this.client, (await this.client.post(path, { text, ...more }, TaskSummary)).id);
  }

  /** Plays the turns (a string is a shell command) as a new task or a follow-up, and gives what the model was told of each call. */
  async play(
    turns: (Turn | string)[],
    earlier?: TaskHandle,
    message: object = {},
  ): Promise<{ task: TaskHandle; results: string[] }> {
    const before = earlier ? (await earlier.all("action_finished")).length : 0;
    this.model.push(...turns.map((turn) => (typeof turn === "string" ? shell(turn) : turn)), say("Done."));
    await earlier?.send("Go on", message);
    const task = await (earlier ?? (await this.begin("Do it", message))).settled();
    return { task, results: this.model.toolResults().slice(before) };
  }

  /** All that the model was told by the user and the system in its last request. */
  told(): string {
    return (this.model.requests.at(-1)?.messages ?? [])
      .filter(({ role }) => role === "user")
      .map(textOf)
      .join("\n");
  }

  async restart(whileDown?: () => Promise<void>): Promise<void> {
    await this.app.close();
    await whileDown?.();
    this.app = await startApp(readSettings(this.environment), { pages: false });
    await this.app.beginServing();
  }

  /** While the server is down. */
  async removeVolumes(): Promise<void> {
    const driver = await chooseDriver(readSettings(testEnvironment({ HANDIWORK_DATA_DIR: this.dataDir })));
    await driver.sweep(new Set());
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.app.close();
    await this.model.close();
    await this.removeVolumes();
    rmSync(this.dataDir, { recursive: true, force: true });
  }
}
