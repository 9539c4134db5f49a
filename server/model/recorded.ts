import { setTimeout as sleep } from "node:timers/promises";
import type { Reply, ReplyDelta } from "@/protocol/model";
import { type Model, ModelError, type StreamOptions } from "./types";

export interface RecordedReply {
  text: string;
  calls: { name: string; input: Record<string, unknown> }[];
}

const FRAME_MS = 25;
const FRAME_CHARACTERS = 14;
/** A long file is typed faster, so that no one call takes more than a few seconds. */
const MOST_FRAMES = 100;

async function type(
  text: string,
  delta: (text: string) => ReplyDelta,
  { signal, onDelta }: StreamOptions,
): Promise<void> {
  const characters = [...text];
  const step = Math.max(FRAME_CHARACTERS, Math.ceil(characters.length / MOST_FRAMES));
  for (let at = 0; at < characters.length; at += step) {
    await sleep(FRAME_MS);
    signal.throwIfAborted();
    onDelta(delta(characters.slice(at, at + step).join("")));
  }
}

/** Plays replies in order, at a pace that can be watched. */
export function recordedModel(replies: readonly RecordedReply[]): Model {
  return {
    vision: false,
    contextWindow: null,
    async reply({ messages }, options): Promise<Reply> {
      const played = messages.filter(({ role }) => role === "assistant").length;
      const recorded = replies[played];
      // The rest of the recording would claim results that this run does not have.
      if (!recorded || messages.some((message) => message.role === "tool" && message.failed)) {
        throw new ModelError(
          "no_model",
          "A command did not go as recorded, so the example cannot go on. `handiwork doctor` checks the sandbox.",
        );
      }
      const calls = recorded.calls.map(({ name, input }, index) => ({
        id: `recorded_${played}_${index}`,
        name,
        arguments: JSON.stringify(input),
      }));
      await type(recorded.text, (text) => ({ kind: "text", text }), options);
      for (const [index, { name, arguments: input }] of calls.entries()) {
        await type(input, (text) => ({ kind: "call", index, name, text }), options);
      }
      return { model: "recorded", text: recorded.text, reasoning: "", calls, cutOff: false };
    },
  };
}
