import { createWriteStream, mkdirSync, openAsBlob, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { ConnectionList, FileList, TaskSummary, Upload } from "@/protocol/api";
import type { TaskEvent, TaskStatus } from "@/protocol/events";
import { formatBytes, messageOf } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { Client } from "./client";
import { connect } from "./connect";
import { narrator, plain } from "./narrate";
import { type Settings, UsageError } from "./settings";
import { nextSignal } from "./signals";

export interface RunOptions {
  file: string[];
  example?: string;
  out?: string;
  json?: boolean;
}

export interface ForkOptions extends RunOptions {
  at?: string;
  model?: string;
}

const EXIT_CODES: Partial<Record<TaskStatus, number>> = { done: 0, failed: 1, waiting: 3, paused: 3, stopped: 3 };
const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();

/** Before any work, so that a typing mistake costs nothing. */
function checkPaths({ file, out }: RunOptions): void {
  for (const path of file) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile())
      throw new UsageError(`${path} ${stats ? "is not a file. Zip a folder to attach it." : "does not exist."}`);
    if (stats.size > LIMITS.fileBytes)
      throw new UsageError(`${path} is over the limit of ${formatBytes(LIMITS.fileBytes)}.`);
  }
  try {
    if (out) mkdirSync(out, { recursive: true });
  } catch (error) {
    throw new UsageError(`--out cannot be a folder: ${messageOf(error)}`);
  }
}

async function post(client: Client, path: string, text: string, files: string[], more?: object): Promise<TaskSummary> {
  const uploads = [];
  for (const file of files) {
    uploads.push(
      (await client.post(`/uploads?name=${encodeURIComponent(basename(file))}`, await openAsBlob(file), Upload)).id,
    );
  }
  return client.post(path, { text, uploads, timeZone, ...more }, TaskSummary);
}

/** Shows the task's events until it comes to rest, then runs `finish` while still connected. */
function follow(client: Client, task: string, json: boolean, finish: () => Promise<void>): Promise<TaskStatus> {
  const socket = client.socket();
  const show = json ? (event: TaskEvent): void => console.log(JSON.stringify(event)) : narrator();
  let after = 0;
  let status: TaskStatus = "queued";
  let history: TaskEvent[] | undefined = [];
  const rested = new Promise<TaskStatus>((resolve, reject) => {
    const take = (events: TaskEvent[]): void => {
      for (const event of events) {
        show(event);
        if (event.type === "status") status = event.status;
      }
      if (status in EXIT_CODES) resolve(status);
    };
    socket.on("events", (_task, events) => {
      after = events.at(-1)?.seq ?? after;
      if (history) history.push(...events);
      else take(events);
    });
    socket.on("connect", () => {
      socket.emit("subscribe", { task, after }, ({ error }) => {
        if (error) return reject(new Error(error));
        if (!history) return;
        // A person wants to see this run, not the earlier ones.
        const start = json
          ? 0
          : history.findLastIndex((event) => event.type === "status" && !(event.status in EXIT_CODES));
        take(history.slice(start));
        history = undefined;
      });
    });
    socket.on("removed", (id) => id === task && reject(new Error("The task was deleted.")));
    const lost = (): void =>
      reject(new Error(`Lost the connection to ${client.url}. Go on with: handiwork resume ${task}`));
    socket.on("connect_error", () => socket.active || lost());
    socket.io.on("reconnect_failed", lost);
  });
  return rested
    .then(async (end) => {
      socket.off("events");
      await finish();
      return end;
    })
    .finally(() => socket.close());
}

async function download(client: Client, task: string, out: string): Promise<void> {
  const { files } = await client.get(`/tasks/${task}/files`, FileList);
  for (const { path, entry } of files.filter((file) => file.path.startsWith("outputs/"))) {
    const target = join(out, path.slice("outputs/".length));
    // A link that an agent made could point anywhere on this machine.
    if (entry.kind === "link" || entry.kind === "omitted") {
      console.error(
        plain(`Not saved: ${path} is ${entry.kind === "link" ? "a link" : entry.reason.replace("_", " ")}.`),
      );
    }
    if (entry.kind !== "file") continue;
    mkdirSync(dirname(target), { recursive: true });
    const { body } = await client.fetch("GET", `/tasks/${task}/blobs/${entry.blob}`);
    await pipeline(body ?? [], createWriteStream(target));
    console.error(plain(`Saved ${target}`));
  }
}

async function drive(
  settings: Settings,
  options: RunOptions,
  begin: (client: Client) => Promise<TaskSummary>,
): Promise<number> {
  checkPaths(options);
  const { client, drained, close } = await connect(settings);
  try {
    const { id } = await begin(client);
    const interrupted = nextSignal();
    interrupted.then(() => client.fetch("POST", `/tasks/${id}/control`, { action: "stop" })).catch(() => {});
    console.error(`Task ${id}`);
    const status = await follow(client, id, options.json === true, async () => {
      if (options.out) await download(client, id, options.out);
    });
    if (status === "waiting") console.error(`The task needs an answer. Give it with: handiwork resume ${id} "ANSWER"`);
    else if (status !== "done")
      console.error(`The task ${status === "failed" ? "failed" : `is ${status}`}. Go on with: handiwork resume ${id}`);
    await Promise.race([drained(), interrupted]);
    return EXIT_CODES[status] ?? 1;
  } finally {
    await close();
  }
}

export function run(settings: Settings, text: string | undefined, options: RunOptions): Promise<number> {
  const { example, file } = options;
  if (example === undefined) {
    if (!text?.trim()) throw new UsageError('Say what to do: handiwork run "task", or handiwork run --example NAME');
    return drive(settings, options, (client) => post(client, "/tasks", text, file));
  }
  if (text !== undefined || file.length > 0) throw new UsageError("An example brings its own task and files.");
  console.error("The model's side is recorded; the commands really run.");
  return drive(settings, options, (client) =>
    client.post(`/examples/${encodeURIComponent(example)}`, { timeZone }, TaskSummary),
  );
}

export function resume(
  settings: Settings,
  task: string,
  text: string | undefined,
  options: RunOptions,
): Promise<number> {
  const path = `/tasks/${encodeURIComponent(task)}`;
  return drive(settings, options, (client) =>
    text === undefined && options.file.length === 0
      ? client.post(`${path}/control`, { action: "resume" }, TaskSummary)
      : post(client, `${path}/messages`, text ?? "", options.file),
  );
}

async function findModel(client: Client, name: string): Promise<string> {
  const { connections } = await client.get("/models", ConnectionList);
  const found = connections.find(({ id, label, model }) => [id, label, model].includes(name));
  if (found) return found.id;
  throw new UsageError(
    `No connected model is named ${name}. There are: ${connections.map(({ label }) => label).join(", ") || "none"}.`,
  );
}

export function fork(settings: Settings, task: string, text: string, options: ForkOptions): Promise<number> {
  if (options.at !== undefined && !/^[1-9]\d{0,8}$/.test(options.at))
    throw new UsageError("--at takes the `seq` of an event, as --json prints it.");
  return drive(settings, options, async (client) =>
    post(client, `/tasks/${encodeURIComponent(task)}/fork`, text, options.file, {
      at: options.at && Number(options.at),
      model: options.model && (await findModel(client, options.model)),
    }),
  );
}
