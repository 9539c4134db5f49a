import { randomBytes } from "node:crypto";
import type { Driver } from "./driver";
import { Sandbox } from "./sandbox";

/** Long enough that warming the next sandbox does not slow the first actions in the one just taken. */
const REFILL_DELAY_MS = 1000;

export interface PoolOptions {
  /** How many tasks may hold a sandbox at once. */
  cap: number;
  /** How many sandboxes are kept started for new tasks. */
  warm: number;
  /** Rejects with SandboxUnavailable while no driver can work. */
  driver(): Promise<Driver>;
}

/** A task's right to have a sandbox. */
export interface Slot {
  /** Offers the slot to waiting tasks: `evict` is called, once, if one needs it. Undefined withdraws the offer. */
  offer(evict: (() => void) | undefined): void;
  release(): void;
}

export class Pool {
  private readonly held = new Set<Slot>();
  /** Oldest offer first. */
  private readonly offers = new Map<Slot, () => void>();
  private readonly evicting = new Set<Slot>();
  private readonly waiting: ((slot: Slot) => void)[] = [];
  private readonly warm: Promise<Sandbox | undefined>[] = [];
  private refillTimer?: NodeJS.Timeout;
  private closed = false;

  constructor(private readonly options: PoolOptions) {}

  /** Whether `admit` would have to wait for a running task. */
  get full(): boolean {
    return this.held.size - this.offers.size - this.evicting.size + this.waiting.length >= this.options.cap;
  }

  /** First come, first served. */
  admit(signal: AbortSignal): Promise<Slot> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const leave = (): void => {
        this.waiting.splice(this.waiting.indexOf(enter), 1);
        reject(signal.reason);
      };
      const enter = (slot: Slot): void => {
        signal.removeEventListener("abort", leave);
        resolve(slot);
      };
      signal.addEventListener("abort", leave, { once: true });
      this.waiting.push(enter);
      this.balance();
    });
  }

  private balance(): void {
    while (this.waiting.length > 0 && this.held.size < this.options.cap) this.waiting.shift()?.(this.newSlot());
    for (const [slot, evict] of this.offers) {
      if (this.evicting.size >= this.waiting.length) break;
      this.offers.delete(slot);
      this.evicting.add(slot);
      evict();
    }
  }

  private newSlot(): Slot {
    const slot: Slot = {
      offer: (evict) => {
        this.offers.delete(slot);
        this.evicting.delete(slot);
        if (evict) this.offers.set(slot, evict);
        this.balance();
      },
      release: () => {
        this.held.delete(slot);
        slot.offer(undefined);
      },
    };
    this.held.add(slot);
    return slot;
  }

  /** Starts a sandbox on `volume` if that still exists, and otherwise gives one with a new, empty volume. */
  async open(volume: string | null): Promise<Sandbox> {
    const driver = await this.options.driver();
    if (volume && (await driver.hasVolume(volume))) return Sandbox.start(driver, volume);
    const warm = await this.warm.shift();
    clearTimeout(this.refillTimer);
    this.refillTimer = setTimeout(() => void this.refill(), REFILL_DELAY_MS).unref();
    return warm?.alive ? warm : this.startEmpty();
  }

  private async startEmpty(): Promise<Sandbox> {
    const driver = await this.options.driver();
    const volume = randomBytes(8).toString("hex");
    return Sandbox.start(driver, volume).catch(async (error) => {
      await driver.removeVolume(volume).catch(() => {});
      throw error;
    });
  }

  /** Stops a sandbox that no task came to own, and removes its volume. */
  async discard(sandbox: Sandbox): Promise<void> {
    await sandbox.stop();
    await this.removeVolume(sandbox.volume);
  }

  async removeVolume(volume: string): Promise<void> {
    await (await this.options.driver()).removeVolume(volume);
  }

  /** A warm sandbox that fails to start is no loss: the task that needs one tries again and hears the cause. */
  async refill(): Promise<void> {
    while (!this.closed && this.warm.length < this.options.warm)
      this.warm.push(this.startEmpty().catch(() => undefined));
    await Promise.all(this.warm);
  }

  /** Proves that sandboxes start, or rejects with the reason. */
  async check(): Promise<void> {
    const sandbox = await this.open(null);
    if (this.closed || this.warm.length >= this.options.warm) await this.discard(sandbox);
    else this.warm.push(Promise.resolve(sandbox));
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.refillTimer);
    for (const sandbox of await Promise.all(this.warm.splice(0))) if (sandbox) await this.discard(sandbox);
  }
}
