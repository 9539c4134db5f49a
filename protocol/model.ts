import { z } from "zod";

/** `arguments` is the text that the model sent, which need not be valid JSON. */
export const ToolCall = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof ToolCall>;

/** `input` includes `cached`. */
export const Usage = z.object({ input: z.number(), cached: z.number(), output: z.number() });
export type Usage = z.infer<typeof Usage>;

export const Reply = z.object({
  /** Identifies the host and model, so that `echo` goes back only to where it came from. */
  model: z.string(),
  text: z.string(),
  /** Reasoning as people read it. What the provider needs back is in `echo`. */
  reasoning: z.string(),
  calls: z.array(ToolCall),
  /** The output limit ended the reply, so its calls must not run. */
  cutOff: z.boolean(),
  /** Known only to the adapter that made it. */
  echo: z.unknown().optional(),
  usage: Usage.optional(),
});
export type Reply = z.infer<typeof Reply>;

/** A piece of a reply in flight. `index` counts the reply's calls from 0; `text` extends the call's arguments. */
export type ReplyDelta =
  | { kind: "text"; text: string }
  | { kind: "reasoning"; text: string }
  | { kind: "call"; index: number; name: string; text: string };

export const ModelFault = z.enum([
  "no_model",
  "bad_key",
  "no_balance",
  "unknown_model",
  "context_full",
  "rate_limited",
  "unreachable",
  "refused",
]);
export type ModelFault = z.infer<typeof ModelFault>;
