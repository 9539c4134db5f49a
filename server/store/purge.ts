import pLimit from "p-limit";
import { batches } from "./batches";
import type { Store } from "./store";

// Two at once would each take the other's rows for a reason to keep a blob that they share.
const oneAtATime = pLimit(1);

/** Deletes a hidden task, and the blobs that only it holds. Its row goes last, so a purge that was cut short is found. */
export function purge({ db, blobs }: Store, taskId: string): Promise<void> {
  return oneAtATime(async () => {
    const select = { blob: true };
    const own = { where: { taskId }, select };
    const held = [...(await db.taskBlob.findMany(own)), ...(await db.upload.findMany(own))];
    for (const batch of batches(
      held.map(({ blob }) => blob),
      2,
    )) {
      await blobs.removeUnused(batch, async () => {
        const others = { blob: { in: batch }, taskId: { not: taskId } };
        const users = [
          ...(await db.upload.findMany({ where: { OR: [others, { ...others, taskId: null }] }, select })),
          ...(await db.taskBlob.findMany({ where: others, select })),
        ];
        return users.map(({ blob }) => blob);
      });
      await new Promise(setImmediate);
    }
    await db.upload.deleteMany({ where: { taskId } });
    await db.inboxItem.deleteMany({ where: { taskId } });
    await db.task.deleteMany({ where: { id: taskId } });
    // Otherwise the write-ahead log would keep the task's words until it is overwritten.
    await db.$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`;
  });
}
