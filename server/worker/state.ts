import { LOG_FORMAT, type Move, type Step, type TaskEvent, type TaskStatus } from "@/protocol/events";
import { foldTree, isWithin, movedPath, type Tree } from "@/protocol/tree";
import type { Context } from "@/server/agent/context";
import { blobsIn } from "@/server/store/events";

/** All that the worker knows of a task, as a fold of its log. */
export class TaskState {
  seq = 0;
  status: TaskStatus = "queued";
  titled = false;
  plan: readonly Step[] = [];
  lastStepId = 0;
  lastAction = 0;
  /** A question is waiting for the user. */
  asked = false;
  /** The last event that changed the tree, the last that changed outputs/, and the last in `broughtIn`. */
  treeSeq = 0;
  resultSeq = 0;
  broughtInSeq = 0;
  sandboxUp = false;
  /** The sandbox is up or was lost, so its volume may hold changes that the log lacks. */
  volumeAhead = false;
  /** Since the user last spoke. */
  turn = newTurn();
  readonly tree: Tree = new Map();
  /** Uploads and edits enter the log first and a volume later. For each path, the last event that did so. */
  readonly broughtIn = new Map<string, number>();
  readonly moves: (Move & { seq: number })[] = [];
  readonly blobs = new Set<string>();
  readonly messageIds = new Set<string>();
  readonly jobs = new Set<number>();
  /** A quick job can end before the action that started it is stored. */
  private readonly endedJobs = new Set<number>();

  constructor(readonly lead: Context) {}

  get runningAction(): number | undefined {
    return this.lead.open[0]?.action;
  }

  private bringIn(files: { path: string }[]): void {
    for (const { path } of files) this.broughtIn.set(path, this.seq);
    if (files.length > 0) this.treeSeq = this.broughtInSeq = this.seq;
  }

  /** A deletion that a volume has yet to hear of applies where the folder goes. */
  private move({ from, to }: Move): void {
    this.moves.push({ from, to, seq: this.seq });
    this.bringIn(
      [...this.broughtIn.keys()].flatMap((path) => (isWithin(path, from) ? [{ path: movedPath(path, from, to) }] : [])),
    );
  }

  fold(event: TaskEvent): void {
    this.seq = event.seq;
    this.lead.fold(event);
    foldTree(this.tree, event);
    for (const blob of blobsIn(event)) this.blobs.add(blob);
    switch (event.type) {
      case "created":
        if (event.format > LOG_FORMAT)
          throw new Error("This task was written by a newer Handiwork. Upgrade to go on with it.");
        break;
      case "titled":
        this.titled = true;
        break;
      case "status":
        this.status = event.status;
        break;
      case "message":
        this.messageIds.add(event.id);
        this.turn = newTurn();
        this.asked = false;
        this.bringIn(event.attachments);
        break;
      case "question":
        this.asked = true;
        break;
      case "forked":
        this.sandboxUp = this.volumeAhead = false;
        this.jobs.clear();
        break;
      case "notice":
        if (event.gate) this.turn.reminders[event.gate]++;
        break;
      case "files":
        this.treeSeq = event.seq;
        if (event.changes.some(({ path }) => path.startsWith("outputs/"))) this.resultSeq = event.seq;
        if (event.moved) this.move(event.moved);
        if (event.via === "editor") this.bringIn(event.changes);
        break;
      case "plan":
        this.plan = event.steps;
        this.lastStepId = Math.max(this.lastStepId, ...event.steps.map(({ id }) => id));
        break;
      case "action_started":
        this.lastAction = event.action;
        this.turn.acted = true;
        break;
      case "action_finished":
        if (event.detail?.tool === "bash" && event.detail.job && !this.endedJobs.has(event.action))
          this.jobs.add(event.action);
        break;
      case "job_ended":
        this.jobs.delete(event.job);
        this.endedJobs.add(event.job);
        break;
      case "sandbox":
        this.sandboxUp = event.state !== "stopped" && event.state !== "lost";
        this.volumeAhead = event.state !== "stopped";
        this.jobs.clear();
        break;
    }
  }
}

function newTurn(): { acted: boolean; reminders: { plan: number; cut_off: number } } {
  return { acted: false, reminders: { plan: 0, cut_off: 0 } };
}
