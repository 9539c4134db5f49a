import { randomBytes } from "node:crypto";
import type { TaskSummary } from "@/protocol/api";
import { oneLine } from "@/protocol/format";
import { refuse } from "@/protocol/refusals";
import type { InboxMessage } from "@/server/store/inbox";
import type { Store } from "@/server/store/store";
import { summaryOf } from "@/server/store/tasks";
import { ownTask, type Services } from "./route";

const TITLE_CHARACTERS = 80;

// Hex, so that an id never starts with a dash and reads as an option.
export const newId = (): string => randomBytes(8).toString("hex");

/** Stands until the agent names the task with its plan. */
export function titleOf({ text, attachments }: InboxMessage): string {
  const [line = ""] = (text.trim() || attachments.map(({ name }) => name).join(", ")).split("\n", 1);
  const characters = [...oneLine(line)];
  return characters.length > TITLE_CHARACTERS
    ? `${characters.slice(0, TITLE_CHARACTERS - 1).join("")}…`
    : characters.join("");
}

interface Sent {
  id: string;
  text: string;
  timeZone: string;
  uploads: string[];
  model?: string;
}

export async function checkModel(store: Store, user: string, model: string | undefined): Promise<void> {
  if (model !== undefined && !(await store.connections.find(user, model))) refuse(400, "modelGone");
}

export async function messageFor(store: Store, user: string, task: string, sent: Sent): Promise<InboxMessage> {
  const { id, text, timeZone, uploads, model } = sent;
  await checkModel(store, user, model);
  const attachments = [];
  for (const upload of new Set(uploads)) {
    const { name, blob, size } = await store.uploads.use(user, upload, task);
    attachments.push({ name, blob, size });
  }
  return { kind: "message", id, text, timeZone, attachments };
}

/** Has the worker read the task's inbox, and gives the task as it then is. */
export async function wake({ store, worker }: Services, user: string, id: string): Promise<TaskSummary> {
  await worker.wake(id);
  return summaryOf(await ownTask(store, user, id));
}
