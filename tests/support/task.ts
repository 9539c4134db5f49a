import { setTimeout as sleep } from "node:timers/promises";
import { Edited, EventPage, type FileEdit, FileList, type NewFork, TaskSummary, Upload } from "@/protocol/api";
import type { EventOf, TaskEvent, TaskStatus } from "@/protocol/events";
import type { TerminalUpdate } from "@/protocol/socket";
import { blobOf } from "@/protocol/tree";
import type { Client } from "@/server/cli/client";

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

export interface OpenTerminal extends Disposable {
  /** Every update but output, by its kind or what it waits for. */
  states: string[];
  screen(): string;
  type(data: string): Promise<void>;
  resize(cols: number, rows: number): void;
  shows(text: string): Promise<unknown>;
}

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

  edit(edit: FileEdit): Promise<Edited> {
    return this.client().post(`/tasks/${this.id}/files`, edit, Edited);
  }

  /** By default on top of the version that the log has now. */
  async save(path: string, content: string | Uint8Array<ArrayBuffer>, base?: string | null): Promise<Edited> {
    const { id: upload } = await this.client().post("/uploads?name=file", new Blob([content]), Upload);
    return this.edit({
      op: "write",
      path,
      upload,
      base: base === undefined ? (blobOf((await this.files()).get(path)) ?? null) : base,
    });
  }

  async fork(fork: NewFork): Promise<TaskHandle> {
    return new TaskHandle(this.client, (await this.client().post(`/tasks/${this.id}/fork`, fork, TaskSummary)).id);
  }

  async remove(): Promise<void> {
    await this.client().fetch("DELETE", `/tasks/${this.id}`);
  }

  terminal(): OpenTerminal {
    const socket = this.client().socket();
    const states: string[] = [];
    let screen = "";
    socket.on("terminal", (_task, update: TerminalUpdate, shown) => {
      if (update.kind === "output") screen += update.data;
      else states.push(update.kind === "waiting" ? update.for : update.kind);
      if (update.kind === "open") screen = update.recent;
      shown();
    });
    socket.emit("openTerminal", this.id, { cols: 80, rows: 24 }, ({ code }) => code && states.push(code));
    return {
      states,
      screen: () => screen,
      type: (data) => until(() => states.includes("open")).then(() => void socket.emit("terminal", { data })),
      resize: (cols, rows) => void socket.emit("terminal", { cols, rows }),
      shows: (text) => until(() => screen.includes(text)),
      [Symbol.dispose]: () => void socket.close(),
    };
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
