import { randomBytes } from "node:crypto";
import { type ShareList, ShareScope } from "@/protocol/api";
import { refuse } from "@/protocol/refusals";
import type { Feed } from "./feed";
import type { PrismaClient, Task } from "./generated/client";
import { ignoreDuplicate } from "./inbox";

/** Each scope has a link of its own, so sharing the replay never widens a link that was given for the results. */
export class Shares {
  constructor(
    private readonly db: PrismaClient,
    private readonly feed: Feed,
  ) {}

  async list(taskId: string): Promise<ShareList> {
    const rows = await this.db.share.findMany({ where: { taskId } });
    return { shares: rows.map(({ scope, token }) => ({ scope: ShareScope.parse(scope), token })) };
  }

  /** A link that exists is kept. */
  async add(taskId: string, scope: ShareScope): Promise<void> {
    await this.db.share
      .create({ data: { taskId, scope, token: randomBytes(20).toString("hex") } })
      .catch(ignoreDuplicate);
  }

  /** With no scope, all of the task's links. */
  async revoke(taskId: string, scope?: ShareScope): Promise<void> {
    for (const { token } of await this.db.share.findMany({ where: { taskId, scope } })) {
      await this.db.share.deleteMany({ where: { token } });
      this.feed.onUnshared(token);
    }
  }

  async open(token: string): Promise<{ task: Task; scope: ShareScope }> {
    const share = await this.db.share.findUnique({ where: { token }, include: { task: true } });
    if (!share || share.task.hidden) refuse(404, "noShare");
    return { task: share.task, scope: ShareScope.parse(share.scope) };
  }
}
