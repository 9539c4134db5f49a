import type OpenAI from "openai";
import { APIError } from "openai";
import { Stream } from "openai/streaming";
import type { Reply } from "@/protocol/model";
import { Accumulator } from "./accumulator";
import { Chunk } from "./chunk";
import { createClient, rejectWebPage } from "./client";
import { adapt, dialectFor } from "./dialect";
import { contextFull, explain, lostReply, refusalOf } from "./errors";
import { isObject } from "./json";
import { buildBody, identityOf } from "./request";
import { type Model, ModelError, type ModelSettings, type StreamOptions } from "./types";

/** Hidden reasoning, or a local model reading a long prompt, can be silent for minutes. */
const IDLE_MINUTES = 10;
/** After the finish reason, only the usage is still to come. */
const LAST_WORDS_MS = 10_000;
/** More than any one host needs. It ends the exchange with a host that contradicts itself. */
const MOST_ADAPTATIONS = 5;

/** `onBytes` also hears the keep-alive comments that the SDK hides. */
async function* eventsOf(response: Response, client: OpenAI, onBytes: () => void): AsyncGenerator<unknown> {
  if (response.headers.get("content-type")?.includes("application/json")) {
    // The host ignored `stream`, or reports an error with status 200.
    const whole: unknown = await response.json();
    if (isObject(whole) && !whole.choices) {
      throw new APIError(undefined, whole.error ?? whole.base_resp ?? whole, undefined, response.headers);
    }
    yield whole;
    return;
  }
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, queue) {
      onBytes();
      queue.enqueue(bytes);
    },
  });
  yield* Stream.fromSSEResponse(new Response(response.body?.pipeThrough(watch)), new AbortController(), client);
}

function checked(reply: Reply, finishReason: string, settings: ModelSettings): Reply {
  if (/context_window/i.test(finishReason)) throw new ModelError("context_full", contextFull(settings));
  if (/error|abort|insufficient|malformed/i.test(finishReason)) {
    throw lostReply(settings, `gave up on its reply (${finishReason})`);
  }
  if (/content_filter|sensitive|safety/i.test(finishReason)) {
    throw new ModelError(
      "refused",
      "The host's content filter stopped the reply. Reword the task, or choose another model.",
    );
  }
  if (!reply.cutOff && !reply.text.trim() && reply.calls.length === 0) throw lostReply(settings, "sent an empty reply");
  return reply;
}

async function exchange(client: OpenAI, settings: ModelSettings, body: Buffer, options: StreamOptions): Promise<Reply> {
  options.signal.throwIfAborted();
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  options.signal.addEventListener("abort", stop);
  let idle = setTimeout(stop, IDLE_MINUTES * 60_000);
  const accumulator = new Accumulator(options.onDelta);
  try {
    const response = await client.post("/chat/completions", { body, signal: controller.signal }).asResponse();
    await rejectWebPage(response, settings);
    for await (const event of eventsOf(response, client, () => idle.refresh())) {
      if (controller.signal.aborted) break;
      const chunk = Chunk.parse(event);
      const choice = chunk.choices?.[0];
      if (choice?.error) throw new APIError(undefined, choice.error, undefined, response.headers);
      accumulator.add(chunk);
      if (choice?.finish_reason) {
        clearTimeout(idle);
        idle = setTimeout(stop, LAST_WORDS_MS);
      }
    }
  } catch (error) {
    // A connection that breaks after the finish reason has lost nothing but the usage.
    const isComplete = accumulator.finishReason && !refusalOf(error);
    if (!isComplete && !controller.signal.aborted) throw error;
  } finally {
    clearTimeout(idle);
    options.signal.removeEventListener("abort", stop);
  }
  // The SDK ends an aborted stream without throwing.
  options.signal.throwIfAborted();
  const { finishReason } = accumulator;
  if (finishReason) return checked(accumulator.finish(identityOf(settings)), finishReason, settings);
  throw lostReply(
    settings,
    controller.signal.aborted ? `sent nothing for ${IDLE_MINUTES} minutes` : "ended its reply before it was complete",
  );
}

/** A model behind streaming Chat Completions. Keep it for the whole task: it remembers what its host has refused. */
export function connectModel(settings: ModelSettings): Model {
  const client = createClient(settings);
  let learned = dialectFor(settings);
  return {
    vision: settings.vision,
    contextWindow: settings.contextWindow,
    async reply(request, { signal, onDelta }) {
      let dialect = learned;
      let lesson = learned;
      let hasBegun = false;
      const options: StreamOptions = {
        signal,
        onDelta(delta) {
          hasBegun = true;
          onDelta(delta);
        },
      };
      for (let adaptations = 0; ; adaptations++) {
        const body = await buildBody(request, settings, dialect);
        try {
          const reply = await exchange(client, settings, body, options);
          learned = lesson;
          return reply;
        } catch (error) {
          signal.throwIfAborted();
          const refusal = refusalOf(error);
          const next = refusal && !hasBegun && adaptations < MOST_ADAPTATIONS && adapt(dialect, refusal);
          if (!next) throw explain(error, settings);
          dialect = next.dialect;
          if (next.lasting) lesson = dialect;
        }
      }
    },
  };
}
