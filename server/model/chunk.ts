import { z } from "zod";
import type { Usage } from "@/protocol/model";

const text = z.string().nullish();
const tokens = z.number().nullish();

const WireUsage = z
  .object({
    prompt_tokens: z.number(),
    completion_tokens: tokens,
    prompt_tokens_details: z.object({ cached_tokens: tokens }).nullish(),
    prompt_cache_hit_tokens: tokens,
    cached_tokens: tokens,
  })
  .transform(
    (usage): Usage => ({
      input: usage.prompt_tokens,
      cached: usage.prompt_tokens_details?.cached_tokens || usage.prompt_cache_hit_tokens || usage.cached_tokens || 0,
      output: usage.completion_tokens ?? 0,
    }),
  )
  // Odd figures are no reason to lose a reply.
  .optional()
  .catch(undefined);

export const Fields = z.record(z.string(), z.unknown());
export type Fields = z.infer<typeof Fields>;

const CallDelta = z.object({
  index: z.number().nullish(),
  id: text,
  function: z
    .object({ name: text, arguments: z.union([text, Fields.transform((fields) => JSON.stringify(fields))]).optional() })
    .nullish(),
  extra_content: Fields.nullish(),
});
export type CallDelta = z.infer<typeof CallDelta>;

const Delta = z.object({
  content: text,
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_details: z.array(Fields).nullish(),
  extra_content: Fields.nullish(),
  tool_calls: z.array(CallDelta).nullish(),
});
export type Delta = z.infer<typeof Delta>;

/** One event of a stream, or the whole answer of a host that does not stream. Any part may be missing. */
export const Chunk = z.object({
  choices: z
    .array(
      z.object({
        delta: Delta.nullish(),
        message: Delta.nullish(),
        finish_reason: text,
        usage: WireUsage,
        error: Fields.nullish(),
      }),
    )
    .nullish(),
  usage: WireUsage,
});
export type Chunk = z.infer<typeof Chunk>;

/** What a host wants back with a reply of its own. It is stored in the log, so old forms must stay readable. */
export const Echo = z.object({
  /** Fields of the assistant message, under the names they came in. */
  message: Fields,
  /** `extra_content` by the id of its call. */
  calls: z.record(z.string(), Fields),
});
export type Echo = z.infer<typeof Echo>;
