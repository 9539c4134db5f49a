import { posix } from "node:path";
import type { EventBody } from "@/protocol/events";
import type { Tree } from "@/protocol/tree";
import type { Inbox, InboxMessage } from "@/server/store/inbox";
import type { TaskLog } from "./log";

/** An upload never replaces a file: a second sales.csv becomes sales-2.csv. */
function freePath(name: string, tree: Tree, taken: Set<string>): string {
  const { name: stem, ext } = posix.parse(name);
  let path = `uploads/${name}`;
  for (let copy = 2; tree.has(path) || taken.has(path); copy++) path = `uploads/${stem}-${copy}${ext}`;
  taken.add(path);
  return path;
}

/** The user's messages between the stored inbox and the log. */
export class Mailbox {
  private readonly queued = new Map<string, InboxMessage>();

  constructor(
    private readonly log: TaskLog,
    private readonly inbox: Inbox,
  ) {}

  get hasMail(): boolean {
    return this.queued.size > 0;
  }

  /** Says whether the message is new. One that is in the log already was not marked before a crash. */
  async accept(message: InboxMessage): Promise<boolean> {
    if (this.queued.has(message.id)) return false;
    if (this.log.state.messageIds.has(message.id)) {
      await this.inbox.markDelivered(this.log.task, [message.id]);
      return false;
    }
    this.queued.set(message.id, message);
    return true;
  }

  showQueue(): void {
    const messages = [...this.queued.values()].map(({ id, text, attachments }) => {
      return { id, text, attachments: attachments.map(({ name, size }) => ({ name, size })) };
    });
    this.log.show({ kind: "queued", messages });
  }

  /** Moves the waiting messages into the log, in one write with the events before and after them. */
  async deliver(before: EventBody[] = [], after: EventBody[] = []): Promise<void> {
    const messages = [...this.queued.values()];
    await this.log.append(({ tree }) => {
      const taken = new Set<string>();
      const events = messages.map(({ id, text, timeZone, attachments: files }): EventBody => {
        const attachments = files.map(({ name, blob, size }) => ({ path: freePath(name, tree, taken), blob, size }));
        return { type: "message", id, text, attachments, timeZone, web: false };
      });
      return [...before, ...events, ...after];
    });
    if (messages.length === 0) return;
    for (const { id } of messages) this.queued.delete(id);
    await this.inbox.markDelivered(
      this.log.task,
      messages.map(({ id }) => id),
    );
  }
}
