import pLimit from "p-limit";
import { type Entry, type EventBody, type FileChange, LEAD } from "@/protocol/events";
import { count, formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { DerivedRequest } from "@/protocol/link/messages";
import { planText } from "@/protocol/plan";
import { DERIVED_ADVICE, fileIndexText, USER } from "@/protocol/tree";
import type { Sandbox } from "@/server/sandbox/sandbox";
import type { Store } from "@/server/store/store";
import { pullChanges, pushEntries } from "./history";
import type { TaskLog } from "./log";

const CHANGES_PER_EVENT = 1000;

function filesEvents(changes: FileChange[], action: number | undefined): EventBody[] {
  return Array.from({ length: Math.ceil(changes.length / CHANGES_PER_EVENT) }, (_, index) => ({
    type: "files",
    author: LEAD,
    action,
    changes: changes.slice(index * CHANGES_PER_EVENT, (index + 1) * CHANGES_PER_EVENT),
  }));
}

export interface Volume {
  name: string | null;
  /** The volume holds the user's files up to this event. */
  seq: number;
}

/** Keeps one running sandbox's /workspace and the task's log in step. */
export class Workspace {
  private readonly inTurn = pLimit(1);
  private derivedFrom: { plan?: unknown; treeSeq?: number } = {};

  constructor(
    readonly sandbox: Sandbox,
    private readonly volume: Volume,
    private readonly log: TaskLog,
    private readonly store: Store,
  ) {}

  /** A new volume is filled from the log. What a known one holds beyond the log is committed as a change. */
  async load(): Promise<void> {
    const { sandbox, volume, log } = this;
    const rebuilt = volume.name !== null && volume.name !== sandbox.volume;
    if (volume.name === sandbox.volume) {
      await this.bringUploads();
    } else {
      await sandbox.layOut();
      await this.push(() => true);
    }
    const { changes: found } = await sandbox.scan();
    const present = new Set(found.map(({ path }) => path));
    const gone = this.entries((path) => !present.has(path) && !this.isAwaited(path)).map(({ path }) => ({
      path,
      entry: null,
    }));
    const changes = await pullChanges(sandbox, this.store.blobs, log.state, [...gone, ...found]);
    await log.append([{ type: "sandbox", state: rebuilt ? "rebuilt" : "started" }, ...filesEvents(changes, undefined)]);
    await this.refreshDerived();
  }

  private entries(wanted: (path: string) => boolean): { path: string; entry: Entry }[] {
    return [...this.log.state.tree].filter(([path]) => wanted(path)).map(([path, { entry }]) => ({ path, entry }));
  }

  /** The user's file is in the log, and not yet in the volume. */
  private isAwaited(path: string): boolean {
    const node = this.log.state.tree.get(path);
    return node?.author === USER && node.seq > this.volume.seq;
  }

  private async push(wanted: (path: string) => boolean): Promise<void> {
    const { seq } = this.log.state;
    await pushEntries(this.sandbox, this.store.blobs, this.entries(wanted));
    await this.store.tasks.setVolume(this.log.task, this.sandbox.volume, seq);
    Object.assign(this.volume, { name: this.sandbox.volume, seq });
  }

  async bringUploads(): Promise<void> {
    if (this.log.state.uploadSeq <= this.volume.seq) return;
    await this.inTurn(() => this.push((path) => this.isAwaited(path)));
    await this.refreshDerived();
  }

  /** Stores what has changed, in one write with the events from `rest`, which gets notes for the agent. */
  commit(action: number | undefined, rest: (notes: string[]) => EventBody[]): Promise<void> {
    return this.inTurn(async () => {
      const { changes: reported, restored, overflow } = await this.sandbox.scan();
      const changes = await pullChanges(this.sandbox, this.store.blobs, this.log.state, reported);
      const notes = restored.map((name) => DERIVED_ADVICE[name]);
      if (overflow)
        notes.push(
          `The workspace has over ${count(LIMITS.workspaceEntries, "file")}: new ones are not saved or delivered.`,
        );
      for (const { path, entry } of changes) {
        if (entry?.kind !== "omitted" || !path.startsWith("outputs/")) continue;
        const why = entry.reason === "too_large" ? `is over ${formatBytes(LIMITS.fileBytes)}` : "cannot be read";
        notes.push(`${path} ${why}, so the user cannot get it.`);
      }
      await this.log.append([...filesEvents(changes, action), ...rest(notes)]);
      await this.refreshDerived();
    });
  }

  async refreshDerived(): Promise<void> {
    const { plan, tree, treeSeq } = this.log.state;
    const files: DerivedRequest[] = [];
    if (plan !== this.derivedFrom.plan) files.push({ name: "TODO.md", text: `# Plan\n\n${planText(plan)}\n` });
    if (treeSeq !== this.derivedFrom.treeSeq) files.push({ name: "FILE_INDEX.json", text: fileIndexText(tree) });
    this.derivedFrom = { plan, treeSeq };
    if (files.length > 0) await this.sandbox.writeDerived(files);
  }
}
