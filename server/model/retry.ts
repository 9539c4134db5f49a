import { setTimeout as sleep } from "node:timers/promises";
import type { Reply } from "@/protocol/model";
import { type Model, ModelError, type ModelRequest, type StreamOptions } from "./types";

/** The waits add up to about a minute, which outlasts a per-minute limit. */
const RETRIES = 6;
const FIRST_WAIT_MS = 1000;
/** Rather than look busy for longer than this, the task pauses and says why. */
const LONGEST_WAIT_MS = 2 * 60_000;

export interface Retry {
  /** Counts retries from 1, up to `of`. */
  attempt: number;
  of: number;
  waitMs: number;
  reason: string;
}

export interface RetryOptions extends StreamOptions {
  /** Before each wait. The deltas so far belong to the failed attempt. */
  onRetry(retry: Retry): Promise<void>;
  /** Before each request, the first too. */
  onAttempt(): void;
}

/** Rejects with the last ModelError, or with the signal's reason as soon as it is aborted. */
export async function replyWithRetries(model: Model, request: ModelRequest, options: RetryOptions): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    options.signal.throwIfAborted();
    options.onAttempt();
    try {
      return await model.reply(request, options);
    } catch (error) {
      if (!(error instanceof ModelError) || !error.retry || attempt > RETRIES) throw error;
      // The jitter keeps agents that failed together from coming back together.
      const waitMs = error.retry.afterMs ?? Math.round(FIRST_WAIT_MS * 2 ** (attempt - 1) * (1 + Math.random() / 4));
      if (waitMs > LONGEST_WAIT_MS) {
        const message = `${error.message} (It asks for a wait of ${Math.round(waitMs / 60_000)} minutes.)`;
        throw new ModelError(error.fault, message, error.retry);
      }
      await options.onRetry({ attempt, of: RETRIES, waitMs, reason: error.message });
      await sleep(waitMs, undefined, { signal: options.signal }).catch(() => options.signal.throwIfAborted());
    }
  }
}
