import http2, { type ClientHttp2Session, type ClientHttp2Stream, type ServerHttp2Stream } from "node:http2";
import type { Duplex, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { messageOf } from "@/protocol/format";

// In MB. At Node's default of 10, ordinary traffic ends the session, and with it the sandbox.
const SESSION = { maxSessionMemory: 256 };
const ARGUMENTS = "x-arguments";
const ignore = (): void => {};

/** The other side answered with an error; the link itself is fine. */
export class RemoteError extends Error {}

/** Returns a value to send as JSON, or nothing after responding through the stream itself. */
export type Route = (stream: ServerHttp2Stream, headerArguments: unknown) => Promise<unknown>;

export function connectOver(pipe: Duplex): ClientHttp2Session {
  const session = http2.connect("http://link", { ...SESSION, createConnection: () => pipe });
  // Each open stream hears of the failure, and the owner watches for "close".
  return session.on("error", ignore);
}

export function serveOver(pipe: Duplex, routes: Record<string, Route>): void {
  const server = http2.createServer({ ...SESSION, settings: { maxConcurrentStreams: 256 } });
  server.on("stream", async (stream, headers) => {
    stream.on("error", ignore);
    const send = (status: number, body: string): void => {
      if (stream.destroyed) return;
      stream.respond({ ":status": status });
      stream.end(body);
      stream.resume();
    };
    try {
      const name = String(headers[":path"]).slice(1);
      const route = Object.hasOwn(routes, name) ? routes[name] : undefined;
      if (!route) throw new Error(`no route named ${name}`);
      const encoded = headers[ARGUMENTS];
      const answer = await route(stream, encoded && JSON.parse(decodeURIComponent(String(encoded))));
      if (!stream.headersSent) send(200, JSON.stringify(answer ?? null));
    } catch (error) {
      if (stream.headersSent) stream.close(http2.constants.NGHTTP2_INTERNAL_ERROR);
      else send(500, messageOf(error));
    }
  });
  server.emit("connection", pipe);
}

export async function readText(stream: Readable, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxBytes) {
      stream.destroy();
      throw new Error(`a message on the sandbox link is over ${maxBytes} bytes`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Sends `input` as the JSON body or, when there are `bytes` to send, as a header. Resolves with the response. */
export function request(
  session: ClientHttp2Session,
  route: string,
  input: unknown,
  bytes?: Readable,
): Promise<ClientHttp2Stream> {
  return new Promise((resolve, reject) => {
    const json = JSON.stringify(input ?? null);
    const headers = bytes && { [ARGUMENTS]: encodeURIComponent(json) };
    const stream = session.request({ ":method": "POST", ":path": `/${route}`, ...headers });
    stream.on("error", reject);
    stream.on("close", () => reject(new Error("the sandbox link closed")));
    stream.on("response", (response) => {
      if (response[":status"] === 200) resolve(stream);
      else readText(stream, 65_536).then((text) => reject(new RemoteError(text)), reject);
    });
    if (bytes) pipeline(bytes, stream).catch(reject);
    else stream.end(json);
  });
}
