import type { LibraryPage, StoredResult } from "@/protocol/api";
import { isResult, type Tree } from "@/protocol/tree";
import { batches } from "./batches";
import type { PrismaClient } from "./generated/client";
import { fold, wordsOf } from "./search";

const PAGE = 48;
const keyOf = ({ path, blob }: StoredResult): string => blob + path;

/** Every task's results, kept beside the logs so that listing them reads no log. */
export class Results {
  constructor(private readonly db: PrismaClient) {}

  async mirror(taskId: string, tree: Tree): Promise<void> {
    const wanted = [...tree].flatMap(([path, { entry }]) =>
      entry.kind === "file" && isResult(path, entry)
        ? [{ path: path.toWellFormed(), blob: entry.blob, size: entry.size }]
        : [],
    );
    const stored = await this.db.result.findMany({ where: { taskId } });
    const [wantedKeys, storedKeys] = [new Set(wanted.map(keyOf)), new Set(stored.map(keyOf))];
    for (const batch of batches(stored.filter((row) => !wantedKeys.has(keyOf(row)))))
      await this.db.result.deleteMany({ where: { id: { in: batch.map(({ id }) => id) } } });
    for (const batch of batches(
      wanted.filter((row) => !storedKeys.has(keyOf(row))),
      6,
    ))
      await this.db.result.createMany({ data: batch.map((row) => ({ ...row, taskId, folded: fold(row.path) })) });
  }

  of(taskId: string): Promise<StoredResult[]> {
    const select = { path: true, blob: true, size: true };
    return this.db.result.findMany({ where: { taskId }, select, orderBy: { path: "asc" } });
  }

  async has(taskId: string, blob: string): Promise<boolean> {
    return (await this.db.result.findFirst({ where: { taskId, blob } })) !== null;
  }

  /** `query` is looked for in a result's name and its task's title. */
  async list(ownerId: string, query: string, before?: number): Promise<LibraryPage> {
    const mine = { ownerId, hidden: false };
    const words = wordsOf(query);
    const tasks =
      words.length > 0 ? await this.db.task.findMany({ where: mine, select: { id: true, title: true } }) : [];
    const AND = words.map((word) => {
      const [named = []] = batches(
        tasks.filter(({ title }) => fold(title).includes(word)),
        words.length,
      );
      return { OR: [{ folded: { contains: word } }, { taskId: { in: named.map(({ id }) => id) } }] };
    });
    const rows = await this.db.result.findMany({
      where: { task: mine, id: { lt: before }, AND },
      include: { task: { select: { title: true } } },
      orderBy: { id: "desc" },
      take: PAGE + 1,
    });
    const results = rows.slice(0, PAGE).map(({ taskId, task, path, blob, size, at }) => {
      return { task: taskId, title: task.title, path, blob, size, at: at.getTime() };
    });
    return { results, next: rows.length > PAGE ? (rows[PAGE - 1]?.id ?? null) : null };
  }
}
