import { afterEach, describe, expect, test, vi } from "vitest";
import { Reply } from "@/protocol/model";
import { dialectFor } from "@/server/model/dialect";
import { buildBody } from "@/server/model/request";
import type { Message } from "@/server/model/types";
import { type ChatMessage, call, say, shell, type Turn, together } from "@/tests/support/scripted-model";
import { answered, connected, foreign, KEY, piece, requestOf, settingsFor, stream, user } from "./support";

const CALL = piece(0, "a", "bash", "{}");
const wireCall = { id: "a", type: "function", function: { name: "bash", arguments: "{}" } };
const signed = (signature: string): object => ({ google: { thought_signature: signature } });
const twoCalls = ["a", "b"].map((id) => ({ id, name: "bash", arguments: "{}" }));

afterEach(() => vi.unstubAllEnvs());

/** The reply to `turn`, and how it goes back after a trip through the log. */
async function roundTrip(turn: Turn, model = "scripted"): Promise<{ reply: Reply; sent: ChatMessage | undefined }> {
  await using host = await connected([turn, say("Done")], { model });
  const reply = Reply.parse(JSON.parse(JSON.stringify(await host.ask())));
  await host.ask([user("Go"), ...answered(reply)]);
  return { reply, sent: host.requests[1]?.messages[2] };
}

async function sentFor(messages: Message[], overrides: Parameters<typeof connected>[1] = {}): Promise<ChatMessage[]> {
  await using host = await connected([say("Done")], overrides);
  await host.ask([user("Go"), ...messages]);
  return host.requests[0]?.messages.slice(2) ?? [];
}

test("a request holds only what every host accepts", async () => {
  await using host = await connected([say("Hi")]);
  await host.ask();
  expect(host.requests[0]).toEqual({
    model: "scripted",
    stream: true,
    stream_options: { include_usage: true },
    max_tokens: 32_000,
    tools: [{ type: "function", function: requestOf().tools[0] }],
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Go" },
    ],
  });
  expect(host.headers[0]?.authorization).toBe(`Bearer ${KEY}`);
});

test("nothing from OPENAI_* variables reaches the host", async () => {
  for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "leaked");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Secret: leaked");
  await using host = await connected([say("Hi")], { apiKey: "" });
  await host.ask();
  expect(host.headers[0]?.authorization).toBe("Bearer none");
  expect(JSON.stringify(host.headers)).not.toContain("leaked");
});

describe("echo", () => {
  test.each(["reasoning_content", "reasoning"])("%s goes back under its own name", async (field) => {
    const { reply, sent } = await roundTrip(stream({ [field]: "Let me " }, { [field]: "look." }, CALL));
    expect(reply.reasoning).toBe("Let me look.");
    expect(sent).toEqual({ role: "assistant", content: null, [field]: "Let me look.", tool_calls: [wireCall] });
  });

  test.each(["deepseek-v4-pro", "moonshotai/Kimi-K3"])("%s gets reasoning_content on every turn", async (model) => {
    expect((await roundTrip(say("Hi"), model)).sent?.reasoning_content).toBe("");
    expect((await roundTrip(stream({ reasoning_content: "Hm" }, CALL), model)).sent?.reasoning_content).toBe("Hm");
    expect((await sentFor(answered(foreign({ text: "Hi" })), { model }))[0]?.reasoning_content).toBe("");
  });

  test("reasoning_details are joined by type and index, with signatures and encrypted items intact", async () => {
    const text = (words: string, more = {}): object => ({ type: "reasoning.text", index: 0, text: words, ...more });
    const summary = (words: string, index: number): object => ({ type: "reasoning.summary", index, summary: words });
    const encrypted = (data: string): object => ({ type: "reasoning.encrypted", index: 0, data });
    const { reply, sent } = await roundTrip(
      stream(
        { reasoning: "One ", reasoning_details: [text("One ", { signature: "" })] },
        { reasoning: "two", reasoning_details: [text("two")] },
        { reasoning_details: [text("", { signature: "s1" }), text("three"), text("", { signature: "s2" })] },
        { reasoning_details: [summary("a", 1), summary("b", 1), summary("c", 2), encrypted("x"), encrypted("y")] },
        CALL,
      ),
    );
    expect(reply.reasoning).toBe("One two");
    expect(sent?.reasoning_details).toEqual([
      text("One two", { signature: "s1" }),
      text("three", { signature: "s2" }),
      summary("ab", 1),
      summary("c", 2),
      encrypted("x"),
      encrypted("y"),
    ]);
  });

  const signature = { tool_calls: [{ extra_content: signed("sig") }] };
  test.each([
    ["with its call", [{ tool_calls: [{ ...wireCall, extra_content: signed("sig") }] }]],
    ["after its call", [CALL, signature]],
    ["before its call", [signature, CALL]],
  ])("a Gemini signature sent %s goes back on it", async (_when, deltas) => {
    const { sent } = await roundTrip(stream(...deltas, piece(undefined, "b", "bash", "{}")), "gemini-3-pro");
    expect(sent?.tool_calls?.map((made) => made.extra_content)).toEqual([signed("sig"), undefined]);
  });

  test("Gemini gets the placeholder on calls that it did not sign", async () => {
    const [sent] = await sentFor(answered(foreign({ calls: twoCalls })), { model: "gemini-3-pro" });
    expect(sent?.tool_calls?.map((made) => made.extra_content)).toEqual([
      signed("skip_thought_signature_validator"),
      undefined,
    ]);
  });

  test("<think> is shown as reasoning and goes back in the content", async () => {
    const content = "<think>Plan</think>\n\nOn it.";
    const { reply, sent } = await roundTrip(stream({ content }, CALL));
    expect(reply).toMatchObject({ reasoning: "Plan", text: "On it." });
    expect(sent?.content).toBe(content);
  });

  test("nothing is echoed to another model or another host", async () => {
    await using host = await connected([
      stream({ reasoning_content: "Hm", content: "<think>Plan</think>Hi" }, CALL, signature),
      say("Done"),
    ]);
    const history = answered(await host.ask());
    await host.ask([user("Go"), ...history]);
    const plain = { role: "assistant", content: "Hi", tool_calls: [wireCall] };
    expect(host.requests[1]?.messages[2]).not.toEqual(plain);
    expect((await sentFor(history))[0]).toEqual(plain);

    const other = settingsFor(host.url, { model: "other" });
    expect(JSON.parse(String(await buildBody(requestOf(history), other, dialectFor(other)))).messages[1]).toEqual(
      plain,
    );
  });
});

describe("history that hosts would reject", () => {
  test.each(["{oops", "[1]", "null"])("arguments %s go back as {}", async (broken) => {
    const { reply, sent } = await roundTrip(call("bash", broken));
    expect(reply.calls[0]?.arguments).toBe(broken);
    expect(sent?.tool_calls?.[0]?.function.arguments).toBe("{}");
  });

  test("a garbled tool name is made valid", async () => {
    expect((await roundTrip(call("bash<|x|>", {}))).sent?.tool_calls?.[0]?.function.name).toBe("bash__x__");
  });

  test("long ids are shortened and stay distinct", async () => {
    const calls = twoCalls.map((made) => ({ ...made, id: "x".repeat(60) + made.id }));
    const [, first, second] = await sentFor(answered(foreign({ calls })));
    expect(first?.tool_call_id).toMatch(/^.{1,40}$/);
    expect(first?.tool_call_id).not.toBe(second?.tool_call_id);
  });

  test("Kimi's ids are kept, except for Claude", async () => {
    const history = answered(foreign({ calls: [{ id: "functions.bash:0", name: "bash", arguments: "{}" }] }));
    expect((await sentFor(history, { model: "kimi-k3" }))[1]?.tool_call_id).toBe("functions.bash:0");
    expect((await sentFor(history, { model: "claude-opus-5" }))[1]?.tool_call_id).toMatch(/^\w+$/);
  });

  test("empty turns are left out or filled, and half a character is replaced", async () => {
    const sent = await sentFor([
      ...answered(foreign({ text: "\n", cutOff: true })),
      user(""),
      user("😀😀".slice(0, 3)),
    ]);
    expect(sent).toEqual([
      { role: "user", content: "(empty)" },
      { role: "user", content: "😀\ufffd" },
    ]);
  });
});

describe("images", () => {
  const history = (load: () => Promise<string>): Message[] => [
    { role: "assistant", reply: foreign({ calls: twoCalls }) },
    { role: "tool", call: "a", text: "chart.png", image: { type: "image/png", load } },
    { role: "tool", call: "b", text: "ok" },
    user("Well?"),
  ];

  test("follow all the results in one user message", async () => {
    const sent = await sentFor(
      history(async () => "QUJD"),
      { vision: true },
    );
    expect(sent.map(({ role }) => role)).toEqual(["assistant", "tool", "tool", "user", "user"]);
    expect(sent[1]?.content).toBe("chart.png");
    expect(sent[3]?.content).toContainEqual({ type: "image_url", image_url: { url: "data:image/png;base64,QUJD" } });
  });

  test("are not loaded for a model that cannot see", async () => {
    const sent = await sentFor(history(() => Promise.reject(new Error("Loaded"))));
    expect(sent.map(({ role }) => role)).toEqual(["assistant", "tool", "tool", "user"]);
    expect(sent[1]?.content).toContain("cannot see images");
  });
});

test("Claude through OpenRouter gets cache markers on the system prompt and the last message", async () => {
  await using host = await connected([shell("a"), say("Done")], { model: "anthropic/claude-opus-5" });
  const first = user("Go");
  await host.ask([first, ...answered(await host.ask([first]))]);
  const marked = (text: string): object => [{ type: "text", text, cache_control: { type: "ephemeral" } }];
  expect(host.requests.map(({ messages }) => messages.map(({ content }) => content))).toEqual([
    [marked("Be brief."), marked("Go")],
    [marked("Be brief."), "Go", null, marked("ok")],
  ]);
});

test("each request extends the one before, also when rebuilt from the log, over connections that stay open", async () => {
  const thinking = stream({ reasoning_content: "Hm" }, CALL);
  await using host = await connected((_request, index) => (index % 2 ? thinking : together(say("Next"), shell("a"))));
  let messages = [user("Go")];
  for (let turn = 0; turn < 10; turn++) {
    messages.push(...answered(await host.ask(messages)));
    if (turn === 5) messages = JSON.parse(JSON.stringify(messages));
  }
  const bodies = host.requests.map((request) => JSON.stringify(request).slice(0, -"]}".length));
  expect(bodies.slice(1).map((body, index) => body.slice(0, bodies[index]?.length))).toEqual(bodies.slice(0, -1));
  expect(host.connections()).toBeLessThanOrEqual(2);
});

test("a message is encoded once, however many requests carry it", async () => {
  await using host = await connected(() => say("Hi"));
  const read = vi.fn(() => "Go");
  const message = Object.defineProperty(user(""), "text", { get: read });
  for (let turn = 0; turn < 3; turn++) await host.ask([message]);
  expect(read).toHaveBeenCalledOnce();
});
