import type { EventOf } from "@/protocol/events";
import { count } from "@/protocol/format";
import type { ExecResult, FileToolResult } from "@/protocol/link/messages";
import type { StoredBlob } from "@/server/store/blobs";

/** What an action came to, in words for the model and details for the screen. */
export type Result = Pick<EventOf<"action_finished">, "outcome" | "text" | "detail">;

export const failure = (text: string): Result => ({ outcome: "failed", text });
export const skipped = (why: string): Result => ({ outcome: "skipped", text: `Not run: ${why}.` });
export const interrupted = (why: string): Result => ({
  outcome: "interrupted",
  text: `This call was interrupted; it may have partly run (${why}). Check what it did before you repeat it.`,
});

/** Notes follow the output, each in brackets on a line of its own, and never change it. */
export function withNotes(output: string, notes: string[]): string {
  if (notes.length === 0) return output;
  return `${output}${output === "" || output.endsWith("\n") ? "" : "\n"}${notes.map((note) => `[${note}]`).join("\n")}`;
}

export interface BashFacts {
  action: number;
  seconds: number;
  cwdBefore: string;
  stopped: boolean;
  whole?: StoredBlob;
}

export function bashResult(result: ExecResult, { action, seconds, cwdBefore, stopped, whole }: BashFacts): Result {
  const { output, cwd, job } = result;
  const handle = `job ${action}: job wait|log|kill ${action}`;
  const notes = [
    !result.validText && "Bytes that are not UTF-8 show as \ufffd.",
    job === "timeout" && `Still running after ${seconds} s, as ${handle}`,
    job === "detached" && `The user stepped in. The command is still running, as ${handle}`,
    job === "background" && !stopped && `Background processes go on as ${handle}`,
    stopped && "The command was interrupted; it may have partly run.",
    !stopped &&
      Boolean(result.exitCode) &&
      `exit code ${result.exitCode}${result.exitCode === 137 ? ": killed, perhaps for using too much memory" : ""}`,
    cwd !== cwdBefore && `The working directory is now ${cwd}`,
  ].filter((note) => typeof note === "string");
  const exitCode = stopped ? null : result.exitCode;
  return {
    outcome: stopped ? "interrupted" : exitCode ? "failed" : "ok",
    text: withNotes(output, output === "" && notes.length === 0 ? ["no output"] : notes),
    detail: {
      tool: "bash",
      exitCode,
      job: job && !stopped ? action : undefined,
      outputLength: output.length,
      whole,
      cwd,
    },
  };
}

export function fileResult(result: Exclude<FileToolResult, { kind: "image" }>): Result {
  if (result.kind === "error") return failure(`Error: ${result.message}`);
  const { path } = result;
  switch (result.kind) {
    case "text": {
      const { text, firstLine, notes } = result;
      return {
        outcome: "ok",
        text: withNotes(text, notes),
        detail: { tool: "read", path, firstLine, outputLength: text.length },
      };
    }
    case "written":
      return {
        outcome: "ok",
        text: `Wrote ${path} (${count(result.lines, "line")}).`,
        detail: { tool: "write", path, lines: result.lines },
      };
    case "edited": {
      const { line, added, removed } = result;
      return {
        outcome: "ok",
        text: `Edited ${path} at line ${line} (+${added} -${removed}).`,
        detail: { tool: "edit", path, added, removed },
      };
    }
  }
}

export function imageResult(path: string, image: { blob: string; type: string }, note?: string): Result {
  return {
    outcome: "ok",
    text: withNotes(`Image of ${path}`, note ? [note] : []),
    detail: { tool: "read", path, firstLine: 1, outputLength: 0, image },
  };
}
