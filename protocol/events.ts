import { z } from "zod";
import { ModelFault, Reply } from "./model";

/** Stored with each task, in its first event. */
export const LOG_FORMAT = 1;

export const BlobName = z.string().regex(/^[0-9a-f]{64}$/);

/** Relative to /workspace. A byte that is not UTF-8 stands as the lone surrogate U+DC00 plus that byte. */
export const WorkspacePath = z
  .string()
  .max(4096)
  .refine(
    (path) => !path.includes("\0") && path.split("/").every((part) => part !== "" && part !== "." && part !== ".."),
    "not a path inside the workspace",
  );

const Mode = z.number().int().min(0).max(0o777);

export const Entry = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), blob: BlobName, size: z.number(), mode: Mode }),
  z.object({ kind: z.literal("folder"), mode: Mode }),
  z.object({ kind: z.literal("link"), target: z.string().max(4096) }),
  z.object({ kind: z.literal("omitted"), size: z.number(), reason: z.enum(["too_large", "unreadable"]) }),
]);
export type Entry = z.infer<typeof Entry>;

/** A null entry is a deletion. */
export const FileChange = z.object({ path: WorkspacePath, entry: Entry.nullable() });
export type FileChange = z.infer<typeof FileChange>;

export const Move = z.object({ from: WorkspacePath, to: WorkspacePath });
export type Move = z.infer<typeof Move>;

export const Attachment = z.object({ path: WorkspacePath, blob: BlobName, size: z.number() });
export type Attachment = z.infer<typeof Attachment>;

export const StepStatus = z.enum(["not_started", "in_progress", "completed", "blocked", "skipped"]);
/** `id` stays with a step when steps are reworded, added or removed. */
export const Step = z.object({ id: z.number(), title: z.string(), status: StepStatus, note: z.string().optional() });
export type Step = z.infer<typeof Step>;

/** "waiting" is for the answer to a question. */
export const TaskStatus = z.enum(["queued", "running", "waiting", "paused", "stopped", "done", "failed"]);
export type TaskStatus = z.infer<typeof TaskStatus>;

/** Why a task paused or failed. `message` is for people: what happened and what to do. */
export const Cause = z.object({
  kind: z.enum([...ModelFault.options, "user", "no_sandbox", "internal"]),
  message: z.string(),
});
export type Cause = z.infer<typeof Cause>;

/** What the screen shows of a finished action. Paths are relative to /workspace where they lie inside it. */
export const ActionDetail = z.discriminatedUnion("tool", [
  z.object({
    tool: z.literal("bash"),
    /** Null if it was stopped or goes on as a job. */
    exitCode: z.number().nullable(),
    job: z.number().optional(),
    /** The action's `text` up to this length is the output or its excerpt; the rest is notes for the model. */
    outputLength: z.number(),
    /** All of the output, where `text` has only an excerpt. */
    whole: z.object({ blob: BlobName, size: z.number() }).optional(),
    cwd: z.string(),
  }),
  z.object({
    tool: z.literal("read"),
    path: z.string(),
    firstLine: z.number(),
    /** As for bash: how much of `text` is the file's. */
    outputLength: z.number(),
    image: z.object({ blob: BlobName, type: z.string() }).optional(),
  }),
  z.object({ tool: z.literal("write"), path: z.string(), lines: z.number() }),
  z.object({ tool: z.literal("edit"), path: z.string(), added: z.number(), removed: z.number() }),
]);
export type ActionDetail = z.infer<typeof ActionDetail>;

export const LEAD = "lead";
const agent = z.string();
/** Actions are numbered from 1 within a task. */
const action = z.number();

export const EventBody = z.discriminatedUnion("type", [
  z.object({ type: z.literal("created"), format: z.number(), title: z.string(), example: z.string().optional() }),
  z.object({ type: z.literal("titled"), title: z.string() }),
  /** The events before this one are a copy of the start of task `from`. */
  z.object({ type: z.literal("forked"), from: z.string(), title: z.string() }),
  z.object({ type: z.literal("status"), status: TaskStatus, cause: Cause.optional() }),
  /** From the user. Its attachments join the file tree. */
  z.object({
    type: z.literal("message"),
    id: z.string(),
    text: z.string(),
    attachments: z.array(Attachment),
    timeZone: z.string(),
    web: z.boolean(),
  }),
  /** `seen` is the last event that the model's request covered. */
  z.object({ type: z.literal("reply"), agent, seen: z.number(), ...Reply.shape }),
  z.object({
    type: z.literal("retry"),
    agent,
    attempt: z.number(),
    of: z.number(),
    waitMs: z.number(),
    reason: z.string(),
  }),
  /** From the system to an agent. `gate` is there when it says why the agent may not finish yet. */
  z.object({ type: z.literal("notice"), agent, text: z.string(), gate: z.enum(["plan", "cut_off"]).optional() }),
  /** `call` is the id of a call in the agent's last reply. */
  z.object({ type: z.literal("action_started"), agent, action, call: z.string() }),
  /** `text` is what the model reads. An action that never ran, or was cut short, has no `detail`. */
  z.object({
    type: z.literal("action_finished"),
    agent,
    action,
    outcome: z.enum(["ok", "failed", "skipped", "interrupted"]),
    text: z.string(),
    detail: ActionDetail.optional(),
  }),
  z.object({ type: z.literal("command"), agent, action, name: z.string(), report: z.unknown() }),
  z.object({ type: z.literal("plan"), agent, action: action.optional(), steps: z.array(Step) }),
  /** The user's next message answers it. */
  z.object({ type: z.literal("question"), agent, action, text: z.string(), options: z.array(z.string()) }),
  z.object({
    type: z.literal("files"),
    author: z.string(),
    action: action.optional(),
    /**
     * For the user's changes. Those from the editor are stored first, and reach the sandbox afterwards. With `action`,
     * the user typed in the terminal while it ran, so either may have made them.
     */
    via: z.enum(["editor", "terminal"]).optional(),
    /** A volume renames this path, which takes along what the history leaves out. */
    moved: Move.optional(),
    changes: z.array(FileChange),
  }),
  /** A job has the number of the action that started it. */
  z.object({ type: z.literal("job_ended"), agent, job: z.number(), exitCode: z.number().nullable() }),
  z.object({
    type: z.literal("sandbox"),
    /** "rebuilt": started on a new volume, without the folders that history leaves out. "cleared": processes ended. */
    state: z.enum(["started", "rebuilt", "cleared", "stopped", "lost"]),
  }),
]);
export type EventBody = z.infer<typeof EventBody>;

/** `at` is in milliseconds since 1970. */
export const TaskEvent = z.intersection(z.object({ task: z.string(), seq: z.number(), at: z.number() }), EventBody);
export type TaskEvent = z.infer<typeof TaskEvent>;
export type EventOf<Type extends TaskEvent["type"]> = Extract<TaskEvent, { type: Type }>;
