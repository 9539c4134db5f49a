import type { EventOf, FileChange, TaskEvent } from "@/protocol/events";
import { formatBytes } from "@/protocol/format";
import type { Reply, ToolCall } from "@/protocol/model";
import { isGitInternal, UNTRACKED_FOLDERS, WORKSPACE } from "@/protocol/tree";
import type { Message } from "@/server/model/types";

const GONE = "Its processes and jobs have ended and /tmp is empty.";
const SANDBOX_NEWS: Partial<Record<EventOf<"sandbox">["state"], string>> = {
  stopped: `The sandbox was restarted. ${GONE} /workspace is as you left it.`,
  lost: `The sandbox stopped unexpectedly and was replaced. ${GONE} /workspace was kept.`,
  rebuilt: `The workspace was restored from its history to how it was at this point of the conversation, without ${[...UNTRACKED_FOLDERS].join(", ")}.`,
  cleared: "The user stopped the task, which ended all your processes and jobs.",
};

function userText({ text, attachments, timeZone, web, at }: EventOf<"message">): string {
  const day = new Intl.DateTimeFormat("en-CA", { timeZone }).format(at);
  const time = new Intl.DateTimeFormat("en-GB", {
    timeZone,
    weekday: "long",
    hour: "2-digit",
    minute: "2-digit",
  }).format(at);
  const facts = [
    ...attachments.map(({ path, size }) => `Attached: ${JSON.stringify(path)} (${formatBytes(size)})`),
    `Now: ${day}, ${time} (${timeZone})`,
    web ? "The web can be reached." : "No network: you cannot reach the web or install packages.",
  ];
  return `${text}\n\n<context>\n${facts.join("\n")}\n</context>`.trimStart();
}

const LISTED_PATHS = 20;

/** Something to tell the agent, or changes that the user made to files. */
type News = { seq: number } & ({ text: string } | { changes: FileChange[]; unsure: boolean });

function changesText(changes: FileChange[], unsure: boolean): string {
  const latest = [...new Map(changes.map(({ path, entry }) => [path, entry]))].filter(([path]) => !isGitInternal(path));
  const lines = latest
    .slice(0, LISTED_PATHS)
    .map(
      ([path, entry]) =>
        `${!entry ? "deleted" : entry.kind === "folder" ? "made folder" : "wrote"} ${JSON.stringify(path)}`,
    );
  if (latest.length > lines.length) lines.push(`and ${latest.length - lines.length} more`);
  const what = lines.join(", ") || "the git repository";
  const who = unsure ? "The user worked in a terminal while your command ran. One of you" : "The user";
  return `<notice>${who} changed the workspace: ${what}. Read a changed file before you use or change it, and keep their changes.</notice>`;
}

/** However often the user saved, the agent hears of it once. */
function tell(news: News[]): Message[] {
  const changes = news.flatMap((item) => ("changes" in item ? item.changes : []));
  const texts = news.flatMap((item) => ("text" in item ? [item.text] : []));
  return [
    ...(changes.length > 0
      ? [
          changesText(
            changes,
            news.some((item) => "unsure" in item && item.unsure),
          ),
        ]
      : []),
    ...texts,
  ].map((text) => ({ role: "user", text }));
}

export interface OpenCall {
  call: ToolCall;
  /** Set once the call has started. */
  action?: number;
}

/** One agent's conversation, as a fold of the log. It grows only at its end. */
export class Context {
  cwd = WORKSPACE;
  lastReply?: Reply;
  /** The calls of the last reply that have no result yet. */
  open: OpenCall[] = [];
  /** The model has said its last word on everything that the user and the tools have said. */
  answered = false;
  seq = 0;
  private hasActed = false;
  private readonly settled: Message[] = [];
  /** Not yet in any answered request. Nothing may stand between a call and its result, so these wait their turn. */
  private unseen: News[] = [];

  constructor(
    readonly agent: string,
    private readonly loadImage: (blob: string) => Promise<string>,
  ) {}

  get messages(): Message[] {
    return [...this.settled, ...tell(this.unseen)];
  }

  /** The user changed the file after the model made its last reply. */
  missedChangeTo(path: string): boolean {
    return this.unseen.some((item) => "changes" in item && item.changes.some((change) => change.path === path));
  }

  fold(event: TaskEvent): void {
    this.seq = event.seq;
    if ("agent" in event && event.agent !== this.agent) return;
    const note = (text: string): void => void this.unseen.push({ seq: event.seq, text });
    switch (event.type) {
      case "message":
        note(userText(event));
        this.answered = false;
        break;
      case "notice":
        note(`<notice>${event.text}</notice>`);
        break;
      case "sandbox":
        if (SANDBOX_NEWS[event.state] && this.hasActed) note(`<notice>${SANDBOX_NEWS[event.state]}</notice>`);
        break;
      case "forked":
        if (this.hasActed)
          note(
            `<notice>The task goes on in a new sandbox. ${SANDBOX_NEWS.rebuilt} Earlier processes, jobs and /tmp are gone.</notice>`,
          );
        break;
      case "files":
        if (event.via) this.unseen.push({ seq: event.seq, changes: event.changes, unsure: event.action !== undefined });
        break;
      case "reply":
        this.foldReply(event);
        break;
      case "action_started": {
        const started = this.open.find(({ call }) => call.id === event.call);
        if (started) started.action = event.action;
        break;
      }
      case "action_finished":
        this.foldResult(event);
        break;
    }
  }

  private foldReply(reply: EventOf<"reply">): void {
    this.settled.push(...tell(this.unseen.filter(({ seq }) => seq <= reply.seen)));
    this.unseen = this.unseen.filter(({ seq }) => seq > reply.seen);
    this.settled.push({ role: "assistant", reply });
    this.lastReply = reply;
    this.open = reply.calls.map((call) => ({ call }));
    this.answered = reply.calls.length === 0;
  }

  private foldResult({ action, outcome, text, detail }: EventOf<"action_finished">): void {
    const finished = this.open.find((open) => open.action === action);
    if (!finished) return;
    this.open = this.open.filter((open) => open !== finished);
    this.hasActed = true;
    if (detail?.tool === "bash") this.cwd = detail.cwd;
    const seen = detail?.tool === "read" ? detail.image : undefined;
    const image = seen && { type: seen.type, load: () => this.loadImage(seen.blob) };
    this.settled.push({ role: "tool", call: finished.call.id, text, image, failed: outcome !== "ok" });
  }
}
