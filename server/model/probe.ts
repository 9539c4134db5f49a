import { randomInt } from "node:crypto";
import { z } from "zod";
import type { ListedModel, ProbeResult } from "@/protocol/api";
import { createClient, rejectWebPage } from "./client";
import { connectModel } from "./connect";
import { explain, lostReply, wrongAddress } from "./errors";
import { isObject, parseJson } from "./json";
import type { ModelError, ModelSettings, ToolSpec } from "./types";

/** A local model may have to be loaded first. */
const PROBE_SECONDS = 90;
const LIST_SECONDS = 15;

const REPORT_CODE: ToolSpec = {
  name: "report_code",
  description: "Report the code that the user gave.",
  parameters: { type: "object", properties: { code: { type: "string" } }, required: ["code"] },
};

/** Runs `work` with a signal that aborts, after `seconds`, with the given reason. */
async function within<Result>(
  seconds: number,
  reason: ModelError,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(reason), seconds * 1000);
  try {
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.aborted ? reason : error;
  } finally {
    clearTimeout(timer);
  }
}

/** Asks for one real tool call, since a model that can only chat cannot do a task. */
export async function testModel(settings: ModelSettings): Promise<ProbeResult> {
  const code = String(randomInt(1000, 10_000));
  const request = {
    system: "This is a connection test. Answer only with a tool call.",
    messages: [{ role: "user" as const, text: `Call ${REPORT_CODE.name} with the code ${code}.` }],
    tools: [REPORT_CODE],
  };
  const started = performance.now();
  try {
    const tooSlow = lostReply(settings, `did not answer within ${PROBE_SECONDS} seconds`);
    const { calls } = await within(PROBE_SECONDS, tooSlow, (signal) =>
      connectModel(settings).reply(request, { signal, onDelta() {} }),
    );
    if (calls.length === 0) {
      const advice = "Choose a model that supports tools, or turn tool calling on at the host.";
      return { ok: false, message: `${settings.model} answered, but did not call the test tool. ${advice}` };
    }
    const isRight = calls.some((call) => {
      const input = parseJson(call.arguments);
      return call.name === REPORT_CODE.name && isObject(input) && String(input.code) === code;
    });
    if (!isRight) {
      return { ok: false, message: `${settings.model} called a tool, but not as asked. Choose a stronger model.` };
    }
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    return { ok: true, message: `${settings.model} made a tool call in ${seconds} s.` };
  } catch (error) {
    return { ok: false, message: explain(error, settings).message };
  }
}

const tokens = z.number().int().positive().optional().catch(undefined);
const Entry = z
  .object({
    id: z.string(),
    context_length: tokens,
    context_window: tokens,
    max_model_len: tokens,
    max_input_tokens: tokens,
    architecture: z
      .object({ input_modalities: z.array(z.string()) })
      .optional()
      .catch(undefined),
    supports_image_in: z.boolean().optional().catch(undefined),
  })
  .transform(
    (entry): ListedModel => ({
      // Gemini lists its models as "models/NAME".
      id: entry.id.replace(/^models\/(?=gem)/, ""),
      contextWindow: entry.context_length ?? entry.context_window ?? entry.max_model_len ?? entry.max_input_tokens,
      vision: entry.architecture?.input_modalities.includes("image") ?? entry.supports_image_in,
    }),
  );
// Ollama sends null until a model has been pulled.
const Listing = z.union([z.array(Entry), z.object({ data: z.array(Entry).nullable() }).transform(({ data }) => data)]);

/** The host's models, sorted by id. Throws a ModelError. */
export async function listModels({
  baseUrl,
  apiKey,
}: Pick<ModelSettings, "baseUrl" | "apiKey">): Promise<ListedModel[]> {
  const host = { baseUrl, apiKey };
  const tooSlow = lostReply(host, `did not list its models within ${LIST_SECONDS} seconds`);
  try {
    return await within(LIST_SECONDS, tooSlow, async (signal) => {
      const response = await createClient(host).get("/models", { signal }).asResponse();
      await rejectWebPage(response, host);
      const listing = Listing.safeParse(parseJson(await response.text()));
      if (!listing.success) throw wrongAddress(host, "something other than a list of models");
      const byId = new Map(listing.data?.map((model) => [model.id, model]));
      return [...byId.values()].sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
    });
  } catch (error) {
    throw explain(error, host);
  }
}
