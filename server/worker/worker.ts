import pLimit, { type LimitFunction } from "p-limit";
import { refuse } from "@/protocol/refusals";
import type { TerminalSize } from "@/protocol/socket";
import type { Edit, TerminalSession, TerminalViewer, WorkerApi } from "@/protocol/worker";
import { purge } from "@/server/store/purge";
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

  /** Keeps the task loaded while `work` runs. */
  private async using<Value>(
    task: string,
    work: (loaded: Loaded, load: () => Promise<Runner>) => Promise<Value>,
  ): Promise<Value> {
    const loaded = this.loaded.get(task) ?? { inTurn: pLimit(1), users: 0 };
    this.loaded.set(task, loaded);
    const unloadIfQuiet = (): void => {
      if (loaded.users > 0 || loaded.runner?.unloadable === false || this.loaded.get(task) !== loaded) return;
      this.loaded.delete(task);
      loaded.runner?.unload();
    };
    const load = async (): Promise<Runner> => {
      if (this.closing) refuse(503, "stopping");
      loaded.runner ??= await Runner.load(task, this.options, unloadIfQuiet);
      return loaded.runner;
    };
    loaded.users++;
    try {
      return await work(loaded, load);
    } finally {
      loaded.users--;
      unloadIfQuiet();
    }
  }

  wake(task: string): Promise<void> {
    return this.using(task, ({ inTurn }, load) =>
      // What is in the inbox keeps until the next start.
      inTurn(async () => (this.closing ? undefined : (await load()).readInbox())),
    );
  }

  /** Outside the task's turn, so that a slow edit does not hold up Stop. */
  edit(task: string, edit: Edit): Promise<number> {
    return this.using(task, async ({ inTurn }, load) => (await inTurn(load)).edit(edit));
  }

  openTerminal(task: string, size: TerminalSize, viewer: TerminalViewer): Promise<TerminalSession> {
    return this.using(task, ({ inTurn }, load) => inTurn(async () => (await load()).terminal.attach(size, viewer)));
  }

  async remove(task: string): Promise<void> {
    const { store, pool, logger } = this.options;
    await store.tasks.update(task, { hidden: true });
    await store.shares.revoke(task);
    await this.using(task, (loaded) =>
      loaded.inTurn(async () => {
        await loaded.runner?.shutDown();
        loaded.runner?.unload();
        loaded.runner = undefined;
        const volume = await store.tasks.volumeOf(task);
        // With no driver now, the sweep removes the volume once there is one.
        if (volume)
          await pool.removeVolume(volume).catch((error) => logger.warn({ err: error, task }, "a volume is left"));
        await purge(store, task);
      }),
    );
  }

  /** Goes on with every task and every deletion that the last server left unfinished. */
  async recover(): Promise<void> {
    const { store, logger } = this.options;
    const abandoned = await store.tasks.hidden();
    for (const task of await store.tasks.unfinished()) {
      await this.wake(task).catch((error) => logger.error({ err: error, task }, "could not resume a task"));
    }
    for (const { id: task } of abandoned) {
      await this.remove(task).catch((error) => logger.error({ err: error, task }, "could not delete a task"));
    }
  }

  /** Interrupts running tasks, which stay "running" and go on at the next start, and stops their sandboxes. */
  async close(): Promise<void> {
    this.closing = true;
    await Promise.all([...this.loaded.values()].map((loaded) => loaded.inTurn(() => loaded.runner?.shutDown())));
  }
}
