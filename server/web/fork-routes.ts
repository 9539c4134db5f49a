import type { OpenAPIHono } from "@hono/zod-openapi";
import type { z } from "zod";
import { NewFork, TaskSummary } from "@/protocol/api";
import { refuse } from "@/protocol/refusals";
import { baseName } from "@/protocol/tree";
import type { Task } from "@/server/store/tasks";
import { messageFor, newId, titleOf, wake } from "./messages";
import { ById, type Env, gives, ownTask, router, type Services, takes } from "./route";

async function fork(services: Services, parent: Task, input: z.output<typeof NewFork>): Promise<TaskSummary> {
  const { store, worker } = services;
  const { ownerId, id: from } = parent;
  const last = await store.events.lastSeq(from);
  const { id = newId(), at: point = last, replace, model } = input;
  if (point > last) refuse(400, "noEvent", String(last));
  const message = await messageFor(store, ownerId, id, { ...input, id });
  if (replace) {
    const [replaced] = await store.events.page(from, point - 1, ["message"]);
    if (replaced?.type !== "message" || replaced.seq !== point) refuse(400, "notAMessage");
    message.attachments.unshift(
      ...replaced.attachments.map(({ path, blob, size }) => ({ name: baseName(path), blob, size })),
    );
  }
  const speaks = message.text.trim() !== "" || message.attachments.length > 0;
  const at = replace ? point - 1 : point;
  const [first] = await store.events.page(from, 0, ["message"]);
  const startsAfresh = !first || first.seq > at;
  if (!speaks && (replace || startsAfresh)) refuse(400, "invalid", "Write a message or attach a file.");
  const title = startsAfresh ? titleOf(message) : parent.title;

  // An id that is taken is a request sent again.
  if (
    !(await store.tasks.create({
      id,
      ownerId,
      title,
      modelId: model ?? parent.modelId,
      forkedFrom: from,
      hidden: true,
    }))
  ) {
    return wake(services, ownerId, (await ownTask(store, ownerId, id)).id);
  }
  try {
    await store.events.copy(from, id, at);
    await store.events.grant(
      id,
      message.attachments.map(({ blob }) => blob),
    );
    // If the parent is still there now, its deletion will see that this task holds the blobs too.
    await ownTask(store, ownerId, from);
    await store.inbox.add(id, { kind: "fork", id: newId(), from, at, title });
    await store.inbox.add(id, speaks ? message : { kind: "resume", id });
    await store.tasks.update(id, { hidden: false });
  } catch (error) {
    await worker.remove(id);
    throw error;
  }
  return wake(services, ownerId, id);
}

export function forkRoutes(services: Services): OpenAPIHono<Env> {
  const routes = router();
  routes.openapi(
    {
      method: "post",
      path: "/tasks/{id}/fork",
      summary: "Start a new task with this one's history and files, as of event `at`",
      request: { params: ById, body: takes(NewFork) },
      responses: gives(TaskSummary),
    },
    async (c) => {
      const parent = await ownTask(services.store, c.var.user, c.req.valid("param").id);
      return c.json(await fork(services, parent, c.req.valid("json")), 200);
    },
  );
  return routes;
}
