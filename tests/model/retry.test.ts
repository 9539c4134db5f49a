import { expect, test } from "vitest";
import type { Reply } from "@/protocol/model";
import { type Retry, replyWithRetries } from "@/server/model/retry";
import { httpError, say, type Turn } from "@/tests/support/scripted-model";
import { type Connected, connected, failureOf, requestOf } from "./support";

const busy = (waitMs?: number, message = "Busy"): Turn =>
  httpError(429, { error: { message } }, waitMs === undefined ? {} : { "retry-after-ms": String(waitMs) });

function run(host: Connected, afterRetry: (retry: Retry, stop: AbortController) => void = () => {}) {
  const stop = new AbortController();
  const log: (Retry | "attempt")[] = [];
  const reply: Promise<Reply> = replyWithRetries(host.model, requestOf(), {
    signal: stop.signal,
    onDelta() {},
    onAttempt: () => log.push("attempt"),
    async onRetry(retry) {
      log.push(retry);
      afterRetry(retry, stop);
    },
  });
  return { reply, log };
}

test("a retry is announced, waits as long as the host asks and sends the same request", async () => {
  await using host = await connected([busy(120), say("Hi")]);
  const { reply, log } = run(host);
  expect((await reply).text).toBe("Hi");
  expect(log).toEqual([
    "attempt",
    { attempt: 1, of: 6, waitMs: 120, reason: expect.stringContaining("Busy") },
    "attempt",
  ]);
  expect(Number(host.timings[1]?.receivedAt) - Number(host.timings[0]?.endedAt)).toBeGreaterThan(100);
  expect(host.requests[1]).toEqual(host.requests[0]);
});

test.each([
  [1, 1000],
  [2, 2000],
  [6, 32_000],
])("retry %i waits about %i ms, and an abort ends the wait", async (attempt, base) => {
  await using host = await connected((_request, index) => busy(index + 1 < attempt ? 0 : undefined));
  let waitMs = 0;
  const started = performance.now();
  const { reply } = run(host, (retry, stop) => {
    waitMs = retry.waitMs;
    if (retry.attempt === attempt) setImmediate(() => stop.abort("Stopped"));
  });
  await expect(reply).rejects.toBe("Stopped");
  expect(waitMs).toBeGreaterThanOrEqual(base);
  expect(waitMs).toBeLessThanOrEqual(base * 1.25);
  expect(performance.now() - started).toBeLessThan(20_000);
  expect(host.requests).toHaveLength(attempt);
});

test("after six retries the last error is thrown", async () => {
  await using host = await connected((_request, index) => busy(0, `Busy ${index}`));
  expect((await failureOf(run(host).reply)).message).toMatch(/Busy 6$/);
});

test.each([
  ["a very long wait", busy(3_600_000), "a wait of 60 minutes"],
  ["a wrong key", httpError(401, {}), "rejected the API key"],
])("%s ends the retries", async (_name, turn, words) => {
  await using host = await connected([turn]);
  const { reply, log } = run(host);
  expect((await failureOf(reply)).message).toContain(words);
  expect(log).toEqual(["attempt"]);
});
