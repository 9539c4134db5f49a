import type { TaskPage, TaskSummary } from "@/protocol/api";
import { TaskStatus } from "@/protocol/events";
import type { Feed } from "./feed";
import type { PrismaClient, Task } from "./generated/client";
import { ignoreDuplicate } from "./inbox";

export type { Task };

const PAGE = 100;

export function summaryOf({ id, title, status, modelId, example, createdAt, updatedAt }: Task): TaskSummary {
  const times = { createdAt: createdAt.getTime(), updatedAt: updatedAt.getTime() };
  return { id, title, status: TaskStatus.parse(status), model: modelId, example, ...times };
}

export class Tasks {
  constructor(
    private readonly db: PrismaClient,
    private readonly feed: Feed,
  ) {}

  /** An id that is taken changes nothing. */
  async create(task: Pick<Task, "id" | "ownerId" | "title" | "modelId" | "example">): Promise<void> {
    await this.db.task.create({ data: { ...task, status: "queued" } }).catch(ignoreDuplicate);
  }

  find(id: string): Promise<Task | null> {
    return this.db.task.findUnique({ where: { id } });
  }

  /** `before` is a page's `next`: a time and an id, so that a task that moves up the list does not move the cursor. */
  async list(ownerId: string, before?: string): Promise<TaskPage> {
    const [time, id] = before?.split(".") ?? [];
    const updatedAt = new Date(Number(time));
    const older = before ? { updatedAt: { lte: updatedAt }, NOT: { updatedAt, id: { gte: id } } } : {};
    const rows = await this.db.task.findMany({
      where: { ownerId, ...older },
      orderBy: [{ updatedAt: "desc" }, { id: "desc" }],
      take: PAGE + 1,
    });
    const tasks = rows.slice(0, PAGE).map(summaryOf);
    const last = tasks.at(-1);
    return { tasks, next: last && rows.length > PAGE ? `${last.updatedAt}.${last.id}` : null };
  }

  async update(id: string, change: Partial<Pick<Task, "title" | "status" | "modelId">>): Promise<void> {
    const task = await this.db.task.update({ where: { id }, data: { ...change, updatedAt: new Date() } });
    this.feed.publishTask(task.ownerId, summaryOf(task));
  }

  async setVolume(id: string, volume: string, volumeSeq: number): Promise<void> {
    await this.db.task.update({ where: { id }, data: { volume, volumeSeq } });
  }

  async volumes(): Promise<Set<string>> {
    const rows = await this.db.task.findMany({ select: { volume: true } });
    return new Set(rows.flatMap(({ volume }) => volume ?? []));
  }

  /** Tasks that were under way when the server last ended, or that have something waiting; oldest first. */
  async unfinished(): Promise<string[]> {
    const waiting = await this.db.inboxItem.findMany({ where: { delivered: false }, select: { taskId: true } });
    const rows = await this.db.task.findMany({
      where: { OR: [{ status: { in: ["queued", "running"] } }, { id: { in: waiting.map(({ taskId }) => taskId) } }] },
      orderBy: { updatedAt: "asc" },
      select: { id: true },
    });
    return rows.map(({ id }) => id);
  }
}
