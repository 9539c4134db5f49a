import pLimit, { type LimitFunction } from "p-limit";
import type { WorkerApi } from "@/protocol/worker";
import { Runner, type RunnerOptions } from "./runner";

interface Loaded {
  inTurn: LimitFunction;
  /** Calls under way or waiting for their turn. */
  users: number;
  runner?: Runner;
}

/** Runs tasks. One is in memory only while it works or its sandbox is up. */
export class Worker implements WorkerApi {
  private readonly loaded = new Map<string, Loaded>();
  private closing = false;

  constructor(private readonly options: RunnerOptions) {}

  get working(): boolean {
    return [...this.loaded.values()].some(({ users, runner }) => users > 0 || runner?.working);
  }

  async wake(task: string): Promise<void> {
    const loaded = this.loaded.get(task) ?? { inTurn: pLimit(1), users: 0 };
    this.loaded.set(task, loaded);
    const unloadIfQuiet = (): void => {
      if (loaded.users > 0 || loaded.runner?.unloadable === false || this.loaded.get(task) !== loaded) return;
      this.loaded.delete(task);
      this.options.store.feed.forget(task);
    };
    loaded.users++;
    try {
      await loaded.inTurn(async () => {
        // What is in the inbox keeps until the next start.
        if (this.closing) return;
        loaded.runner ??= await Runner.load(task, this.options, unloadIfQuiet);
        await loaded.runner.readInbox();
      });
    } finally {
      loaded.users--;
      unloadIfQuiet();
    }
  }

  /** Goes on with every task that the last server left unfinished. */
  async recover(): Promise<void> {
    const { store, logger } = this.options;
    for (const task of await store.tasks.unfinished()) {
      await this.wake(task).catch((error) => logger.error({ err: error, task }, "could not resume a task"));
    }
  }

  /** Interrupts running tasks, which stay "running" and go on at the next start, and stops their sandboxes. */
  async close(): Promise<void> {
    this.closing = true;
    await Promise.all([...this.loaded.values()].map((loaded) => loaded.inTurn(() => loaded.runner?.shutDown())));
  }
}
