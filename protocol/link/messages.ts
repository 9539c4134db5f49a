import { z } from "zod";
import { type Entry, FileChange } from "@/protocol/events";
import type { ToolUse } from "@/protocol/tools";
import { DERIVED_FILES, type DerivedFile } from "@/protocol/tree";

// The daemon trusts the host, so what goes down the link has types only. What comes up has schemas.

export interface ExecRequest {
  action: number;
  command: string;
  cwd: string;
  timeoutMs: number;
  /** Output longer than this many bytes is cut to head and tail. */
  budget: number;
}

export interface FileToolRequest {
  use: Exclude<ToolUse, { name: "bash" }>;
  cwd: string;
  budget: number;
  /** The model can see, so a PDF's page is drawn for it. Otherwise it gets the page's text. */
  vision: boolean;
}

export interface PushRequest {
  path: string;
  entry: Entry;
}

/** With `unlessFolder`, only what stands in a folder's way is removed. */
export interface RemoveRequest {
  path: string;
  unlessFolder: boolean;
}

export interface DerivedRequest {
  name: DerivedFile;
  text: string;
}

export const ExecResult = z.object({
  output: z.string(),
  exitCode: z.number().nullable(),
  /** Why processes of the command are still running, as a job. */
  job: z.enum(["timeout", "detached", "background"]).optional(),
  /** The file with the whole output, if `output` is an excerpt. */
  log: z.string().optional(),
  validText: z.boolean(),
  cwd: z.string().max(4096),
});
export type ExecResult = z.infer<typeof ExecResult>;

export const ExecFrame = z.union([z.object({ text: z.string() }), z.object({ result: ExecResult })]);
export type ExecFrame = z.infer<typeof ExecFrame>;

const path = z.string().max(4096);
export const FileToolResult = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("error"), message: z.string() }),
  z.object({ kind: z.literal("text"), path, text: z.string(), firstLine: z.number(), notes: z.array(z.string()) }),
  z.object({
    kind: z.literal("image"),
    path,
    type: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
    /** For a PDF: the file that its page was drawn into, and which page that is. */
    page: z.object({ file: path, note: z.string() }).optional(),
  }),
  z.object({ kind: z.literal("written"), path, lines: z.number() }),
  z.object({ kind: z.literal("edited"), path, line: z.number(), added: z.number(), removed: z.number() }),
]);
export type FileToolResult = z.infer<typeof FileToolResult>;

export const ScanResult = z.object({
  /** Since the last scan; the first scan lists everything. A blob name here is only the daemon's claim. */
  changes: z.array(FileChange),
  /** Derived files that something changed, and that were put back. */
  restored: z.array(z.enum(DERIVED_FILES)),
  /** New entries were left out because the workspace has too many. */
  overflow: z.boolean(),
});
export type ScanResult = z.infer<typeof ScanResult>;

const from = { action: z.number(), name: z.string() };
export const HostCall = z.discriminatedUnion("kind", [
  /** Run a command that needs the host. */
  z.object({ kind: z.literal("run"), ...from, input: z.unknown() }),
  /** Record what a command did inside the sandbox. */
  z.object({ kind: z.literal("report"), ...from, report: z.unknown() }),
  z.object({ kind: z.literal("job_ended"), job: z.number(), exitCode: z.number().nullable(), watched: z.boolean() }),
]);
export type HostCall = z.infer<typeof HostCall>;

export interface JobCall {
  kind: "job";
  verb: "list" | "log" | "wait" | "kill";
  id?: number;
  waitMs?: number;
}

export type Answer = { report?: unknown } | { error: string };
