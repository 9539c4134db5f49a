import { afterEach, expect, test, vi } from "vitest";
import { listModels, testModel } from "@/server/model/probe";
import { call, hang, say, startModel } from "@/tests/support/scripted-model";
import { failureOf, KEY, settingsFor, until } from "./support";

afterEach(() => vi.useRealTimers());

test("a model that makes the call passes, with the right key only", async () => {
  await using host = await startModel([], { apiKey: KEY });
  expect(await testModel(settingsFor(host.url))).toEqual({ ok: true, message: expect.stringContaining("tool call") });
  const wrong = await testModel(settingsFor(host.url, { apiKey: "sk-wrong" }));
  expect(wrong).toEqual({ ok: false, message: expect.stringContaining("rejected the API key") });
  expect(wrong.message).not.toContain("sk-wrong");
  expect((await testModel(settingsFor(host.url, { apiKey: "" }))).message).toContain("needs an API key");
  expect(host.requests).toEqual([]);
});

test.each([
  ["only chats", say("Sure!"), "did not call"],
  ["gives the wrong code", call("report_code", { code: "1" }), "not as asked"],
  ["breaks its arguments", call("report_code", "{"), "not as asked"],
])("a model that %s fails", async (_name, turn, words) => {
  await using host = await startModel([turn], { answerProbe: false });
  expect(await testModel(settingsFor(host.url))).toEqual({ ok: false, message: expect.stringContaining(words) });
});

test("the test is bounded in time", async () => {
  await using host = await startModel([hang()], { answerProbe: false });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const result = testModel(settingsFor(host.url));
  await until(() => host.requests.length === 1);
  vi.advanceTimersByTime(90_000);
  expect(await result).toEqual({ ok: false, message: expect.stringContaining("within 90 seconds") });
});

test("models are listed in order, with what the host states about them", async () => {
  const models = [
    { id: "v10", max_model_len: 32_768 },
    { id: "v9", context_length: 200_000, architecture: { input_modalities: ["text", "image"] } },
    { id: "models/gemini-3-pro", context_length: null },
    { id: "kimi", supports_image_in: false },
  ];
  await using host = await startModel([], { models });
  expect(await listModels(settingsFor(host.url))).toEqual([
    { id: "gemini-3-pro" },
    { id: "kimi", vision: false },
    { id: "v9", contextWindow: 200_000, vision: true },
    { id: "v10", contextWindow: 32_768 },
  ]);
});

test("a list that cannot be had says why", async () => {
  await using host = await startModel([], { apiKey: KEY, models: [{ name: "no id" }] });
  expect((await failureOf(listModels({ baseUrl: host.url, apiKey: "wrong" }))).fault).toBe("bad_key");
  expect((await failureOf(listModels(settingsFor(host.url.replace("/v1", ""))))).message).toContain("ends in /v1");
  expect((await failureOf(listModels(settingsFor(host.url)))).message).toContain("other than a list of models");
});
