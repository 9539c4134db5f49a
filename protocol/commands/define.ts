import type { z } from "zod";

/**
 * A command that agents run in the shell. Parsing and help come from `input`: an object, or a union of objects told
 * apart by `verb`. A field is an option unless it is wrapped in `positional`; `.describe()` is its help.
 */
export interface Command<Input extends z.ZodType = z.ZodType, Report extends z.ZodType = z.ZodType> {
  name: string;
  runs: "sandbox" | "host";
  /** With `summary`, the command's line in the system prompt. */
  usage: string;
  summary: string;
  /** The rest of `--help`. */
  details?: string;
  input: Input;
  report: Report;
  /** What is printed, unless `--json` asks for the report itself. */
  text(report: z.output<Report>): string;
  exitCode?(report: z.output<Report>): number;
}

export function defineCommand<Input extends z.ZodType, Report extends z.ZodType>(
  command: Command<Input, Report>,
): Command<Input, Report> {
  return command;
}

export function positional<Field extends z.ZodType>(field: Field): Field {
  return field.meta({ ...field.meta(), positional: true });
}

export function short<Field extends z.ZodType>(letter: string, field: Field): Field {
  return field.meta({ ...field.meta(), short: letter });
}

export type InputOf<Of extends Command> = z.output<Of["input"]>;
export type ReportOf<Of extends Command> = z.output<Of["report"]>;

/** A failure that the agent can mend. Its message says how, and is printed without a stack. */
export class CommandError extends Error {}
