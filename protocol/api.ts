import { z } from "zod";
import { Entry, TaskEvent, TaskStatus } from "./events";
import { LIMITS } from "./limits";
import type { LiveUpdate } from "./live";

export const ApiError = z.object({ error: z.string() });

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
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type TaskSummary = z.infer<typeof TaskSummary>;

/** Most recently active first. Pass `next` as `before` for the next page. */
export const TaskPage = z.object({ tasks: z.array(TaskSummary), next: z.string().nullable() });
export type TaskPage = z.infer<typeof TaskPage>;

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

export const NewMessage = z
  .object({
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
  })
  .refine(({ text, uploads }) => text.trim() !== "" || uploads.length > 0, "Write a message or attach a file.");
export type NewMessage = z.input<typeof NewMessage>;

export const NewExample = z.object({ id: ClientId.optional(), timeZone: TimeZone });

export const Control = z.object({ action: z.enum(["pause", "resume", "stop"]), model: z.string().optional() });
export type Control = z.infer<typeof Control>;

export const EventPage = z.object({ events: z.array(TaskEvent), more: z.boolean() });
export type EventPage = z.infer<typeof EventPage>;

export const FileList = z.object({ files: z.array(z.object({ path: z.string(), author: z.string(), entry: Entry })) });
export type FileList = z.infer<typeof FileList>;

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

export const SOCKET_PATH = "/api/socket";

export const Subscription = z.object({ task: z.string(), after: z.number().int().min(0) });
export type Subscription = z.infer<typeof Subscription>;

export interface ClientMessages {
  /** Answered once the stored events after `after`, and then a live "reset", have been sent. */
  subscribe(subscription: Subscription, done: (answer: { error?: string }) => void): void;
  unsubscribe(task: string): void;
}

export interface ServerMessages {
  /** In order, with no gap and no duplicate. */
  events(task: string, events: TaskEvent[]): void;
  live(task: string, updates: LiveUpdate[]): void;
  /** One of the user's tasks is new or has changed. Needs no subscription. */
  task(summary: TaskSummary): void;
}
