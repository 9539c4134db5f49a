import { LOG_FORMAT, type Step, type TaskEvent, type TaskStatus } from "@/protocol/events";
import { foldTree, type Tree } from "@/protocol/tree";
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
  /** The last event that changed the tree, and the last that brought the user's files. */
  treeSeq = 0;
  uploadSeq = 0;
  sandboxUp = false;
  /** Since the user last spoke. */
  turn = newTurn();
  readonly tree: Tree = new Map();
  readonly blobs = new Set<string>();
  readonly messageIds = new Set<string>();
  readonly jobs = new Set<number>();
  /** A quick job can end before the action that started it is stored. */
  private readonly endedJobs = new Set<number>();

  constructor(readonly lead: Context) {}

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
        if (event.attachments.length > 0) this.treeSeq = this.uploadSeq = event.seq;
        break;
      case "notice":
        if (event.gate) this.turn.reminders[event.gate]++;
        break;
      case "files":
        this.treeSeq = event.seq;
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
        this.jobs.clear();
        break;
    }
  }
}

function newTurn(): { acted: boolean; reminders: { plan: number; cut_off: number } } {
  return { acted: false, reminders: { plan: 0, cut_off: 0 } };
}
