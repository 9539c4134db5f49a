import pLimit from "p-limit";
import { type EventBody, type EventOf, type FileChange, LEAD } from "@/protocol/events";
import { count, formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { DerivedRequest } from "@/protocol/link/messages";
import { planText } from "@/protocol/plan";
import { DERIVED_ADVICE, fileIndexText, isWithin, STANDARD_FOLDERS, USER } from "@/protocol/tree";
import type { Edit } from "@/protocol/worker";
import { type Sandbox, unlessLost } from "@/server/sandbox/sandbox";
import type { Store } from "@/server/store/store";
import { changesFor } from "./edits";
import { pullChanges, pushEntries } from "./history";
import type { TaskLog } from "./log";

const CHANGES_PER_EVENT = 1000;

type Origin = Pick<EventOf<"files">, "author" | "action" | "via">;

function filesEvents(changes: FileChange[], origin: Origin): EventBody[] {
  return Array.from({ length: Math.ceil(changes.length / CHANGES_PER_EVENT) }, (_, index) => ({
    type: "files",
    ...origin,
    changes: changes.slice(index * CHANGES_PER_EVENT, (index + 1) * CHANGES_PER_EVENT),
  }));
}

export function storeEdit(log: TaskLog, edit: Edit): Promise<void> {
  const moved = edit.op === "move" ? { from: edit.path, to: edit.to } : undefined;
  return log.append(({ tree }) =>
    filesEvents(changesFor(tree, edit), { author: USER, via: "editor" }).map((event, index) =>
      index === 0 ? { ...event, moved } : event,
    ),
  );
}

export interface Volume {
  name: string | null;
  /** The volume holds the user's files up to this event. */
  seq: number;
}

/** Keeps one running sandbox's /workspace and the task's log in step. */
export class Workspace {
  /** Set when the user types in the terminal, until the next scan. */
  typedIn = false;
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
    const { tree, seq } = log.state;
    const rebuilt = volume.name !== null && volume.name !== sandbox.volume;
    if (volume.name === sandbox.volume) {
      await this.bringIn();
    } else {
      const entries = [...tree].map(([path, { entry }]) => ({ path, entry }));
      const deleted = STANDARD_FOLDERS.filter(
        (path) => log.state.broughtIn.has(path) && tree.get(path)?.entry.kind !== "folder",
      );
      await sandbox.layOut();
      await sandbox.remove(deleted.map((path) => ({ path, unlessFolder: false })));
      await pushEntries(sandbox, this.store.blobs, entries);
      await this.markSynced(seq);
    }
    const { changes: found } = await sandbox.scan();
    const present = new Set(found.map(({ path }) => path));
    const gone = [...tree.keys()].filter((path) => !present.has(path) && !this.isAwaited(path));
    const changes = await pullChanges(sandbox, log.hold, log.state, [
      ...gone.map((path) => ({ path, entry: null })),
      ...found,
    ]);
    await log.append([
      { type: "sandbox", state: rebuilt ? "rebuilt" : "started" },
      ...filesEvents(changes, { author: LEAD }),
    ]);
    await this.refreshDerived();
  }

  /** The user's change to it is in the log, and not yet in the volume. */
  private isAwaited(path: string): boolean {
    return (this.log.state.broughtIn.get(path) ?? 0) > this.volume.seq;
  }

  private async markSynced(seq: number): Promise<void> {
    await this.store.tasks.setVolume(this.log.task, this.sandbox.volume, seq);
    Object.assign(this.volume, { name: this.sandbox.volume, seq });
  }

  /** Gives the volume the user's uploads and edits. */
  async bringIn(): Promise<void> {
    if (this.log.state.broughtInSeq > this.volume.seq) await this.inTurn(() => this.pushAwaited());
  }

  /** `renamed` tells the paths that a rename alone puts right. */
  private async pushAwaited(renamed = (_path: string): boolean => false): Promise<void> {
    const { seq, broughtIn, broughtInSeq, moves, tree } = this.log.state;
    if (broughtInSeq <= this.volume.seq) return;
    const paths = [...broughtIn.keys()].filter((path) => this.isAwaited(path) && !renamed(path)).sort();
    const changes = paths.map((path) => ({ path, entry: tree.get(path)?.entry }));
    for (const move of moves.filter((one) => one.seq > this.volume.seq)) await this.sandbox.move(move);
    await this.sandbox.remove(
      changes.flatMap(({ path, entry }) =>
        !entry || entry.kind === "folder" ? [{ path, unlessFolder: Boolean(entry) }] : [],
      ),
    );
    await pushEntries(
      this.sandbox,
      this.store.blobs,
      changes.flatMap(({ path, entry }) => (entry ? [{ path, entry }] : [])),
    );
    await this.markSynced(seq);
    await this.refreshDerived();
  }

  /** Compares with the files as they are this instant, since a running command may have changed them. */
  edit(edit: Edit): Promise<void> {
    return this.inTurn(async () => {
      await this.pushAwaited();
      await this.saveChanges(() => []);
      await storeEdit(this.log, edit);
      // It is stored, so the next sandbox gets it if this one cannot.
      await this.pushAwaited((path) => edit.op === "move" && isWithin(path, edit.to)).catch(unlessLost);
    });
  }

  /** Stores what has changed, in one write with the events from `rest`, which gets notes for the agent. */
  commit(rest: (notes: string[]) => EventBody[]): Promise<void> {
    return this.inTurn(() => this.saveChanges(rest));
  }

  /** Stores what has changed as the user's work, unless an agent's action or job is as likely to have done it. */
  commitFromTerminal(): Promise<void> {
    return this.inTurn(() => {
      const byUser = this.typedIn || this.log.state.jobs.size === 0;
      return this.saveChanges(() => [], byUser ? { author: USER, via: "terminal" } : undefined);
    });
  }

  private async saveChanges(rest: (notes: string[]) => EventBody[], idle: Origin = { author: LEAD }): Promise<void> {
    const { sandbox, log } = this;
    const action = log.state.runningAction;
    const via = this.typedIn ? "terminal" : undefined;
    this.typedIn = false;
    const { changes: reported, restored, overflow } = await sandbox.scan();
    const changes = await pullChanges(sandbox, log.hold, log.state, reported);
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
    await log.append([
      ...filesEvents(changes, action === undefined ? idle : { author: LEAD, action, via }),
      ...rest(notes),
    ]);
    await this.refreshDerived();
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
