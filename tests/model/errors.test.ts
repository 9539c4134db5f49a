import { afterEach, describe, expect, test, vi } from "vitest";
import type { ModelFault } from "@/protocol/model";
import { connectModel } from "@/server/model/connect";
import {
  chunks,
  delta,
  hang,
  httpError,
  reset,
  say,
  shell,
  slowly,
  startModel,
  type Turn,
} from "@/tests/support/scripted-model";
import { connected, failureOf, foreign, KEY, requestOf, settingsFor, stream, until, user } from "./support";

const error = (status: number, message: string, more = {}, headers = {}): Turn =>
  httpError(status, { error: { message, ...more } }, headers);
const gemini = (status: number, message: string, ...details: object[]): Turn =>
  httpError(status, [{ error: { code: status, message, details } }]);
const quota = (quotaId: string): Turn =>
  gemini(429, "You exceeded your current quota.", { violations: [{ quotaId }] }, { retryDelay: "7.5s" });
const ending = (reason: string): Turn => chunks(delta({ content: "Hi" }), delta({}, reason));
const page = (status: number): Turn => httpError(status, "<!DOCTYPE html><p>Hi", { "content-type": "text/html" });
const askAt = (url: string): Promise<unknown> =>
  connectModel(settingsFor(url)).reply(requestOf(), { signal: new AbortController().signal, onDelta() {} });

afterEach(() => vi.useRealTimers());

test.each<[string, Turn, ModelFault, string]>([
  ["a wrong key", error(401, "Nope"), "bad_key", "Check the key"],
  ["Gemini's wrong key", gemini(400, "API key not valid."), "bad_key", "said: API key not valid."],
  ["OpenAI's quota", error(429, "Check your plan.", { code: "insufficient_quota" }), "no_balance", "Top it up"],
  ["Kimi's balance", error(429, "Suspended due to insufficient balance"), "no_balance", "Top it up"],
  ["GLM 1113", error(429, "余额不足", { code: "1113" }), "no_balance", "余额不足"],
  ["GLM 1308", error(429, "Usage limit reached", { code: "1308" }), "no_balance", "Usage limit"],
  ["Gemini's daily quota", quota("GenerateRequestsPerDayPerProject"), "no_balance", "Today's quota"],
  ["a 402", error(402, "Use fewer max_tokens: you can afford 2000"), "no_balance", "Top it up"],
  ["Anthropic's balance", error(400, "Your credit balance is too low"), "no_balance", "Top it up"],
  ["OpenAI's unknown model", error(404, "No.", { code: "model_not_found" }), "unknown_model", '"scripted"'],
  ["Ollama's unknown model", httpError(404, { error: "model 'x' not found" }), "unknown_model", "'x' not found"],
  ["vLLM's unknown model", httpError(404, { message: "The model `x` does not exist." }), "unknown_model", "`x`"],
  ["DeepSeek's unknown model", error(400, "Model Not Exist"), "unknown_model", "Check the name"],
  ["Anthropic's unknown model", error(404, "model: x"), "unknown_model", "Check the name"],
  ["Azure's unknown deployment", error(404, "No.", { code: "DeploymentNotFound" }), "unknown_model", "Check the name"],
  ["OpenRouter's unknown model", error(400, "x is not a valid model ID"), "unknown_model", "Check the name"],
  ["a 413", httpError(413, ""), "context_full", "context window"],
  ["OpenAI's overflow code", error(400, "Too long", { code: "context_length_exceeded" }), "context_full", "Too long"],
  ["GLM 1261", error(400, "Prompt 超长", { code: "1261" }), "context_full", "context window"],
  ["GLM's overflow reason", ending("model_context_window_exceeded"), "context_full", "context window"],
  [
    "a provider's overflow behind OpenRouter",
    error(400, "Provider returned error", { metadata: { raw: "prompt is too long" } }),
    "context_full",
    "prompt is too long",
  ],
  ["a content filter", ending("content_filter"), "refused", "content filter"],
  ["a model without tools", error(400, "gemma does not support tools"), "refused", "cannot call tools"],
  ["vLLM without tools", error(400, '"auto" tool choice requires --enable-auto-tool-choice'), "refused", "--enable"],
  ["a model without vision", error(400, "unknown variant `image_url`"), "refused", "Turn vision off"],
  ["a 403", error(403, "Region not served"), "refused", "Region not served"],
  ["any other 400", httpError(400, { detail: "Odd" }), "refused", "said: Odd"],
  ["a web page", page(200), "unreachable", "a web page, not a model API. Check the base URL"],
  [
    "an error with status 200",
    httpError(200, { base_resp: { status_msg: "insufficient balance" } }),
    "no_balance",
    "Top",
  ],
])("%s is not retried", async (_name, turn, fault, words) => {
  await using host = await connected([turn]);
  const failure = await failureOf(host.ask());
  expect(failure).toMatchObject({ fault, retry: undefined, message: expect.stringContaining(words) });
  expect(host.requests).toHaveLength(1);
});

test.each([
  "Your input exceeds the context window of this model",
  "Input tokens exceed the configured limit of 272000 tokens",
  "This endpoint's maximum context length is 8192 tokens",
  "prompt is too long: 213462 tokens > 200000 maximum",
  "The input token count (1196265) exceeds the maximum number of tokens allowed",
  "Range of input length should be [1, 129024]",
  "Your request exceeded model token limit: 262144",
  "invalid params, context window exceeds limit",
  "the request exceeds the available context size",
  "the prompt is longer than the context length",
])("%j means that the context is full", async (message) => {
  await using host = await connected([error(400, message)]);
  expect(await failureOf(host.ask())).toMatchObject({ fault: "context_full", retry: undefined });
});

test.each<[string, Turn, ModelFault, number?]>([
  ["a 429", error(429, "Slow down"), "rate_limited"],
  ["Retry-After", error(429, "Slow down", {}, { "retry-after": "3" }), "rate_limited", 3000],
  ["retry-after-ms", error(429, "Slow", {}, { "retry-after": "3", "retry-after-ms": "250" }), "rate_limited", 250],
  ["a date gone by", error(503, "Busy", {}, { "retry-after": new Date(0).toUTCString() }), "unreachable", 0],
  ["a rate limit that sounds like overflow", error(429, "Quota on input token count"), "rate_limited"],
  ["Gemini's per-minute quota", quota("GenerateRequestsPerMinutePerProject"), "rate_limited", 7500],
  ["Qwen's throttle", error(429, "Allocated quota exceeded", { code: "insufficient_quota" }), "rate_limited"],
  ["a 402 with a wait", error(402, "Insufficient credits", {}, { "retry-after": "2" }), "rate_limited", 2000],
  ["a 408", error(408, "Timeout"), "unreachable"],
  ["a 409", error(409, "Conflict"), "unreachable"],
  ["a 500 with no body", httpError(500, ""), "unreachable"],
  ["a proxy's 502 page", page(502), "unreachable"],
  ["an error event", chunks(delta({ content: "Hi" }), { error: { code: 502, message: "Down" } }), "unreachable"],
  ["a rate limit in an event", chunks({ error: { code: 429, message: "Busy" } }), "rate_limited"],
  ["a rate limit on output", chunks({ error: { message: "Rate limit: 8000 output tokens" } }), "rate_limited"],
  ["an error in a choice", chunks({ choices: [{ error: { message: "Down" } }] }), "unreachable"],
  ["finish reason error", ending("error"), "unreachable"],
  ["no finish reason", chunks(delta({ content: "Hi" }), "data: [DONE]\n\n"), "unreachable"],
  ["an empty reply", say(""), "unreachable"],
  ["reasoning and no answer", stream({ reasoning: "Hm", content: "\n" }), "unreachable"],
  ["an event that is not JSON", chunks("data: {oops\n\n"), "unreachable"],
  ["an event of the wrong shape", chunks({ choices: "none" }), "unreachable"],
  ["a reset before the headers", reset(), "unreachable"],
  ["a reset halfway", reset(shell("rm -r build/tmp")), "unreachable"],
])("%s may be retried", async (_name, turn, fault, afterMs) => {
  await using host = await connected([turn]);
  const failure = await failureOf(host.ask());
  expect([failure.fault, failure.retry]).toEqual([fault, { afterMs }]);
  expect(failure.message).not.toMatch(/<p>|undefined|\[object/);
  expect(host.requests).toHaveLength(1);
});

test("a reset after the finish reason loses nothing", async () => {
  await using host = await connected([hang(chunks(delta({ content: "Hi" }, "stop")))]);
  const reply = host.ask();
  await until(() => host.deltas.length === 1);
  await host.close();
  expect((await reply).text).toBe("Hi");
});

test("a message never holds the key, or a part of it", async () => {
  await using host = await connected([error(401, `Bad: ${KEY}`), error(500, `${"x".repeat(390)}${KEY} and more`)]);
  expect((await failureOf(host.ask())).message).toContain("Bad: [key]");
  expect((await failureOf(host.ask())).message).not.toContain("sk-");
});

test("a wrong base URL is named, with the likely fix", async () => {
  await using host = await startModel([say("Hi")]);
  expect((await failureOf(askAt(host.url.replace("/v1", "")))).message).toMatch(/status 404.*usually ends in \/v1/);
  expect((await failureOf(askAt(`${host.url}/chat/completions`))).message).toContain("Leave /chat/completions off");
  expect(await failureOf(askAt(host.url.replace("http", "https")))).toMatchObject({
    message: expect.stringContaining("should start with http://"),
    retry: undefined,
  });
  expect(await askAt(`${host.url}/`)).toMatchObject({ text: "Hi" });
});

test("a host that is not running is named", async () => {
  const host = await startModel([]);
  await host.close();
  const failure = await failureOf(askAt(host.url));
  expect(failure.message).toMatch(/Could not reach 127\.0\.0\.1:\d+ \(connect ECONNREFUSED/);
  expect(failure.retry).toEqual({});
});

test("the scripted host refuses a call without its result, and a request beyond its script", async () => {
  await using host = await connected([]);
  const reply = foreign({ calls: [{ id: "a", name: "bash", arguments: "{}" }] });
  expect((await failureOf(host.ask([{ role: "assistant", reply }, user("Go")]))).message).toContain("must be followed");
  expect(await failureOf(host.ask())).toMatchObject({ message: expect.stringContaining("no more"), retry: undefined });
});

describe("a silent host", () => {
  const silences: [string, Turn, number][] = [
    ["before the headers", hang(), 0],
    ["halfway", hang(say("Hi")), 1],
  ];

  test.each(silences)("%s is dropped on abort, with the signal's reason", async (_when, turn, deltas) => {
    await using host = await connected([turn]);
    const stop = new AbortController();
    const reply = host.ask(undefined, stop.signal);
    await until(() => host.requests.length === 1 && host.deltas.length === deltas);
    stop.abort("Stopped");
    await expect(reply).rejects.toBe("Stopped");
    await expect.poll(() => host.timings[0]?.endedAt).not.toBeNaN();
  });

  test.each(silences)("%s is given up after ten minutes", async (_when, turn, deltas) => {
    await using host = await connected([turn]);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const failure = failureOf(host.ask());
    await until(() => host.requests.length === 1 && host.deltas.length === deltas);
    vi.advanceTimersByTime(10 * 60_000);
    expect(await failure).toMatchObject({ message: expect.stringContaining("nothing for 10 minutes"), retry: {} });
  });

  test("after the finish reason is not waited for", async () => {
    await using host = await connected([hang(chunks(delta({ content: "Hi" }, "stop")))]);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const reply = host.ask();
    await until(() => host.deltas.length === 1);
    vi.advanceTimersByTime(10_000);
    expect((await reply).text).toBe("Hi");
  });

  test("is not one that is merely slow", async () => {
    await using host = await connected([slowly(stream(...[..."abc"].map((content) => ({ content }))), 5)]);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const options = { signal: new AbortController().signal, onDelta: () => vi.advanceTimersByTime(3.4 * 60_000) };
    expect((await host.model.reply(requestOf(), options)).text).toBe("abc");
  });
});
