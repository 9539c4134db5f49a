import type { TaskPage, TaskSummary } from "@/protocol/api";
import { TaskStatus } from "@/protocol/events";
import type { Feed } from "./feed";
import type { PrismaClient, Task } from "./generated/client";
import { ignoreDuplicate } from "./inbox";

export type { Task };

const PAGE = 100;

export type NewTask = Pick<Task, "id" | "ownerId" | "title" | "modelId"> &
  Partial<Pick<Task, "example" | "forkedFrom" | "hidden">>;

export function summaryOf(task: Task): TaskSummary {
  const { id, title, status, modelId, example, pinned, forkedFrom, createdAt, updatedAt } = task;
  const times = { createdAt: createdAt.getTime(), updatedAt: updatedAt.getTime() };
  return { id, title, status: TaskStatus.parse(status), model: modelId, example, pinned, forkedFrom, ...times };
}

export class Tasks {
  constructor(
    private readonly db: PrismaClient,
    private readonly feed: Feed,
  ) {}

  /** Says whether the id was free. One that is taken changes nothing. */
  async create(task: NewTask): Promise<boolean> {
    return Boolean(await this.db.task.create({ data: { ...task, status: "queued" } }).catch(ignoreDuplicate));
  }

  find(id: string): Promise<Task | null> {
    return this.db.task.findUnique({ where: { id, hidden: false } });
  }

  /** `before` is a page's `next`: a time and an id, so that a task that moves up the list does not move the cursor. */
  async list(ownerId: string, before?: string): Promise<TaskPage> {
    const [time, id] = before?.split(".") ?? [];
    const updatedAt = new Date(Number(time));
    const older = before ? { updatedAt: { lte: updatedAt }, NOT: { updatedAt, id: { gte: id } } } : {};
    const rows = await this.db.task.findMany({
      where: { ownerId, hidden: false, pinned: false, ...older },
      orderBy: [{ updatedAt: "desc" }, { id: "desc" }],
      take: PAGE + 1,
    });
    const tasks = rows.slice(0, PAGE).map(summaryOf);
    const last = tasks.at(-1);
    const pinned = before ? [] : await this.db.task.findMany({ where: { ownerId, hidden: false, pinned: true } });
    return {
      tasks: [...pinned.map(summaryOf), ...tasks],
      next: last && rows.length > PAGE ? `${last.updatedAt}.${last.id}` : null,
    };
  }

  /** Only a new status counts as activity, so renaming or pinning does not move a task up the list. */
  async update(
    id: string,
    change: Partial<Pick<Task, "title" | "status" | "modelId" | "pinned" | "hidden">>,
  ): Promise<Task> {
    const task = await this.db.task.update({
      where: { id },
      data: { ...change, updatedAt: change.status === undefined ? undefined : new Date() },
    });
    if (!task.hidden) this.feed.onTask(task.ownerId, summaryOf(task));
    else if (change.hidden) this.feed.onRemoved(task.ownerId, id);
    return task;
  }

  hidden(): Promise<Task[]> {
    return this.db.task.findMany({ where: { hidden: true } });
  }

  async setVolume(id: string, volume: string, volumeSeq: number): Promise<void> {
    await this.db.task.update({ where: { id }, data: { volume, volumeSeq } });
  }

  async volumeOf(id: string): Promise<string | undefined> {
    return (await this.db.task.findUnique({ where: { id } }))?.volume ?? undefined;
  }

  async volumes(): Promise<Set<string>> {
    const rows = await this.db.task.findMany({ select: { volume: true } });
    return new Set(rows.flatMap(({ volume }) => volume ?? []));
  }

  /** Tasks that were under way when the server last ended, or that have something waiting; oldest first. */
  async unfinished(): Promise<string[]> {
    const waiting = await this.db.inboxItem.findMany({ where: { delivered: false }, select: { taskId: true } });
    const rows = await this.db.task.findMany({
      where: {
        hidden: false,
        OR: [{ status: { in: ["queued", "running"] } }, { id: { in: waiting.map(({ taskId }) => taskId) } }],
      },
      orderBy: { updatedAt: "asc" },
      select: { id: true },
    });
    return rows.map(({ id }) => id);
  }
}
