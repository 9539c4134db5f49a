import { type Cause, type EventBody, LOG_FORMAT, type TaskStatus } from "@/protocol/events";
import { messageOf } from "@/protocol/format";
import { refuse } from "@/protocol/refusals";
import type { Edit } from "@/protocol/worker";
import { type Model, runAgent } from "@/server/agent/loop";
import { SandboxUnavailable } from "@/server/sandbox/driver";
import { SandboxLost } from "@/server/sandbox/sandbox";
import type { InboxItem } from "@/server/store/inbox";
import type { Task } from "@/server/store/tasks";
import { abortable } from "./abortable";
import { Actions, closeOpenCalls } from "./actions";
import { Computer, type ComputerOptions } from "./computer";
import { passGate } from "./gate";
import { LEAD_ROLE } from "./lead";
import { TaskLog } from "./log";
import { Mailbox } from "./mailbox";
import { Terminal } from "./terminal";

export interface RunnerOptions extends ComputerOptions {
  /** `messages` is how many the user has sent in the task. */
  modelFor(task: Task, messages: number): Promise<Model>;
}

type Halt = "pause" | "stop" | "shutdown";

interface Run {
  controller: AbortController;
  /** False once the run is on its way out, and will read no more messages. */
  listening: boolean;
  ended: Promise<void>;
}

const status = (value: TaskStatus, cause?: Cause): EventBody => ({ type: "status", status: value, cause });
const PAUSED_BY_USER = status("paused", { kind: "user", message: "Paused at your request." });

/** Owns one loaded task. Its caller lets only one of `readInbox` and `shutDown` run at a time. */
export class Runner {
  readonly terminal: Terminal;
  private readonly computer: Computer;
  private readonly mailbox: Mailbox;
  private readonly actions: Actions;
  private run?: Run;

  private constructor(
    private readonly task: Task,
    private readonly log: TaskLog,
    private readonly options: RunnerOptions,
    private readonly onQuiet: () => void,
  ) {
    this.computer = new Computer(log, { name: task.volume, seq: task.volumeSeq }, options, onQuiet);
    this.terminal = new Terminal(this.computer, options);
    this.mailbox = new Mailbox(log, options.store.inbox);
    const isAwaited = (): boolean => this.mailbox.hasMail || this.run?.listening === false;
    this.actions = new Actions(log, this.computer, isAwaited);
  }

  static async load(id: string, options: RunnerOptions, onQuiet: () => void): Promise<Runner> {
    const { store } = options;
    const task = (await store.tasks.find(id)) ?? refuse(404, "noTask");
    const log = await TaskLog.open(id, store);
    // A crash can come between an event and the row that mirrors it.
    if (task.status !== log.state.status) await store.tasks.update(id, { status: log.state.status });
    return new Runner(task, log, options, onQuiet);
  }

  get working(): boolean {
    return this.run !== undefined;
  }

  get unloadable(): boolean {
    return !this.run && this.computer.asleep;
  }

  private get underWay(): boolean {
    return this.log.state.status === "queued" || this.log.state.status === "running";
  }

  async readInbox(): Promise<void> {
    const { inbox } = this.options.store;
    for (const item of await inbox.waiting(this.task.id)) {
      await this.obey(item);
      if (item.kind !== "message") await inbox.markDelivered(this.task.id, [item.id]);
    }
    // Resuming after a restart is the normal start.
    if (!this.run && this.underWay) await this.start();
  }

  private async obey(item: InboxItem): Promise<void> {
    if (item.kind === "pause" || item.kind === "stop") return this.halt(item.kind);
    if (item.kind === "rename") return this.log.append([{ type: "titled", title: item.title }]);
    if (item.kind === "fork") {
      const forked: EventBody = { type: "forked", from: item.from, title: item.title };
      return this.log.append((state) =>
        state.seq === item.at ? [forked, ...closeOpenCalls(state, "the task was forked here")] : [],
      );
    }
    if (item.kind === "message" && !(await this.mailbox.accept(item))) return;
    if (this.run?.listening) {
      this.mailbox.showQueue();
      if (this.mailbox.hasMail) this.actions.hurry();
      return;
    }
    await this.run?.ended;
    if (item.kind === "message" || !["done", "waiting"].includes(this.log.state.status)) await this.start();
  }

  async edit(edit: Edit): Promise<number> {
    await this.computer.edit(edit);
    return this.log.state.seq;
  }

  unload(): void {
    this.log.close();
  }

  async shutDown(): Promise<void> {
    this.terminal.close();
    await this.halt("shutdown");
    await this.computer.close();
  }

  private async halt(why: Halt): Promise<void> {
    const { run, log, actions } = this;
    if (run) run.listening = false;
    run?.controller.abort(why);
    if (why === "pause") actions.hurry();
    else await actions.kill();
    await run?.ended;
    if (why === "shutdown") return;
    if (why === "stop") await this.computer.record("cleared");
    // Messages that were waiting join the log, so that they are neither lost nor restart the task.
    if (why === "pause" && this.underWay) await this.mailbox.deliver([], [PAUSED_BY_USER]);
    if (why === "stop" && (this.underWay || ["paused", "waiting"].includes(log.state.status))) {
      await this.mailbox.deliver(closeOpenCalls(log.state, "the user stopped the task"), [status("stopped")]);
    }
  }

  private async start(): Promise<void> {
    const { log, task, mailbox, computer } = this;
    const { state } = log;
    await computer.noteLoss();
    const before: EventBody[] = [];
    if (state.seq === 0)
      before.push({ type: "created", format: LOG_FORMAT, title: task.title, example: task.example ?? undefined });
    if (state.lead.open.some(({ action }) => action !== undefined))
      before.push(...closeOpenCalls(state, "the server restarted"));
    else if (mailbox.hasMail) before.push(...closeOpenCalls(state, "the user sent a message first"));
    const controller = new AbortController();
    const queues = computer.mustQueue;
    const claim = computer.claim();
    const opened = mailbox.deliver(before, [status(queues ? "queued" : "running")]);
    const run: Run = {
      controller,
      listening: true,
      ended: this.work(Promise.all([opened, abortable(claim.admitted, controller.signal)]), controller.signal)
        .then((end) => {
          run.listening = false;
          return end && this.settle(end);
        })
        .catch((error) => this.options.logger.error({ err: error, task: task.id }, "could not record how a task ended"))
        .finally(() => {
          this.run = undefined;
          claim.release();
          this.onQuiet();
        }),
    };
    this.run = run;
    await opened;
  }

  private async settle(end: EventBody & { type: "status" }): Promise<void> {
    // A message that came as the agent finished starts the next run, from the inbox.
    if (end.status === "done" || end.status === "waiting") await this.log.append([end]);
    else
      await this.mailbox.deliver(end.status === "failed" ? closeOpenCalls(this.log.state, "the task failed") : [], [
        end,
      ]);
  }

  /** Resolves with the status that the run ends in, or with nothing if it was halted. */
  private async work(
    admitted: Promise<unknown>,
    signal: AbortSignal,
  ): Promise<(EventBody & { type: "status" }) | undefined> {
    try {
      await admitted;
      if (this.log.state.status !== "running") await this.log.append([status("running")]);
      // The sandbox starts while the model's first reply streams. If it cannot, the first action finds out why.
      this.computer.open().catch(() => {});
      const cause = await this.runLead(signal);
      return { type: "status", status: cause ? "paused" : this.log.state.asked ? "waiting" : "done", cause };
    } catch (error) {
      if (signal.aborted && error === signal.reason) return undefined;
      if (error instanceof SandboxUnavailable || error instanceof SandboxLost) {
        return { type: "status", status: "paused", cause: { kind: "no_sandbox", message: error.message } };
      }
      this.options.logger.error({ err: error, task: this.task.id }, "a task failed");
      return {
        type: "status",
        status: "failed",
        cause: { kind: "internal", message: `Handiwork hit an error: ${messageOf(error)}` },
      };
    }
  }

  private runLead(signal: AbortSignal): Promise<Cause | undefined> {
    const { log, mailbox, options } = this;
    let model: Promise<Model> | undefined;
    const findModel = async (): Promise<Model> =>
      options.modelFor((await options.store.tasks.find(this.task.id)) ?? this.task, log.state.messageIds.size);
    const receive = async (): Promise<void> => {
      if (!mailbox.hasMail) return;
      await mailbox.deliver();
      // A message can name another model.
      model = undefined;
    };
    /** Unless the user has just spoken. */
    const leave = async (): Promise<boolean> => {
      if (mailbox.hasMail) return receive().then(() => false);
      if (this.run) this.run.listening = false;
      return true;
    };
    return runAgent({
      role: LEAD_ROLE,
      context: log.state.lead,
      signal,
      model: () => (model ??= findModel()),
      emit: (event) => log.append([event]),
      show: (update) => log.show(update),
      execute: (call, model) => this.actions.execute(call, model, signal),
      receive,
      park: async () => log.state.asked && leave(),
      finish: async () => (await passGate(log)) && leave(),
    });
  }
}
