import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { call, httpError, play, type Turn } from "./scripted-turns";

export * from "./scripted-turns";

export interface ChatPart {
  type: string;
  text?: string;
  image_url?: { url: string };
  cache_control?: { type: string };
}

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | ChatPart[] | null;
  tool_calls?: { id: string; type: string; function: { name: string; arguments: string }; extra_content?: unknown }[];
  tool_call_id?: string;
  [field: string]: unknown;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { type: string; function: { name: string; description: string; parameters: object } }[];
  [field: string]: unknown;
}

/** `index` counts the turns taken from the script so far. */
export type Script = Turn[] | ((request: ChatRequest, index: number) => Turn | Promise<Turn>);

export interface ModelOptions {
  /** Any other key gets a 401. */
  apiKey?: string;
  /** With `false`, "Test connection" takes a turn from the script like any other request. */
  answerProbe?: boolean;
  /** The entries of /v1/models. By default there is one, "scripted". Chat requests may name any model. */
  models?: object[];
}

export interface ScriptedModel extends AsyncDisposable {
  /** Ends in /v1. */
  url: string;
  /** Every chat request, refused ones too, but no probe that was answered without the script. */
  requests: ChatRequest[];
  /** One for each of `requests`. */
  headers: IncomingHttpHeaders[];
  /** One for each of `requests`, from `performance.now()`. `endedAt` is NaN while the reply is open. */
  timings: { receivedAt: number; endedAt: number }[];
  /** How many connections have been opened. */
  connections(): number;
  /** Adds turns at the end of a list, or ahead of a function. */
  push(...turns: Turn[]): void;
  /** The tool messages of the last request. */
  toolResults(): string[];
  close(): Promise<void>;
}

export function textOf(message: ChatMessage | undefined): string {
  const content = message?.content ?? "";
  return typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
}

const refusal = (status: number, message: string, code: string | null = null): Turn =>
  httpError(status, { error: { message, type: "invalid_request_error", code } });

function checkOrder(messages: ChatMessage[]): Turn | undefined {
  let open: string[] = [];
  for (const message of messages) {
    if (message.role === "tool") {
      const index = open.indexOf(message.tool_call_id ?? "");
      if (index < 0) return refusal(400, "A message with role 'tool' must answer a preceding message's 'tool_calls'.");
      open.splice(index, 1);
    } else if (open.length > 0) break;
    else open = message.tool_calls?.map(({ id }) => id) ?? [];
  }
  if (open.length === 0) return undefined;
  return refusal(400, `An assistant message with 'tool_calls' must be followed by tool messages. Missing: ${open}`);
}

function probeAnswer({ tools, messages }: ChatRequest): Turn | undefined {
  if (tools?.[0]?.function.name !== "report_code") return undefined;
  return call("report_code", { code: /\d+/.exec(textOf(messages.at(-1)))?.[0] });
}

/** A Chat Completions host on 127.0.0.1 that plays a script. */
export async function startModel(script: Script, options: ModelOptions = {}): Promise<ScriptedModel> {
  const { apiKey, answerProbe = true, models = [{ id: "scripted", object: "model" }] } = options;
  const queue = Array.isArray(script) ? [...script] : [];
  const seen: Pick<ScriptedModel, "requests" | "headers" | "timings"> = { requests: [], headers: [], timings: [] };
  let taken = 0;
  let connections = 0;

  async function nextTurn(request: ChatRequest): Promise<Turn> {
    const index = taken++;
    try {
      const turn = queue.shift() ?? (Array.isArray(script) ? undefined : await script(request, index));
      return turn ?? refusal(400, "The script has no more turns.");
    } catch (error) {
      return refusal(400, `The script threw: ${error}`);
    }
  }

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = Buffer.concat(await incoming.toArray());
    const timing = { receivedAt: performance.now(), endedAt: Number.NaN };
    const end = (): void => {
      timing.endedAt ||= performance.now();
    };
    response.once("close", end);
    await play(await choose(incoming, body, timing), response, { number: seen.requests.length, bytes: body.length });
    end();
    response.end();
  }

  async function choose(
    { method, url, headers }: IncomingMessage,
    body: Buffer,
    timing: ScriptedModel["timings"][number],
  ): Promise<Turn> {
    const wrongKey =
      apiKey !== undefined && headers.authorization !== `Bearer ${apiKey}`
        ? refusal(401, `Incorrect API key provided: ${headers.authorization?.slice(7)}.`, "invalid_api_key")
        : undefined;
    const route = `${method} ${url}`;
    if (route === "GET /v1/models") return wrongKey ?? httpError(200, { object: "list", data: models });
    if (route !== "POST /v1/chat/completions") return httpError(404, "404 page not found");

    const request: ChatRequest = JSON.parse(body.toString());
    const probe = answerProbe ? probeAnswer(request) : undefined;
    if (probe) return wrongKey ?? probe;
    seen.requests.push(request);
    seen.headers.push(headers);
    seen.timings.push(timing);
    return wrongKey ?? checkOrder(request.messages) ?? nextTurn(request);
  }

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    answer(incoming, response).catch(() => response.destroy());
  });
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");

  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    ...seen,
    connections: () => connections,
    push: (...turns) => void queue.push(...turns),
    toolResults: () => (seen.requests.at(-1)?.messages ?? []).filter(({ role }) => role === "tool").map(textOf),
    close,
    [Symbol.asyncDispose]: close,
  };
}
