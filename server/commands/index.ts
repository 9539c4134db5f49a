import * as ask from "./ask";
import type { CommandContext } from "./context";
import * as plan from "./plan";

interface Handler {
  /** `input` has been parsed with the command's own schema. Resolves with the report. */
  run(input: unknown, context: CommandContext): Promise<unknown>;
}

export const HOST_HANDLERS: ReadonlyMap<string, Handler> = new Map(Object.entries({ ask, plan }));
