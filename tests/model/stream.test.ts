import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { foldLive, NOTHING_LIVE } from "@/protocol/live";
import { call, chunks, cutOff, delta, event, httpError, say, shell, together } from "@/tests/support/scripted-model";
import { connected, piece, stream } from "./support";

const A = '{"command":"a"}';
const B = '{"command":"b"}';
const a = { id: "a", name: "bash", arguments: A };
const b = { id: "b", name: "bash", arguments: B };
const invented = expect.stringMatching(/^call_\w{24}$/);

test("text and calls arrive as deltas and as a reply", async () => {
  await using host = await connected([together(say("Two things."), shell("a"), shell("b"))]);
  expect(await host.ask()).toMatchObject({
    text: "Two things.",
    calls: [{ arguments: A }, { arguments: B }],
    cutOff: false,
  });
  expect(host.deltas.slice(0, 3)).toEqual([
    { kind: "text", text: "Two thin" },
    { kind: "text", text: "gs." },
    { kind: "call", index: 0, name: "bash", text: "" },
  ]);
});

// Each of these streams ends with "stop", which hosts also send after calls.
describe("tool calls", () => {
  const [head, tail] = [A.slice(0, 5), A.slice(5)];
  const none = undefined;
  test.each<[string, object[], object[]]>([
    ["no index, whole at once", [piece(none, "a", "bash", A), piece(none, "b", "bash", B)], [a, b]],
    ["no index, in pieces", [piece(none, "a", "bash", head), piece(none, none, none, tail)], [a]],
    [
      "all at index 0",
      [piece(0, "a", "bash", A), piece(0, "b", "bash", head), piece(0, none, none, B.slice(5))],
      [a, b],
    ],
    ["first index 1", [piece(1, "a", "bash", head), piece(1, none, none, tail)], [a]],
    ["empty id and name on continuations", [piece(0, "a", "bash", head), piece(0, "", "", tail)], [a]],
    ["id and name repeated", [piece(0, "a", "bash", head), piece(0, "a", "bash", tail)], [a]],
    ["id before name", [piece(0, "a"), piece(0, none, "bash", A)], [a]],
    ["interleaved", [piece(0, "a", "bash", head), piece(1, "b", "bash", B), piece(0, none, none, tail)], [a, b]],
    ["arguments as an object", [piece(0, "a", "bash", { command: "a" })], [a]],
    ["null content, empty arguments", [{ content: null, ...piece(0, "a", "bash", "") }], [{ ...a, arguments: "{}" }]],
    ["broken arguments", [piece(0, "a", "bash", "{oops")], [{ ...a, arguments: "{oops" }]],
    ["one id for two calls", [piece(0, "a", "bash", A), piece(1, "a", "bash", B)], [a, { ...b, id: invented }]],
    [
      "no id",
      [piece(0, none, "bash", head), piece(0, none, none, tail), piece(1, none, "bash", B)],
      [a, b].map((made) => ({ ...made, id: invented })),
    ],
    [
      "neither id nor index",
      [piece(none, "", "bash", A), piece(none, "", "bash", B)],
      [a, b].map((made) => ({ ...made, id: invented })),
    ],
  ])("%s", async (_shape, deltas, expected) => {
    await using host = await connected([stream(...deltas)]);
    const { calls } = await host.ask();
    expect(calls).toEqual(expected);
    expect(new Set(calls.map(({ id }) => id)).size).toBe(calls.length);
    expect(new Set(host.deltas.map((next) => next.kind === "call" && next.index))).toEqual(new Set(calls.keys()));
  });
});

test("chunks with no choices, no delta or only a comment are passed over", async () => {
  await using host = await connected([
    chunks(
      { choices: [], prompt_filter_results: [] },
      ": OPENROUTER PROCESSING\n\n",
      delta({ content: "Hi", tool_calls: null }),
      { choices: [{ index: 0, content_filter_results: {} }], usage: null },
      delta({}, "stop"),
      { choices: [{ index: 0, finish_reason: null }] },
    ),
  ]);
  expect(await host.ask()).toEqual({ model: expect.any(String), text: "Hi", reasoning: "", calls: [], cutOff: false });
});

test("a host that ignores `stream` is understood", async () => {
  const message = { content: "Hi", ...piece(undefined, "a", "bash", A) };
  await using host = await connected([httpError(200, { choices: [{ message, finish_reason: "tool_calls" }] })]);
  expect(await host.ask()).toMatchObject({ text: "Hi", calls: [a] });
});

test("a model's refusal is its text", async () => {
  await using host = await connected([stream({ content: null, refusal: "I can't." })]);
  expect((await host.ask()).text).toBe("I can't.");
});

const counts = { prompt_tokens: 100, completion_tokens: 7 };
test.each([
  ["OpenAI", { choices: [], usage: { ...counts, prompt_tokens_details: { cached_tokens: 64 } } }, 64],
  ["DeepSeek", { choices: [], usage: { ...counts, prompt_cache_hit_tokens: 64 } }, 64],
  ["Kimi", { choices: [{ delta: {}, usage: { ...counts, cached_tokens: 64 } }] }, 64],
  ["Ollama", { choices: [], usage: { ...counts, prompt_tokens_details: null } }, 0],
])("usage as %s reports it", async (_host, last, cached) => {
  await using host = await connected([chunks(delta({ content: "Hi" }, "stop"), last)]);
  expect((await host.ask()).usage).toEqual({ input: 100, cached, output: 7 });
});

test("the output limit marks a reply as cut off, even one that reasoning used up", async () => {
  await using host = await connected([cutOff(call("bash", A)), chunks(delta({ content: "<think>Hm </th" }, "length"))]);
  expect(await host.ask()).toMatchObject({ cutOff: true, calls: [{ arguments: '{"comma' }] });
  expect(await host.ask()).toMatchObject({ cutOff: true, text: "", reasoning: "Hm </th" });
});

test.each(["Write <think>x</think> first.", "<thin", "  <b>bold</b>"])("%j stays text", async (content) => {
  await using host = await connected([stream({ content })]);
  expect(await host.ask()).toMatchObject({ text: content, reasoning: "" });
});

test("any chunking gives the same reply, and the deltas add up to it", async () => {
  await using host = await connected([]);
  const words = fc.string({ unit: fc.constantFrom("a", " ", "\n", "<", "</th", "{", '"', "数", "😀"), maxLength: 12 });
  const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 6 });
  function cut<Whole extends string | Uint8Array>(whole: Whole, lengths: number[]): Whole[] {
    const parts: Whole[] = [];
    for (let at = 0; at < whole.length; ) {
      const end = at + (lengths[parts.length % lengths.length] ?? 1);
      parts.push(whole.slice(at, end) as Whole);
      at = end;
    }
    return parts;
  }
  const shape = fc.record({
    style: fc.constantFrom("tags", "reasoning_content", "reasoning", "reasoning_details"),
    slots: fc.constantFrom("count", "from 1", "zero", "none"),
    repeatId: fc.boolean(),
  });

  await fc.assert(
    fc.asyncProperty(
      words,
      words,
      fc.array(words, { maxLength: 3 }),
      shape,
      sizes,
      async (thought, rest, inputs, how, lengths) => {
        const text = `T${rest}`;
        const calls = inputs.map((command, n) => ({
          id: `c${n}`,
          name: "bash",
          arguments: JSON.stringify({ command }),
        }));
        const tags = how.style === "tags";
        const wire = (steps: number[]): string =>
          [
            ...cut(tags ? "" : thought, steps).map((part) => ({
              [how.style]:
                how.style === "reasoning_details" ? [{ type: "reasoning.text", index: 0, text: part }] : part,
            })),
            ...cut(tags ? `<think>${thought}</think>\n\n${text}` : text, steps).map((content) => ({ content })),
            ...calls.flatMap((made, n) => {
              const slot = { count: n, "from 1": n + 1, zero: 0, none: undefined }[how.slots];
              return cut(made.arguments, steps).map((part, at) =>
                piece(slot, at === 0 || how.repeatId ? made.id : "", at === 0 ? made.name : undefined, part),
              );
            }),
          ]
            .map((fields) => event(delta(fields)))
            .join("") + event(delta({}, "stop"));
        const packets = cut(
          Buffer.from(wire(lengths)),
          lengths.map((length) => length * 13),
        );
        host.push(chunks(wire([1000])), chunks(...packets));

        const whole = await host.ask();
        host.deltas.length = 0;
        expect(await host.ask()).toEqual(whole);
        expect(whole).toMatchObject({ text, reasoning: thought, calls });
        const live = host.deltas.reduce(
          (sum, next) => foldLive(sum, { kind: "delta", agent: "x", delta: next }),
          NOTHING_LIVE,
        );
        expect(live.drafts.x).toEqual({ text, reasoning: thought, calls: calls.map(({ id: _id, ...shown }) => shown) });
      },
    ),
    { seed: 20270102, numRuns: 100 },
  );
});
