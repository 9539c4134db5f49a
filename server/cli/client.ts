import { io, type Socket } from "socket.io-client";
import type { z } from "zod";
import { ApiError } from "@/protocol/api";
import { type ClientMessages, type ServerMessages, SOCKET_PATH } from "@/protocol/socket";

export class ApiRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The HTTP API and the socket, as any script can use them. */
export class Client {
  private readonly headers: { authorization: string };

  constructor(
    readonly url: string,
    token: string,
  ) {
    this.headers = { authorization: `Bearer ${token}` };
  }

  /** A Blob is sent as it is, anything else as JSON. */
  async fetch(method: string, path: string, body?: unknown): Promise<Response> {
    const isBytes = body instanceof Blob;
    const response = await fetch(`${this.url}/api${path}`, {
      method,
      headers: { ...this.headers, "content-type": isBytes ? "application/octet-stream" : "application/json" },
      body: isBytes ? body : JSON.stringify(body),
    }).catch((error) => {
      throw new Error(`Cannot reach Handiwork at ${this.url}: ${error.cause?.code ?? error.message}`);
    });
    if (response.ok) return response;
    const refusal = ApiError.safeParse(await response.json().catch(() => undefined));
    throw new ApiRefusal(
      response.status,
      refusal.data?.error ?? `${this.url} answered with status ${response.status}.`,
    );
  }

  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return schema.parse(await (await this.fetch("GET", path)).json());
  }

  async post<Value>(path: string, body: unknown, schema: z.ZodType<Value>): Promise<Value> {
    return schema.parse(await (await this.fetch("POST", path, body)).json());
  }

  socket(): Socket<ServerMessages, ClientMessages> {
    const retries = { reconnectionAttempts: 20, reconnectionDelay: 500, reconnectionDelayMax: 2000 };
    return io(this.url, {
      path: SOCKET_PATH,
      transports: ["websocket"],
      extraHeaders: this.headers,
      forceNew: true,
      ...retries,
    });
  }
}
