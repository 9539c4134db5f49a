import { expect } from "vitest";
import type { Reply, ReplyDelta } from "@/protocol/model";
import { connectModel } from "@/server/model/connect";
import { type Message, type Model, ModelError, type ModelRequest, type ModelSettings } from "@/server/model/types";
import { chunks, delta, type ScriptedModel, startModel, type Turn } from "@/tests/support/scripted-model";

export const KEY = "sk-test-0123456789";

export const settingsFor = (baseUrl: string, overrides: Partial<ModelSettings> = {}): ModelSettings => ({
  baseUrl,
  apiKey: KEY,
  model: "scripted",
  vision: false,
  contextWindow: null,
  ...overrides,
});

export const user = (text: string): Message => ({ role: "user", text });

export const requestOf = (messages: Message[] = [user("Go")]): ModelRequest => ({
  system: "Be brief.",
  messages,
  tools: [{ name: "bash", description: "Run a command.", parameters: { type: "object" } }],
});

/** A reply and a result for each of its calls. */
export const answered = (reply: Reply): Message[] => [
  { role: "assistant", reply },
  ...reply.calls.map(({ id }): Message => ({ role: "tool", call: id, text: "ok" })),
];

/** A reply that some other model made. */
export const foreign = (fields: Partial<Reply>): Reply => ({
  model: "elsewhere/other",
  text: "",
  reasoning: "",
  calls: [],
  cutOff: false,
  ...fields,
});

/** A complete stream of these deltas. */
export const stream = (...deltas: object[]): Turn =>
  chunks(...deltas.map((fields) => delta(fields)), delta({}, "stop"), "data: [DONE]\n\n");

export const piece = (index?: number, id?: string, name?: string, args?: unknown): object => ({
  tool_calls: [{ index, id, function: { name, arguments: args } }],
});

export interface Connected extends ScriptedModel {
  model: Model;
  deltas: ReplyDelta[];
  ask(messages?: Message[], signal?: AbortSignal): Promise<Reply>;
}

export async function connected(
  script: Parameters<typeof startModel>[0],
  overrides: Partial<ModelSettings> = {},
): Promise<Connected> {
  const host = await startModel(script);
  const model = connectModel(settingsFor(host.url, overrides));
  const deltas: ReplyDelta[] = [];
  return {
    ...host,
    model,
    deltas,
    ask: (messages, signal = new AbortController().signal) =>
      model.reply(requestOf(messages), { signal, onDelta: (next) => deltas.push(next) }),
  };
}

export async function failureOf(attempt: Promise<unknown>): Promise<ModelError> {
  const outcome = await attempt.catch((error: unknown) => error);
  expect(outcome).toBeInstanceOf(ModelError);
  return outcome as ModelError;
}

/** Lets real sockets work while the timers are fake. */
export async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await new Promise(setImmediate);
}
