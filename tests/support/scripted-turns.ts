import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

/** An object is sent as one `data:` event; a string or bytes go on the wire as they are. */
export type Chunk = object | string | Uint8Array;

/** What the scripted model does with one request. Make one with the builders below. */
export interface Turn {
  text?: string;
  calls?: { name: string; arguments: string }[];
  cutOff?: boolean;
  chunks?: Chunk[];
  http?: { status: number; body: unknown; headers: Record<string, string> };
  msPerChunk?: number;
  /** What happens once half of the chunks are out. */
  midway?: Promise<unknown> | "reset";
}

export const say = (text: string): Turn => ({ text });

/** A string is sent as the raw arguments, so it can be broken JSON. */
export const call = (name: string, args: object | string): Turn => ({
  calls: [{ name, arguments: typeof args === "string" ? args : JSON.stringify(args) }],
});

export const shell = (command: string, timeout?: number): Turn => call("bash", { command, timeout });

/** Text and several calls in one reply. */
export const together = (...turns: Turn[]): Turn => ({
  ...Object.assign({}, ...turns),
  text: turns.map((turn) => turn.text ?? "").join(""),
  calls: turns.flatMap((turn) => turn.calls ?? []),
});

/** Ends with "length", halfway through the arguments of the last call if there is one. */
export const cutOff = (turn: Turn): Turn => ({
  ...turn,
  cutOff: true,
  calls: turn.calls?.map((made, index, all) =>
    index === all.length - 1 ? { ...made, arguments: made.arguments.slice(0, made.arguments.length / 2) } : made,
  ),
});

export const slowly = (turn: Turn, msPerChunk: number): Turn => ({ ...turn, msPerChunk });

/** Streams half, then waits. */
export const held = (turn: Turn, until: Promise<unknown>): Turn => ({ ...turn, midway: until });

/** Goes silent for good: halfway through `turn`, or before the headers if there is none. */
export const hang = (turn: Turn = chunks()): Turn => held(turn, new Promise(() => {}));

/** Drops the connection: halfway through `turn`, or before the headers if there is none. */
export const reset = (turn: Turn = chunks()): Turn => ({ ...turn, midway: "reset" });

/** A string body is sent as it is, anything else as JSON. */
export const httpError = (status: number, body: unknown, headers: Record<string, string> = {}): Turn => ({
  http: { status, body, headers },
});

/** Exactly these chunks: no finish reason and no `[DONE]` are added. */
export const chunks = (...list: Chunk[]): Turn => ({ chunks: list });

/** The usual envelope of a chunk, for `chunks`. */
export const delta = (fields: object, finishReason: string | null = null): object => ({
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta: fields, finish_reason: finishReason }],
});

/** Pieces of a few characters, as tokens are, but never so many that a long file makes a test slow. */
function pieces(text: string): string[] {
  const size = Math.max(8, Math.ceil(text.length / 60));
  return text.match(new RegExp(`.{1,${size}}`, "gsu")) ?? [];
}

function chunksOf({ text = "", calls = [], cutOff }: Turn, { number, bytes }: Asked): Chunk[] {
  const usage = { prompt_tokens: Math.ceil(bytes / 4), completion_tokens: JSON.stringify([text, calls]).length >> 2 };
  return [
    delta({ role: "assistant", content: "" }),
    ...pieces(text).map((content) => delta({ content })),
    ...calls.flatMap(({ name, arguments: args }, index) => [
      delta({
        tool_calls: [{ index, id: `call_${number}_${index}`, type: "function", function: { name, arguments: "" } }],
      }),
      ...pieces(args).map((piece) => delta({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    // One chunk on the wire, so that half of even the shortest reply holds some of its content.
    `${event(delta({}, cutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop"))}${event({ choices: [], usage })}data: [DONE]\n\n`,
  ];
}

export const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;

interface Asked {
  number: number;
  bytes: number;
}

/** Writes all of the turn but does not end the response. */
export async function play(turn: Turn, response: ServerResponse, asked: Asked): Promise<void> {
  if (turn.http) {
    const { status, body, headers } = turn.http;
    const isText = typeof body === "string";
    response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
    response.write(isText ? body : JSON.stringify(body));
    return;
  }
  response.setHeader("content-type", "text/event-stream");
  const send = async (list: Chunk[]): Promise<void> => {
    for (const chunk of list) {
      if (turn.msPerChunk) await sleep(turn.msPerChunk);
      if (response.destroyed) return;
      response.write(typeof chunk === "string" || chunk instanceof Uint8Array ? chunk : event(chunk));
    }
  };
  const all = turn.chunks ?? chunksOf(turn, asked);
  const half = Math.ceil(all.length / 2);
  await send(all.slice(0, half));
  if (turn.midway === "reset") {
    response.socket?.destroySoon();
    return new Promise((resolve) => response.once("close", resolve));
  }
  await turn.midway;
  await send(all.slice(half));
}
