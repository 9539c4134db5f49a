import type { ModelFault, Reply, ReplyDelta } from "@/protocol/model";

export interface Image {
  type: string;
  /** Base64. Read only when a request is built, so that a context holds no image in memory. */
  load(): Promise<string>;
}

/** A message object is never changed once made, so an adapter may cache its wire form by identity. */
export type Message =
  | { role: "user"; text: string }
  | { role: "assistant"; reply: Reply }
  | { role: "tool"; call: string; text: string; image?: Image; failed?: boolean };

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  /** Each assistant message with calls is followed at once by one tool message for each call. */
  messages: readonly Message[];
  tools: readonly ToolSpec[];
}

export interface StreamOptions {
  signal: AbortSignal;
  onDelta(delta: ReplyDelta): void;
}

export interface Model {
  vision: boolean;
  contextWindow: number | null;
  /** One attempt. Rejects with a ModelError, or with the signal's reason once it is aborted. */
  reply(request: ModelRequest, options: StreamOptions): Promise<Reply>;
}

export interface ModelSettings {
  baseUrl: string;
  apiKey: string;
  model: string;
  vision: boolean;
  contextWindow: number | null;
}

/** `message` is for people: what happened, in the provider's words where it gave any. It never holds the key. */
export class ModelError extends Error {
  constructor(
    readonly fault: ModelFault,
    message: string,
    /** Present if trying again may help; `afterMs` if the provider said how long to wait. */
    readonly retry?: { afterMs?: number },
  ) {
    super(message);
  }
}
