import { isOverflow, isRateLimit, type Refusal } from "./errors";
import type { ModelSettings } from "./types";

/** Room for a file of a few thousand lines after some reasoning. A model with a lower limit says so: see `adapt`. */
const OUTPUT_CAP = 32_000;
const SMALLEST_CAP = 1024;

/** How requests differ between hosts and models. `dialectFor` makes the first guess and `adapt` corrects it. */
export interface Dialect {
  capField: "max_tokens" | "max_completion_tokens";
  /** Null leaves the limit to the host. */
  cap: number | null;
  /** Top-level fields of the body that a host may not know. */
  extras: Record<string, unknown>;
  /** Every assistant turn carries reasoning_content, if only an empty one. */
  alwaysReasoning: boolean;
  /** Every assistant turn with calls carries a thought signature, if only the placeholder. */
  alwaysSigned: boolean;
  cacheMarkers: boolean;
  /** Call ids may hold only letters, digits, "_" and "-". */
  plainIds: boolean;
}

const capWithin = (contextWindow: number): number => Math.min(OUTPUT_CAP, Math.ceil(contextWindow / 4));

export function dialectFor(settings: Pick<ModelSettings, "baseUrl" | "model" | "contextWindow">): Dialect {
  const { hostname } = new URL(settings.baseUrl);
  const at = (...domains: string[]): boolean => domains.some((domain) => `.${hostname}`.endsWith(`.${domain}`));
  const named = (pattern: RegExp): boolean => pattern.test(settings.model.toLowerCase());
  const openAi = at("openai.com", "azure.com");
  const openRouter = at("openrouter.ai");
  const completionCap = openAi || openRouter || at("minimax.io", "minimaxi.com") || named(/^(gpt-[5-9]|o\d)/);
  return {
    capField: completionCap ? "max_completion_tokens" : "max_tokens",
    cap: capWithin(settings.contextWindow ?? Number.POSITIVE_INFINITY),
    extras: {
      stream_options: { include_usage: true },
      // Not by name alone: a gateway may reach these models through the Responses API, where they can reason.
      ...(openAi && named(/^gpt-(5\.6|6-sol)/) && { reasoning_effort: "none" }),
      ...(at("z.ai", "bigmodel.cn") && { thinking: { type: "enabled", clear_thinking: false }, tool_stream: true }),
    },
    alwaysReasoning: at("deepseek.com", "moonshot.ai", "moonshot.cn") || named(/deepseek|kimi/),
    alwaysSigned: !openRouter && named(/gemini-(?![12]\b)/),
    cacheMarkers: named(/anthropic\/claude/) || (openRouter && named(/claude/)),
    plainIds: named(/claude/),
  };
}

export interface Adaptation {
  dialect: Dialect;
  /** Whether later requests need the change too. */
  lasting: boolean;
}

/** The dialect to try next, if the host's refusal says what it wants. Gateways hide the host, but not its words. */
export function adapt(dialect: Dialect, { status, message }: Refusal): Adaptation | undefined {
  if (![undefined, 400, 422].includes(status) || isRateLimit(message)) return undefined;
  const says = (pattern: RegExp): boolean => pattern.test(message);
  const change = (fields: Partial<Dialect>, lasting = true): Adaptation => ({
    dialect: { ...dialect, ...fields },
    lasting,
  });
  const { cap, capField, extras } = dialect;

  if (says(/tools with reasoning_effort/i) && !extras.reasoning_effort) {
    return change({ extras: { ...extras, reasoning_effort: "none" } });
  }
  if (says(/reasoning_content/) && says(/missing|must be passed|required/i) && !dialect.alwaysReasoning) {
    return change({ alwaysReasoning: true });
  }
  if (says(/thought.?signature/i) && !dialect.alwaysSigned) return change({ alwaysSigned: true });

  const unknownField = says(/unsupported|not supported|unknown|unrecognized|not permitted|unexpected|extra/i);
  const unwanted = Object.keys(extras).find((name) => name !== "reasoning_effort" && message.includes(name));
  if (unknownField && unwanted) {
    const { [unwanted]: _dropped, ...rest } = extras;
    return change({ extras: rest });
  }
  if (unknownField && says(/reasoning_content/) && dialect.alwaysReasoning) return change({ alwaysReasoning: false });

  if (cap === null) return undefined;
  const aboutCap = says(/max.?(completion.?|output.?|new.?)?tokens|in the (completion|output)|output tokens/i);
  if (!aboutCap) return undefined;
  if (isOverflow(message)) {
    // The cap counts against the window, so the prompt alone may still fit.
    const smaller = capWithin(Number(/context length is (?:only )?(\d+)/i.exec(message)?.[1]));
    return smaller < cap ? change({ cap: smaller }) : change({ cap: null }, false);
  }
  const limits = (message.match(/(?<![\w-])\d+(?![\w-])/g) ?? []).map(Number);
  const limit = Math.max(...limits.filter((number) => number < cap));
  if (limit >= SMALLEST_CAP) return change({ cap: limit });
  if (unknownField && message.includes(capField)) {
    return change({ capField: capField === "max_tokens" ? "max_completion_tokens" : "max_tokens" });
  }
  return change({ cap: null });
}
