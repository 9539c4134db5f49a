import type { Logger } from "pino";
import type { Pool, Slot } from "@/server/sandbox/pool";
import { type Sandbox, SandboxLost } from "@/server/sandbox/sandbox";
import type { Store } from "@/server/store/store";
import { answerCall } from "./calls";
import type { TaskLog } from "./log";
import { type Volume, Workspace } from "./workspace";

/** Jobs keep a resting sandbox up, but no longer than this. */
const LONGEST_REST_MS = 60 * 60_000;
/** A daemon that cannot end its processes this fast loses its whole sandbox instead. */
const CLEAR_TIMEOUT_MS = 500;

export interface ComputerOptions {
  store: Store;
  pool: Pool;
  logger: Logger;
  idleMs: number;
}

export function unlessLost(error: unknown): void {
  if (!(error instanceof SandboxLost)) throw error;
}

/** A task's sandbox over time: its slot in the pool, starting, resting, sleeping and being replaced. */
export class Computer {
  private slot?: Slot;
  private opening?: Promise<Workspace>;
  private workspace?: Workspace;
  /** The last sandbox that was started, alive or not. */
  private latest?: Sandbox;
  private sleeping?: Promise<void>;
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly log: TaskLog,
    private readonly volume: Volume,
    private readonly options: ComputerOptions,
    private readonly onAsleep: () => void,
  ) {}

  get asleep(): boolean {
    return !this.slot && !this.sleeping;
  }

  get ready(): boolean {
    return this.workspace?.sandbox.alive === true;
  }

  get mustQueue(): boolean {
    return (!this.slot || this.sleeping !== undefined) && this.options.pool.full;
  }

  /** Takes the task's slot back from rest, or waits for one. */
  async claim(signal: AbortSignal): Promise<void> {
    clearTimeout(this.idleTimer);
    await this.sleeping;
    this.slot?.offer(undefined);
    this.slot ??= await this.options.pool.admit(signal);
  }

  /** The workspace, up to date with the log, in a sandbox that is started or replaced if need be. */
  async open(): Promise<Workspace> {
    if (this.workspace && !this.ready) this.opening = this.workspace = undefined;
    this.opening ??= this.start().catch((error) => {
      this.opening = undefined;
      throw error;
    });
    const workspace = await this.opening;
    await workspace.bringUploads();
    return workspace;
  }

  private async start(): Promise<Workspace> {
    const { log, volume } = this;
    const { pool, store } = this.options;
    await this.noteLoss();
    // Two sandboxes must never share a volume.
    await this.latest?.ended;
    const sandbox = await pool.open(volume.name);
    this.latest = sandbox;
    const workspace = new Workspace(sandbox, volume, log, store);
    sandbox.onCall = (call) => answerCall(call, log, workspace);
    try {
      await workspace.load();
    } catch (error) {
      await (volume.name === sandbox.volume ? sandbox.stop() : pool.discard(sandbox));
      throw error;
    }
    this.workspace = workspace;
    return workspace;
  }

  /** Records that the sandbox which the log knows is gone, whether it died or the server did. */
  noteLoss(): Promise<void> {
    return this.log.append(({ sandboxUp }) => (sandboxUp && !this.ready ? [{ type: "sandbox", state: "lost" }] : []));
  }

  /** Ends every process that agents started. */
  async clear(): Promise<void> {
    const sandbox = this.workspace?.sandbox;
    if (!sandbox?.alive) return;
    const timer = setTimeout(() => void sandbox.stop(), CLEAR_TIMEOUT_MS);
    await sandbox.clear().catch(unlessLost);
    clearTimeout(timer);
  }

  /** Saves what ended processes left, and records the fact. */
  async record(state: "cleared" | "stopped"): Promise<void> {
    if (this.ready) await this.workspace?.commit(undefined, () => [{ type: "sandbox", state }]).catch(unlessLost);
    await this.noteLoss();
  }

  /** The task needs nothing now. The sandbox stays up for a quick follow-up, unless another task needs the slot. */
  rest(since = Date.now()): void {
    if (!this.slot || this.sleeping) return;
    this.idleTimer = setTimeout(() => {
      const busy = this.ready && this.log.state.jobs.size > 0 && Date.now() - since < LONGEST_REST_MS;
      if (busy) this.rest(since);
      else void this.sleep();
    }, this.options.idleMs);
    this.slot.offer(() => void this.sleep());
  }

  sleep(): Promise<void> {
    clearTimeout(this.idleTimer);
    this.sleeping ??= this.shutDown().finally(() => {
      this.slot?.release();
      this.slot = this.opening = this.workspace = this.sleeping = undefined;
      this.onAsleep();
    });
    return this.sleeping;
  }

  private async shutDown(): Promise<void> {
    try {
      if (!(await this.opening?.catch(() => undefined))) return;
      await this.clear();
      await this.record("stopped");
    } catch (error) {
      // The volume still has the files, and the next start commits them.
      this.options.logger.error({ err: error, task: this.log.task }, "could not save a sandbox before it stopped");
    } finally {
      await this.latest?.stop();
    }
  }
}
