import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { EventPage, FileList, TaskSummary, Upload } from "@/protocol/api";
import type { EventOf, TaskEvent, TaskStatus } from "@/protocol/events";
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
} from "./scripted-model";

export async function until<Value>(
  find: () => Value | Promise<Value>,
  timeoutMs = 40_000,
): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(15)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Timed out waiting for: ${find}`);
}

export const ofType = <Type extends TaskEvent["type"]>(events: TaskEvent[], type: Type): EventOf<Type>[] =>
  events.filter((event): event is EventOf<Type> => event.type === type);

export const modelEnvironment = (model: ScriptedModel): Environment => ({
  OPENAI_BASE_URL: model.url,
  OPENAI_API_KEY: "key-from-the-environment",
  HANDIWORK_MODEL: "scripted",
});

/** One task, through the HTTP API. */
export class TaskHandle {
  constructor(
    private readonly client: () => Client,
    readonly id: string,
  ) {}

  summary(): Promise<TaskSummary> {
    return this.client().get(`/tasks/${this.id}`, TaskSummary);
  }

  async events(): Promise<TaskEvent[]> {
    const events: TaskEvent[] = [];
    for (let more = true; more; ) {
      const page = await this.client().get(`/tasks/${this.id}/events?after=${events.length}`, EventPage);
      events.push(...page.events);
      more = page.more;
    }
    return events;
  }

  async all<Type extends TaskEvent["type"]>(type: Type): Promise<EventOf<Type>[]> {
    return ofType(await this.events(), type);
  }

  /** Waits for the task to come to rest, and throws with the cause if that is not as expected. */
  async settled(expected: TaskStatus = "done"): Promise<this> {
    await until(async () => !["queued", "running"].includes((await this.summary()).status));
    const last = (await this.all("status")).at(-1);
    if (last?.status !== expected) throw new Error(`The task is ${last?.status}: ${last?.cause?.message}`);
    return this;
  }

  send(text: string, more: object = {}): Promise<TaskSummary> {
    return this.client().post(`/tasks/${this.id}/messages`, { text, ...more }, TaskSummary);
  }

  control(action: "pause" | "resume" | "stop", model?: string): Promise<TaskSummary> {
    return this.client().post(`/tasks/${this.id}/control`, { action, model }, TaskSummary);
  }

  async files(at?: number): Promise<Map<string, FileList["files"][number]["entry"]>> {
    const { files } = await this.client().get(
      `/tasks/${this.id}/files${at === undefined ? "" : `?at=${at}`}`,
      FileList,
    );
    return new Map(files.map(({ path, entry }) => [path, entry]));
  }

  async bytes(path: string, at?: number): Promise<Buffer> {
    const entry = (await this.files(at)).get(path);
    if (entry?.kind !== "file") throw new Error(`${path} is not a file`);
    return Buffer.from(await (await this.client().fetch("GET", `/tasks/${this.id}/blobs/${entry.blob}`)).arrayBuffer());
  }

  async text(path: string, at?: number): Promise<string> {
    return (await this.bytes(path, at)).toString();
  }

  /** Resolves once a running command has printed `text`. */
  printed(text: string): Promise<void> {
    const socket = this.client().socket();
    let heard = "";
    return new Promise<void>((resolve) => {
      socket.on("live", (_task, updates) => {
        for (const update of updates) {
          if (update.kind === "output") heard += update.text;
          if (update.kind === "reset") heard += Object.values(update.live.output).join("");
        }
        if (heard.includes(text)) resolve();
      });
      socket.emit("subscribe", { task: this.id, after: 0 }, () => {});
    }).finally(() => socket.close());
  }
}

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
