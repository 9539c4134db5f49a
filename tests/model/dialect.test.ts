import { describe, expect, test } from "vitest";
import { BaseUrl } from "@/protocol/api";
import { PRESETS } from "@/protocol/presets";
import { headersFor } from "@/server/model/client";
import { type Dialect, dialectFor } from "@/server/model/dialect";
import { explainRefusal } from "@/server/model/errors";
import { type ChatRequest, httpError, say, type Turn } from "@/tests/support/scripted-model";
import { answered, connected, failureOf, foreign, user } from "./support";

const urlOf = (preset: string): string => PRESETS.find(({ id }) => id === preset)?.baseUrl ?? "";
const dialectAt = (preset: string, model = "m", contextWindow: number | null = null): Dialect =>
  dialectFor({ baseUrl: urlOf(preset), model, contextWindow });
const badRequest = (message: string): Turn => httpError(400, { error: { message } });

describe("what is known of a host beforehand", () => {
  const named = PRESETS.slice(0, -1);

  test("every preset but the last has a valid base URL", () => {
    expect(PRESETS.filter(({ baseUrl }) => !BaseUrl.safeParse(baseUrl).success)).toEqual([PRESETS.at(-1)]);
  });

  test("the name of the output cap", () => {
    const ids = named.map(({ id }) => id).filter((id) => dialectAt(id).capField === "max_completion_tokens");
    expect(ids).toEqual(["openai", "azure", "minimax", "openrouter"]);
    expect(dialectAt("vllm", "gpt-5.2").capField).toBe("max_completion_tokens");
  });

  test("the cap leaves most of a small window to the prompt", () => {
    expect([8192, 1_000_000].map((window) => dialectAt("vllm", "m", window).cap)).toEqual([2048, 32_000]);
  });

  test("only GLM gets fields of its own", () => {
    expect(named.filter(({ id }) => Object.keys(dialectAt(id).extras).length > 1)).toMatchObject([{ id: "glm" }]);
    expect(dialectAt("glm").extras.thinking).toMatchObject({ clear_thinking: false });
  });

  test("reasoning is off only where OpenAI demands it", () => {
    expect(dialectAt("openai", "gpt-5.6").extras.reasoning_effort).toBe("none");
    expect(dialectAt("azure", "gpt-6-sol").extras.reasoning_effort).toBe("none");
    expect(dialectAt("openai", "gpt-5.2").extras.reasoning_effort).toBeUndefined();
    expect(dialectAt("openrouter", "openai/gpt-5.6").extras.reasoning_effort).toBeUndefined();
  });

  test("echo and cache rules", () => {
    expect(["deepseek", "kimi", "qwen"].map((id) => dialectAt(id).alwaysReasoning)).toEqual([true, true, false]);
    expect(dialectAt("gemini", "gemini-flash-latest").alwaysSigned).toBe(true);
    expect(dialectAt("gemini", "gemini-2.5-pro").alwaysSigned).toBe(false);
    expect(dialectAt("openrouter", "google/gemini-3-pro").alwaysSigned).toBe(false);
    expect(["openrouter", "anthropic"].map((id) => dialectAt(id, "claude-5").cacheMarkers)).toEqual([true, false]);
  });

  test("Anthropic also gets the key in its own header", () => {
    const keys = ["anthropic", "openai"].map((id) => headersFor({ baseUrl: urlOf(id), apiKey: "k" })["x-api-key"]);
    expect(keys).toEqual(["k", undefined]);
  });

  test("insufficient_quota is a throttle at Qwen and an empty balance at OpenAI", () => {
    const refusal = { status: 429, message: "", body: '{"code":"insufficient_quota"}', afterMs: undefined };
    const faults = ["qwen", "openai"].map((id) => explainRefusal(refusal, { baseUrl: urlOf(id), apiKey: "" }).fault);
    expect(faults).toEqual(["rate_limited", "no_balance"]);
  });
});

describe("what a refusal teaches", () => {
  const NO_TOOLS =
    "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. Use /v1/responses or set reasoning_effort to 'none'.";
  const history = [user("Go"), ...answered(foreign({ calls: [{ id: "a", name: "bash", arguments: "{}" }] }))];

  test.each<[string, (request: ChatRequest) => boolean]>([
    [NO_TOOLS, (request) => request.reasoning_effort === "none"],
    [
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      (request) => request.max_completion_tokens === 32_000 && !("max_tokens" in request),
    ],
    [
      "max_tokens is too large: 32000. This model supports at most 16384 completion tokens, whereas you provided 32000.",
      (request) => request.max_tokens === 16_384,
    ],
    ["Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", (request) => request.max_tokens === 8192],
    ["max_tokens: 32000 > 4096, the most for model-2024-0307", (request) => request.max_tokens === 4096],
    ["max_tokens is out of range", (request) => !("max_tokens" in request)],
    [
      "This model's maximum context length is 16384 tokens. However, you requested 32100 tokens (100 in the messages, 32000 in the completion).",
      (request) => request.max_tokens === 4096,
    ],
    ["Unrecognized request argument supplied: stream_options", (request) => !("stream_options" in request)],
    [
      "The reasoning_content in the thinking mode must be passed back to the API.",
      (request) => request.messages[2]?.reasoning_content === "",
    ],
    [
      "Function call is missing a thought_signature in functionCall parts.",
      (request) => request.messages[2]?.tool_calls?.[0]?.extra_content !== undefined,
    ],
  ])("%s", async (message, accepts) => {
    await using host = await connected((request) => (accepts(request) ? say("Hi") : badRequest(message)));
    await host.ask(history);
    await host.ask(history);
    expect(host.requests.map(accepts)).toEqual([false, true, true]);
  });

  test("a host that serves DeepSeek but rejects reasoning_content stops getting it", async () => {
    await using host = await connected([badRequest("property 'reasoning_content' is unsupported"), say("Hi")], {
      model: "deepseek-distill",
    });
    await host.ask(history);
    expect(host.requests.map(({ messages }) => messages[2]?.reasoning_content)).toEqual(["", undefined]);
  });

  test("a prompt that fits only without the cap is sent without it, that once", async () => {
    const full = badRequest(
      "This model's maximum context length is 131072 tokens (120000 in the messages, 32000 in the completion).",
    );
    await using host = await connected([full, say("Hi"), full, full]);
    await host.ask();
    expect((await failureOf(host.ask())).fault).toBe("context_full");
    expect(host.requests.map((request) => request.max_tokens)).toEqual([32_000, undefined, 32_000, undefined]);
  });

  test("a model that refuses reasoning_effort none is said to need the Responses API", async () => {
    const noNone = "Unsupported value: 'reasoning_effort' does not support 'none' with this model.";
    await using host = await connected([badRequest(NO_TOOLS), badRequest(noNone)], { model: "gpt-6-astra" });
    expect(await failureOf(host.ask())).toMatchObject({
      fault: "refused",
      retry: undefined,
      message: expect.stringContaining("gpt-6-astra can use tools only through the Responses API"),
    });
  });

  test("a host that contradicts itself is not asked forever", async () => {
    await using host = await connected(() => badRequest("Unsupported: max_tokens, max_completion_tokens"));
    expect((await failureOf(host.ask())).fault).toBe("refused");
    expect(host.requests).toHaveLength(6);
  });
});
