import { createHash } from "node:crypto";
import type { Reply } from "@/protocol/model";
import { Echo, type Fields } from "./chunk";
import type { Dialect } from "./dialect";
import { isObject, parseJson } from "./json";
import type { Image, Message, ModelRequest, ModelSettings } from "./types";

const LONGEST_ID = 40;
const PLACEHOLDER_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };

/** Everything that the wire form of a message depends on, besides the message. */
type Form = Pick<Dialect, "alwaysReasoning" | "alwaysSigned" | "plainIds"> & { identity: string; vision: boolean };

/** The value of `Reply.model`. It is stored and shown, so it leaves out any secret in the URL. */
export const identityOf = ({ baseUrl, model }: ModelSettings): string => `${new URL(baseUrl).host}/${model}`;

/** Half of a surrogate pair, left where text was cut, makes strict hosts reject the whole body. */
function encode(value: unknown): string {
  return JSON.stringify(value, (_name, field) =>
    typeof field === "string" ? field.replace(/\p{Cs}/gu, "\ufffd") : field,
  );
}

function wireId(id: string, form: Form): string {
  if (id.length <= LONGEST_ID && (!form.plainIds || /^[\w-]+$/.test(id))) return id;
  return `call_${createHash("sha256").update(id).digest("hex").slice(0, 24)}`;
}

function assistantTurn(reply: Reply, form: Form): Fields | undefined {
  const hasText = reply.text.trim() !== "";
  if (!hasText && reply.calls.length === 0) return undefined;
  const echo = reply.model === form.identity ? Echo.safeParse(reply.echo).data : undefined;
  const isSigned = echo && (Object.keys(echo.calls).length > 0 || "reasoning_details" in echo.message);
  const placeholder = form.alwaysSigned && !isSigned ? PLACEHOLDER_SIGNATURE : undefined;
  const calls = reply.calls.map((call, index) => ({
    id: wireId(call.id, form),
    type: "function",
    // Hosts check the history too, so one malformed call would fail every later request.
    function: {
      name: call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
      arguments: isObject(parseJson(call.arguments)) ? call.arguments : "{}",
    },
    extra_content: echo?.calls[call.id] ?? (index === 0 ? placeholder : undefined),
  }));
  return {
    role: "assistant",
    content: hasText ? reply.text : null,
    ...(form.alwaysReasoning && { reasoning_content: "" }),
    ...echo?.message,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function contentOf(text: string, marked: boolean): string | Fields[] {
  const filled = text.trim() ? text : "(empty)";
  return marked ? [{ type: "text", text: filled, cache_control: { type: "ephemeral" } }] : filled;
}

/** With its leading comma, or empty for a turn that is left out. */
function encodeMessage(message: Message, form: Form, marked: boolean): Buffer {
  let turn: Fields | undefined;
  if (message.role === "assistant") turn = assistantTurn(message.reply, form);
  else if (message.role === "user") turn = { role: "user", content: contentOf(message.text, marked) };
  else {
    const note = message.image && !form.vision ? "\n(The image is left out: you cannot see images.)" : "";
    turn = { role: "tool", tool_call_id: wireId(message.call, form), content: contentOf(message.text + note, marked) };
  }
  return Buffer.from(turn ? `,${encode(turn)}` : "");
}

/** Tool messages hold only text, so their images follow in a user message. */
async function encodeImages(images: { id: string; image: Image }[]): Promise<Buffer> {
  const parts = await Promise.all(
    images.map(async ({ id, image }) => [
      { type: "text", text: `The image from tool call ${id}:` },
      { type: "image_url", image_url: { url: `data:${image.type};base64,${await image.load()}` } },
    ]),
  );
  return Buffer.from(`,${JSON.stringify({ role: "user", content: parts.flat() })}`);
}

/** Each message is encoded once, so that a request costs a copy of its bytes and little more. */
const encoded = new WeakMap<Message, { formKey: string; bytes: Buffer }>();

/** The JSON body. Messages come last and never change, so a request extends the one before and caches hold. */
export async function buildBody(request: ModelRequest, settings: ModelSettings, dialect: Dialect): Promise<Buffer> {
  const { alwaysReasoning, alwaysSigned, plainIds, cacheMarkers } = dialect;
  const form = { alwaysReasoning, alwaysSigned, plainIds, identity: identityOf(settings), vision: settings.vision };
  const formKey = JSON.stringify(form);
  const { messages, tools } = request;
  const head = JSON.stringify({
    model: settings.model,
    stream: true,
    ...dialect.extras,
    [dialect.capField]: dialect.cap ?? undefined,
    tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
  });
  const system = encode({ role: "system", content: contentOf(request.system, cacheMarkers) });
  const parts: Buffer[] = [Buffer.from(`${head.slice(0, -1)},"messages":[${system}`)];

  const marked = cacheMarkers ? messages.findLastIndex(({ role }) => role !== "assistant") : -1;
  const images: Parameters<typeof encodeImages>[0] = [];
  const loading: Promise<void>[] = [];
  messages.forEach((message, index) => {
    let entry = encoded.get(message);
    if (entry?.formKey !== formKey) {
      entry = { formKey, bytes: encodeMessage(message, form, false) };
      encoded.set(message, entry);
    }
    parts.push(index === marked ? encodeMessage(message, form, true) : entry.bytes);
    if (message.role !== "tool" || !form.vision) return;
    if (message.image) images.push({ id: wireId(message.call, form), image: message.image });
    if (images.length === 0 || messages[index + 1]?.role === "tool") return;
    const place = parts.length++;
    loading.push(
      encodeImages(images.splice(0)).then((bytes) => {
        parts[place] = bytes;
      }),
    );
  });
  await Promise.all(loading);
  return Buffer.concat([...parts, Buffer.from("]}")]);
}
