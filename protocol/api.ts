import { z } from "zod";
import { BlobName, Entry, TaskEvent, TaskStatus, WorkspacePath } from "./events";
import { oneLine } from "./format";
import { LIMITS } from "./limits";

/** `code` names the cause for programs, and `subject` is the path or value that it is about. */
export const ApiError = z.object({ error: z.string(), code: z.string().optional(), subject: z.string().optional() });
export type ApiError = z.infer<typeof ApiError>;

export const Session = z.object({
  user: z.object({ name: z.string(), email: z.string() }).nullable(),
  /** There is no account yet. */
  needsSetup: z.boolean(),
});
export type Session = z.infer<typeof Session>;

export const Setup = z.object({
  code: z.string(),
  name: z.string().trim().min(1).max(100),
  email: z.email(),
  password: z.string().min(8, "Use at least 8 characters.").max(128),
});
export type Setup = z.infer<typeof Setup>;

export const Problem = z.object({ cause: z.string(), fix: z.string() });
export type Problem = z.infer<typeof Problem>;

export const SystemState = z.object({
  version: z.string(),
  /** The origin of PUBLIC_URL, if that is set. */
  publicUrl: z.string().nullable(),
  sandbox: z.object({ driver: z.enum(["docker", "bubblewrap"]).nullable(), problem: Problem.nullable() }),
  examples: z.array(z.object({ name: z.string(), title: z.string() })),
});
export type SystemState = z.infer<typeof SystemState>;

export const TaskSummary = z.object({
  id: z.string(),
  title: z.string(),
  status: TaskStatus,
  /** A connection's id. */
  model: z.string().nullable(),
  example: z.string().nullable(),
  pinned: z.boolean(),
  forkedFrom: z.string().nullable(),
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type TaskSummary = z.infer<typeof TaskSummary>;

/** Most recently active first; the first page also has every pinned task. Pass `next` as `before` for the next page. */
export const TaskPage = z.object({ tasks: z.array(TaskSummary), next: z.string().nullable() });
export type TaskPage = z.infer<typeof TaskPage>;

export const TaskChange = z.object({
  title: z
    .string()
    .transform(oneLine)
    .pipe(z.string().min(1, "Give the task a name.").max(LIMITS.titleCharacters))
    .optional(),
  pinned: z.boolean().optional(),
});
export type TaskChange = z.infer<typeof TaskChange>;

/** `excerpt` is where the words were found, unless that was the title. */
export const TaskMatches = z.object({ matches: z.array(z.object({ task: TaskSummary, excerpt: z.string() })) });
export type TaskMatches = z.infer<typeof TaskMatches>;

export const StoredResult = z.object({ path: z.string(), blob: BlobName, size: z.number() });
export type StoredResult = z.infer<typeof StoredResult>;

/** Newest first. Pass `next` as `before` for the next page. */
export const LibraryPage = z.object({
  results: z.array(StoredResult.extend({ task: z.string(), title: z.string(), at: z.number() })),
  next: z.number().nullable(),
});
export type LibraryPage = z.infer<typeof LibraryPage>;

export const ShareScope = z.enum(["results", "replay"]);
export type ShareScope = z.infer<typeof ShareScope>;
/** A link's address is /share/TOKEN. */
export const ShareList = z.object({ shares: z.array(z.object({ scope: ShareScope, token: z.string() })) });
export type ShareList = z.infer<typeof ShareList>;
export const Shared = z.object({ scope: ShareScope, title: z.string(), results: z.array(StoredResult) });
export type Shared = z.infer<typeof Shared>;

export const Upload = z.object({ id: z.string(), name: z.string(), size: z.number() });
export type Upload = z.infer<typeof Upload>;

/** Chosen by the client. Sending the same id again changes nothing, so a request can be retried. */
const ClientId = z.string().regex(/^[\w-]{8,64}$/, "Use 8 to 64 letters, digits, - or _.");

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
const TimeZone = z.string().refine(isTimeZone, "Not an IANA time zone.").default("UTC");

const MessageFields = z.object({
  id: ClientId.optional(),
  text: z
    .string()
    .max(
      LIMITS.messageCharacters,
      `A message holds ${LIMITS.messageCharacters} characters. Attach longer text as a file.`,
    ),
  uploads: z.array(z.string()).max(LIMITS.attachments).default([]),
  timeZone: TimeZone,
  /** A connection's id. Without it the task keeps its model, or takes the default one. */
  model: z.string().optional(),
});

export const NewMessage = MessageFields.refine(
  ({ text, uploads }) => text.trim() !== "" || uploads.length > 0,
  "Write a message or attach a file.",
);
export type NewMessage = z.input<typeof NewMessage>;

/** `id` becomes the new task's. With no message, the agent goes on from where the copy ends. */
export const NewFork = MessageFields.extend({
  text: MessageFields.shape.text.default(""),
  /** The last event to copy; by default the task's last. */
  at: z.int32().min(1).optional(),
  /** Event `at` is a message: it is left out, and the new message takes over its attachments. */
  replace: z.boolean().default(false),
});
export type NewFork = z.input<typeof NewFork>;

export const NewExample = z.object({ id: ClientId.optional(), timeZone: TimeZone });

export const Control = z.object({ action: z.enum(["pause", "resume", "stop"]), model: z.string().optional() });
export type Control = z.infer<typeof Control>;

export const EventPage = z.object({ events: z.array(TaskEvent), more: z.boolean() });
export type EventPage = z.infer<typeof EventPage>;

export const FileList = z.object({ files: z.array(z.object({ path: z.string(), author: z.string(), entry: Entry })) });
export type FileList = z.infer<typeof FileList>;

/** `line` and `column` count from 1. `text` is the line, or its part around the match, which starts at `offset`. */
export const FileMatches = z.object({
  matches: z.array(
    z.object({ path: z.string(), line: z.number(), column: z.number(), text: z.string(), offset: z.number() }),
  ),
  /** The search stopped early. */
  more: z.boolean(),
  /** How many files were too large to search. */
  skipped: z.number(),
});
export type FileMatches = z.infer<typeof FileMatches>;

const path = WorkspacePath;
export const FileEdit = z.discriminatedUnion("op", [
  /** Refused unless the file's blob is still `base`; null means that there is no such file. */
  z.object({ op: z.literal("write"), path, upload: z.string(), base: BlobName.nullable() }),
  z.object({ op: z.literal("folder"), path }),
  z.object({ op: z.literal("move"), path, to: path }),
  z.object({ op: z.literal("delete"), path }),
  /** Brings the file back as it was just after event `at`. */
  z.object({ op: z.literal("restore"), path, at: z.int32().min(1) }),
]);
export type FileEdit = z.infer<typeof FileEdit>;

/** `seq` is the log's last event once the edit is stored, and `blob` the file's content then. */
export const Edited = z.object({ seq: z.number(), blob: BlobName.optional() });
export type Edited = z.infer<typeof Edited>;

export const BaseUrl = z
  .string()
  .trim()
  .pipe(z.url({ protocol: /^https?$/, error: "Use a full address, such as https://api.openai.com/v1." }));

const modelFields = {
  label: z.string().trim().min(1).max(100),
  baseUrl: BaseUrl,
  model: z.string().trim().min(1).max(200),
  /** In tokens; null if unknown. */
  contextWindow: z.number().int().min(1024).nullable(),
  vision: z.boolean(),
};

export const Connection = z.object({
  id: z.string(),
  ...modelFields,
  hasKey: z.boolean(),
  isDefault: z.boolean(),
  /** Set through environment variables, so it cannot be edited or removed here. */
  fromEnvironment: z.boolean(),
});
export type Connection = z.infer<typeof Connection>;

export const ConnectionList = z.object({ connections: z.array(Connection) });

export const ApiKey = z
  .string()
  .trim()
  .max(4096)
  .regex(/^[\x20-\x7e]*$/, "The key has a character that no API key has. Copy it again.");

/** Leaving `apiKey` out keeps the stored one, as long as the host stays the same. */
export const ConnectionInput = z.object({
  ...modelFields,
  apiKey: ApiKey.optional(),
  isDefault: z.boolean().optional(),
});
export type ConnectionInput = z.infer<typeof ConnectionInput>;

/** Settings to try before saving. `id` borrows that connection's stored key. */
export const HostProbe = z.object({ id: z.string().optional(), baseUrl: BaseUrl, apiKey: ApiKey.optional() });
export type HostProbe = z.infer<typeof HostProbe>;
export const ModelProbe = HostProbe.extend({ model: modelFields.model });
export type ModelProbe = z.infer<typeof ModelProbe>;

export const ProbeResult = z.object({ ok: z.boolean(), message: z.string() });
export type ProbeResult = z.infer<typeof ProbeResult>;

/** `contextWindow` and `vision` are there when the host states them. */
export const ListedModel = z.object({
  id: z.string(),
  contextWindow: z.number().optional(),
  vision: z.boolean().optional(),
});
export type ListedModel = z.infer<typeof ListedModel>;
