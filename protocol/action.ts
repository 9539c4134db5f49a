import { parse } from "partial-json";
import type { Entry, EventOf } from "./events";
import { isGitInternal, WORKSPACE } from "./tree";

/** A tool call as far as it can be read. Arguments that are missing, broken or not yet typed are empty. */
export interface Call {
  tool: string;
  raw: string;
  command: string;
  path: string;
  content: string;
  old: string;
  new: string;
}

/** A point of the timeline: a tool call or, with `byUser`, a change that the user made to files. */
export interface Action {
  kind: "action";
  /** The event that started it. */
  seq: number;
  /** The event that last changed it. */
  revision: number;
  at: number;
  /** The event with which it was over. */
  end?: number;
  /** The log's number for a tool call; 0 for the user's change. */
  number: number;
  byUser?: "editor" | "terminal";
  call: Call;
  /** The id of the plan step that it belongs to. */
  step?: number;
  commands: { name: string; report: unknown }[];
  changes: Map<string, { before?: Entry; after?: Entry }>;
  result?: EventOf<"action_finished">;
  /** Set once the job that it became has ended. */
  jobEnd?: { exitCode: number | null };
}

/** The file that best shows what an action changed: one that it left, or else one that it deleted. */
export function mainChange({ changes }: Action): string | undefined {
  let deleted: string | undefined;
  for (const [path, { before, after }] of changes) {
    if (isGitInternal(path)) continue;
    if (after?.kind === "file") return path;
    if (!after && before?.kind === "file") deleted ??= path;
  }
  return deleted;
}

export const workspacePath = (path: string): string => path.replace(new RegExp(`^(${WORKSPACE}/|\\./)+`), "");

function readFields(json: string): Record<string, unknown> {
  try {
    return Object(parse(json));
  } catch {
    return {};
  }
}

export function readCall({ name, arguments: raw }: { name: string; arguments: string }): Call {
  const fields = readFields(raw);
  const text = (key: string): string => (typeof fields[key] === "string" ? fields[key] : "");
  return {
    tool: name,
    raw,
    command: text("command"),
    path: workspacePath(text("path")),
    content: text("content"),
    old: text("old"),
    new: text("new"),
  };
}

// A quote may be left open, since the model may still be typing.
const WORD_PART = String.raw`>&|[^'"\\;&|\n]|\\(?:[^]|$)|'[^']*(?:'|$)|"(?:[^"\\]|\\(?:[^]|$))*(?:"|$)`;
const PLAN_COMMAND = new RegExp(
  String.raw`\s*(?:cd \S+ *&&\s*)?plan(?![^\s;&])((?:${WORD_PART})*)(?:&&|;|\n|&?$)`,
  "gy",
);

/** Splits off the `plan` commands that lead a command line, and counts those that change the plan. */
export function splitPlanCommands(command: string): { changes: number; rest: string } {
  const matches = [...command.matchAll(PLAN_COMMAND)];
  return {
    changes: matches.filter(([, words = ""]) => /^[\s\\]*(set|update|mark)\b/.test(words)).length,
    rest: command.slice(matches.reduce((length, [match]) => length + match.length, 0)).trim(),
  };
}

/** The steps in the thread already say all that such a call does. */
export const onlyPlans = ({ tool, command }: Call): boolean =>
  tool === "bash" && command.trim() !== "" && splitPlanCommands(command).rest === "";
