import OpenAI from "openai";
import { Agent, fetch } from "undici";
import { type Host, wrongAddress } from "./errors";
import { isObject, parseJson } from "./json";

// Node's own fetch drops a connection after 4 idle seconds, less than many commands take, and gives up on a
// slow local model after 5 minutes. Callers set their own time limits.
const dispatcher = new Agent({ keepAliveTimeout: 60_000, headersTimeout: 0, bodyTimeout: 0 });

export function headersFor({ baseUrl, apiKey }: Host): Record<string, string> {
  return {
    accept: "application/json",
    // Some local servers want the header although they accept any key.
    authorization: `Bearer ${apiKey || "none"}`,
    "content-type": "application/json",
    "user-agent": "Handiwork",
    // Its list of models is part of its native API.
    ...(new URL(baseUrl).hostname === "api.anthropic.com" && {
      "x-api-key": apiKey,
      "anthropic-version": "2023-06-01",
    }),
  };
}

/** The SDK keeps only a top-level `error`. Gemini sends `[{error}]`, vLLM `{message}`, a proxy plain text. */
function errorIn(text: string): unknown {
  const [body = text] = [parseJson(text)].flat();
  if (!isObject(body)) return body ?? text;
  if (typeof body.error === "string") return { message: body.error, ...body };
  return body.error ?? body;
}

export function createClient(host: Host): OpenAI {
  // These replace the SDK's headers, which would carry OPENAI_ORG_ID or OPENAI_CUSTOM_HEADERS to any host.
  const headers = headersFor(host);
  const { origin, pathname, searchParams } = new URL(host.baseUrl);
  return new OpenAI({
    baseURL: origin + pathname.replace(/\/+$/, ""),
    defaultQuery: Object.fromEntries(searchParams),
    apiKey: "replaced",
    maxRetries: 0,
    logLevel: "off",
    timeout: 60 * 60_000,
    async fetch(url, { method, body, signal } = {}) {
      const request = { method, headers, signal, dispatcher, body: body instanceof Uint8Array ? body : undefined };
      // undici declares its own copy of the standard Response type.
      const response = (await fetch(String(url), request)) as unknown as Response;
      if (response.ok) return response;
      const error = errorIn(await response.text());
      return Response.json({ error }, { status: response.status, headers: response.headers });
    },
  });
}

/** A base URL without its /v1 often leads to the host's web site, which answers 200 to anything. */
export async function rejectWebPage(response: Response, host: Host): Promise<void> {
  if (!response.headers.get("content-type")?.includes("html")) return;
  await response.body?.cancel();
  throw wrongAddress(host, "a web page, not a model API");
}
