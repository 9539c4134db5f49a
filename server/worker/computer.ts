import pLimit from "p-limit";
import type { Logger } from "pino";
import { refuse } from "@/protocol/refusals";
import type { Edit } from "@/protocol/worker";
import type { Pool, Slot } from "@/server/sandbox/pool";
import { type Sandbox, SandboxLost, unlessLost } from "@/server/sandbox/sandbox";
import type { Store } from "@/server/store/store";
import { answerCall } from "./calls";
import type { TaskLog } from "./log";
import { storeEdit, type Volume, Workspace } from "./workspace";

/** Jobs and a terminal's output keep an unattended sandbox up, but no longer than this. */
export const LONGEST_REST_MS = 60 * 60_000;
/** A daemon that cannot end its processes this fast loses its whole sandbox instead. */
const CLEAR_TIMEOUT_MS = 500;

export interface ComputerOptions {
  store: Store;
  pool: Pool;
  logger: Logger;
  idleMs: number;
}

/** Keeps the task's place in the pool until it is released. */
export interface Claim {
  admitted: Promise<void>;
  release(): void;
}

interface Admission {
  admitted: Promise<void>;
  leave: AbortController;
}

/** A task's sandbox over time: its slot in the pool, starting, resting, sleeping and being replaced. */
export class Computer {
  private slot?: Slot;
  private readonly claims = new Set<Claim>();
  private admission?: Admission;
  /** Keeps an edit from falling into a start or a stop, where neither the log nor the volume would win. */
  private readonly inTurn = pLimit(1);
  private closed = false;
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
    return !this.slot && !this.sleeping && this.claims.size === 0;
  }

  get ready(): boolean {
    return this.workspace?.sandbox.alive === true;
  }

  /** Up, and not on its way down. */
  get awake(): boolean {
    return this.ready && !this.sleeping;
  }

  get mustQueue(): boolean {
    return (!this.slot || this.sleeping !== undefined) && this.options.pool.full;
  }

  /** Takes the task's slot back from rest, or waits for one. The agent's run and the user's terminal share it. */
  claim(): Claim {
    clearTimeout(this.idleTimer);
    if (!this.sleeping) this.slot?.offer(undefined);
    this.admission ??= this.admit();
    const { admitted, leave } = this.admission;
    const claim: Claim = {
      admitted,
      release: () => {
        if (!this.claims.delete(claim) || this.claims.size > 0) return;
        this.admission = undefined;
        leave.abort();
        void admitted.then(() => this.rest(), this.onAsleep);
      },
    };
    this.claims.add(claim);
    return claim;
  }

  private admit(): Admission {
    const leave = new AbortController();
    const enter = async (): Promise<void> => {
      if (this.sleeping) await this.sleeping;
      this.slot ??= await this.options.pool.admit(leave.signal);
    };
    return { admitted: enter(), leave };
  }

  /** Needs no sandbox, but goes through one that is up. */
  async edit(edit: Edit): Promise<void> {
    // After a crash the volume may hold a newer version, which has to be in the log before it can be compared.
    const claim = this.log.state.volumeAhead && !this.ready && !this.mustQueue ? this.claim() : undefined;
    try {
      await claim?.admitted.then(() => this.open()).catch(() => {});
      await this.inTurn(() => (this.ready ? this.workspace?.edit(edit) : storeEdit(this.log, edit)));
    } catch (error) {
      unlessLost(error);
      refuse(503, "sandboxLost");
    } finally {
      claim?.release();
    }
  }

  /** The workspace, up to date with the log, in a sandbox that is started or replaced if need be. */
  async open(): Promise<Workspace> {
    if (this.closed) throw new SandboxLost();
    if (this.workspace && !this.ready) this.opening = this.workspace = undefined;
    this.opening ??= this.inTurn(() => this.start()).catch((error) => {
      this.opening = undefined;
      throw error;
    });
    const workspace = await this.opening;
    await workspace.bringIn();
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
  async clear({ spareTerminal = true } = {}): Promise<void> {
    const sandbox = this.workspace?.sandbox;
    if (!sandbox?.alive) return;
    const timer = setTimeout(() => void sandbox.stop(), CLEAR_TIMEOUT_MS);
    await sandbox.clear(spareTerminal).catch(unlessLost);
    clearTimeout(timer);
  }

  /** Saves what ended processes left, and records the fact. */
  async record(state: "cleared" | "stopped"): Promise<void> {
    if (this.ready) await this.workspace?.commit(() => [{ type: "sandbox", state }]).catch(unlessLost);
    await this.noteLoss();
  }

  /** The task needs nothing now. The sandbox stays up for a quick follow-up, unless another task needs the slot. */
  private rest(since = Date.now()): void {
    if (!this.slot || this.sleeping || this.claims.size > 0) return;
    if (this.closed) return void this.sleep();
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => {
      const busy = this.ready && this.log.state.jobs.size > 0 && Date.now() - since < LONGEST_REST_MS;
      if (busy) this.rest(since);
      else void this.sleep();
    }, this.options.idleMs);
    this.slot.offer(() => void this.sleep());
  }

  close(): Promise<void> {
    this.closed = true;
    return this.sleep();
  }

  private sleep(): Promise<void> {
    clearTimeout(this.idleTimer);
    this.sleeping ??= this.inTurn(() => this.shutDown()).finally(() => {
      this.slot?.release();
      this.slot = this.opening = this.workspace = this.sleeping = undefined;
      this.onAsleep();
    });
    return this.sleeping;
  }

  private async shutDown(): Promise<void> {
    try {
      if (!this.workspace) return;
      await this.clear({ spareTerminal: false });
      await this.record("stopped");
    } catch (error) {
      // The volume still has the files, and the next start commits them.
      this.options.logger.error({ err: error, task: this.log.task }, "could not save a sandbox before it stopped");
    } finally {
      await this.latest?.stop();
    }
  }
}
