import { APIConnectionError, APIError } from "openai";
import { z } from "zod";
import { messageOf } from "@/protocol/format";
import type { ModelFault } from "@/protocol/model";
import { ModelError } from "./types";

const QUOTED_CHARACTERS = 400;

export interface Host {
  baseUrl: string;
  apiKey: string;
  model?: string;
}

/** What a host said against a request, in an error response or inside a stream. */
export interface Refusal {
  status: number | undefined;
  message: string;
  /** The whole error as JSON: codes and quota names stand in a different place at each host. */
  body: string;
  afterMs: number | undefined;
}

const optionalText = z.string().optional().catch(undefined);
const ErrorFields = z.object({
  message: optionalText,
  msg: optionalText,
  status_msg: optionalText,
  detail: optionalText,
  code: z.coerce.number().min(400).max(599).optional().catch(undefined),
  // OpenRouter says "Provider returned error" and puts the provider's own words here.
  metadata: z.object({ raw: optionalText }).optional().catch(undefined),
});

function waitOf(headers: Headers | undefined, body: string): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const wait = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    Number(/retryDelay\W+([\d.]+)s/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

export function refusalOf(error: unknown): Refusal | undefined {
  if (!(error instanceof APIError) || error.error === undefined) return undefined;
  const body = JSON.stringify(error.error);
  const fields = ErrorFields.safeParse(error.error).data;
  const said = fields?.message ?? fields?.msg ?? fields?.status_msg ?? fields?.detail;
  const message = typeof error.error === "string" ? error.error : (said ?? body);
  return {
    status: error.status ?? fields?.code,
    message: [message, fields?.metadata?.raw].filter(Boolean).join(": "),
    body,
    afterMs: waitOf(error.headers, body),
  };
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

const OVERFLOW = anyOf(
  "context_length_exceeded",
  "exceeds? the context window",
  "exceed the configured limit",
  "exceed context limit",
  "maximum context length",
  "context length is only",
  "prompt is too long",
  "input token count",
  "range of input length",
  "exceeded model token limit",
  "context window exceeds limit",
  "exceeds the available context size",
  "longer than the context length",
  '"code":"?1261\\b',
);
const RATE_LIMIT = anyOf("rate.?limit", "too many requests", "per.?minute", "throttl");
const NO_BALANCE = anyOf(
  "insufficient.(quota|balance|credits)",
  "credit balance is too low",
  '"code":"?(1113|1308)\\b',
);
const DAILY_QUOTA = /quotaId\W+[\w-]*PerDay/;
/** Qwen reports a per-minute throttle with OpenAI's code for an empty balance. */
const QWEN = anyOf("aliyun", "alibabacloud", "allocated quota", "#token-limit");
const BAD_KEY = anyOf("(invalid|incorrect).(x.)?api.?key", "api.?key.(not valid|invalid|expired)", "valid api key");
const UNKNOWN_MODEL = anyOf(
  "model_not_found",
  "DeploymentNotFound",
  "(unknown|invalid|no such|not a valid|not found the) model",
  "\\bmodels?\\b.{0,100}(not found|not exist)",
  '"message":"model: ',
);
const NEEDS_RESPONSES = anyOf("v1/responses", "responses api", "reasoning_effort.*none", "none.*reasoning_effort");
const WEB_PAGE = /^\s*<(!doctype|html|head|body)/i;

export const isRateLimit = (text: string): boolean => RATE_LIMIT.test(text);
export const isOverflow = (text: string): boolean => OVERFLOW.test(text);

const addressOf = ({ baseUrl }: Host): string => new URL(baseUrl).host;

/** Hosts repeat a key that they reject. It goes before the text is cut, so that no part of it is left. */
function quote(words: string, { apiKey }: Host): string {
  // A shorter key is a stand-in for a local server, and would match inside ordinary words.
  const safe = apiKey.length < 4 ? words : words.replaceAll(apiKey, "[key]");
  const line = safe.replace(/\s+/g, " ").trim();
  return line.length > QUOTED_CHARACTERS ? `${line.slice(0, QUOTED_CHARACTERS)}…` : line;
}

export function wrongAddress(host: Host, answer: string): ModelError {
  const { origin, pathname } = new URL(host.baseUrl);
  const path = pathname.replace(/\/+$/, "");
  const advice = path.endsWith("/chat/completions")
    ? "Leave /chat/completions off the base URL."
    : `Check the base URL${/\/v\d/.test(path) ? "" : ": it usually ends in /v1"}.`;
  return new ModelError("unreachable", `${quote(origin + path, host)} answered with ${answer}. ${advice}`);
}

export function explainRefusal({ status, message, body, afterMs }: Refusal, host: Host): ModelError {
  const address = addressOf(host);
  const model = host.model ?? "the model";
  const isPage = WEB_PAGE.test(message);
  const words = isPage ? "" : quote(message, host);
  const fail = (fault: ModelFault, text: string, retry?: ModelError["retry"]): ModelError =>
    new ModelError(fault, words ? `${text} The host said: ${words}` : text, retry);
  const retry = afterMs === undefined ? {} : { afterMs };

  if (DAILY_QUOTA.test(body)) {
    return fail("no_balance", `Today's quota at ${address} is used up. Wait for it to reset, or choose another model.`);
  }
  const throttled = status === 402 ? afterMs !== undefined : status === 429 && QWEN.test(address + body);
  if (!throttled && (status === 402 || NO_BALANCE.test(body))) {
    return fail(
      "no_balance",
      `The account at ${address} is out of credit or quota. Top it up, or choose another model.`,
    );
  }
  if (status === 401 || BAD_KEY.test(body)) {
    const text = host.apiKey ? "rejected the API key. Check the key" : "needs an API key. Add one";
    return fail("bad_key", `${address} ${text} in the model's settings.`);
  }
  if (throttled || status === 429 || isRateLimit(body)) {
    return fail("rate_limited", `${address} is limiting requests. Wait a while, or choose another model.`, retry);
  }
  if (status === 413 || isOverflow(body)) return fail("context_full", contextFull(host));
  if (NEEDS_RESPONSES.test(message)) {
    const text = `${model} can use tools only through the Responses API, which Handiwork does not support yet.`;
    return fail("refused", `${text} Choose another model, or reach this one through OpenRouter.`);
  }
  if (/support tool|tool.choice.*requires|tools param requires/i.test(message)) {
    return fail("refused", `${model} cannot call tools at ${address}. Turn them on there, or choose another model.`);
  }
  if (/image|vision|multi-?modal/i.test(message) && /support|unknown variant|not a multi/i.test(message)) {
    return fail("refused", `${model} did not accept an image. Turn vision off in the model's settings.`);
  }
  if (host.model !== undefined && UNKNOWN_MODEL.test(body)) {
    return fail(
      "unknown_model",
      `${address} has no model "${model}" for this key. Check the name in the model's settings.`,
    );
  }
  if (status === undefined || status === 408 || status === 409 || status >= 500) {
    const how = status === undefined ? "while replying" : `with status ${status}`;
    return fail("unreachable", `${address} failed ${how}. Try again in a while.`, retry);
  }
  if (status === 404 && /no endpoints/i.test(message)) {
    return fail("unknown_model", `${address} has no provider for "${model}". Choose another model.`);
  }
  if (status === 404 || status === 405) return wrongAddress(host, `status ${status}${words && ` (${words})`}`);
  if (isPage) return wrongAddress(host, `a web page (status ${status})`);
  if (status === 403) return fail("refused", `${address} denied access. Check what the key is allowed to use.`);
  return fail("refused", `${address} refused the request (status ${status}). Try again, or choose another model.`);
}

export const contextFull = ({ model }: Host): string =>
  `The conversation no longer fits the context window of ${model}. Choose a model with a larger one, or start a new task.`;

/** For a reply that was lost on the way, which another attempt may get. */
export const lostReply = (host: Host, what: string): ModelError =>
  new ModelError("unreachable", `${addressOf(host)} ${quote(what, host)}. Try again in a while.`, {});

function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

/** Turns anything that a request to the host threw into words for people. */
export function explain(error: unknown, host: Host): ModelError {
  if (error instanceof ModelError) return error;
  const refusal = refusalOf(error);
  if (refusal) return explainRefusal(refusal, host);
  if (error instanceof SyntaxError || error instanceof z.ZodError) {
    return lostReply(host, "sent a reply that could not be read");
  }
  const cause = messageOf(rootCause(error));
  if (!(error instanceof APIConnectionError)) return lostReply(host, `broke off its reply (${cause})`);
  const address = addressOf(host);
  if (/certificate|ssl|tls/i.test(cause) && !/disconnected/i.test(cause)) {
    const advice = "Check whether the base URL should start with http://, and that the certificate is trusted.";
    return new ModelError("unreachable", `No secure connection to ${address} (${quote(cause, host)}). ${advice}`);
  }
  const advice = "Check the base URL, and that the host is running.";
  return new ModelError("unreachable", `Could not reach ${address} (${quote(cause, host)}). ${advice}`, {});
}
