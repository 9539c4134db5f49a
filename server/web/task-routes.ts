import { createReadStream } from "node:fs";
import { basename } from "node:path";
import type { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import { Control, EventPage, NewExample, NewMessage, TaskChange, TaskPage, TaskSummary } from "@/protocol/api";
import { refuse } from "@/protocol/refusals";
import { EVENT_PAGE } from "@/server/store/events";
import { examples, findExample } from "@/server/store/examples";
import type { InboxItem, InboxMessage } from "@/server/store/inbox";
import { type NewTask, summaryOf, type Task } from "@/server/store/tasks";
import { checkModel, messageFor, newId, titleOf, wake } from "./messages";
import { ById, type Env, gives, NOTHING, ownTask, router, type Services, takes } from "./route";

export function taskRoutes(services: Services): OpenAPIHono<Env> {
  const { store, worker } = services;
  const routes = router();

  async function create(task: Omit<NewTask, "id">, message: InboxMessage): Promise<TaskSummary> {
    // The message first, so that a crash leaves no task without one. It has the task's id, so a taken id adds nothing.
    await store.inbox.add(message.id, message);
    await store.tasks.create({ ...task, id: message.id });
    return wake(services, task.ownerId, message.id);
  }

  async function send({ id, ownerId, modelId }: Task, item: InboxItem, model?: string): Promise<TaskSummary> {
    if (model !== undefined && model !== modelId) await store.tasks.update(id, { modelId: model });
    await store.inbox.add(id, item);
    return wake(services, ownerId, id);
  }

  const query = z.object({
    before: z
      .string()
      .regex(/^(\d{1,15}\.[\w-]+)?$/, "Pass the `next` of the page before.")
      .optional(),
  });
  routes.openapi(
    { method: "get", path: "/tasks", summary: "List tasks", request: { query }, responses: gives(TaskPage) },
    async (c) => c.json(await store.tasks.list(c.var.user, c.req.valid("query").before), 200),
  );

  const responses = gives(TaskSummary);
  routes.openapi(
    { method: "post", path: "/tasks", summary: "Start a task", request: { body: takes(NewMessage) }, responses },
    async (c) => {
      const { user } = c.var;
      const { id = newId(), ...input } = c.req.valid("json");
      const message = await messageFor(store, user, id, { ...input, id });
      return c.json(
        await create({ ownerId: user, title: titleOf(message), modelId: input.model ?? null }, message),
        200,
      );
    },
  );

  routes.openapi(
    {
      method: "post",
      path: "/examples/{id}",
      summary: "Start a recorded example",
      request: { params: ById, body: takes(NewExample) },
      responses,
    },
    async (c) => {
      const { id = newId(), timeZone } = c.req.valid("json");
      const { user } = c.var;
      const known = examples().map(({ name }) => name);
      const example = findExample(c.req.valid("param").id) ?? refuse(404, "noExample", known.join(", "));
      const uploads = [];
      for (const file of example.files)
        uploads.push((await store.uploads.add(user, basename(file), createReadStream(file))).id);
      const message = await messageFor(store, user, id, { id, text: example.message, timeZone, uploads });
      return c.json(
        await create({ ownerId: user, title: example.title, modelId: null, example: example.name }, message),
        200,
      );
    },
  );

  routes.openapi(
    { method: "get", path: "/tasks/{id}", summary: "Get a task", request: { params: ById }, responses },
    async (c) => c.json(summaryOf(await ownTask(store, c.var.user, c.req.valid("param").id)), 200),
  );

  routes.openapi(
    {
      method: "patch",
      path: "/tasks/{id}",
      summary: "Rename or pin a task",
      request: { params: ById, body: takes(TaskChange) },
      responses,
    },
    async (c) => {
      const { title, pinned } = c.req.valid("json");
      let task = await ownTask(store, c.var.user, c.req.valid("param").id);
      if (pinned !== undefined) task = await store.tasks.update(task.id, { pinned });
      return c.json(title ? await send(task, { kind: "rename", id: newId(), title }) : summaryOf(task), 200);
    },
  );

  routes.openapi(
    {
      method: "delete",
      path: "/tasks/{id}",
      summary: "Stop a task and delete it, with its sandbox, its links and the files that only it holds",
      request: { params: ById },
      responses: NOTHING,
    },
    async (c) => {
      await worker.remove((await ownTask(store, c.var.user, c.req.valid("param").id)).id);
      return c.json({}, 200);
    },
  );

  routes.openapi(
    {
      method: "post",
      path: "/tasks/{id}/messages",
      summary: "Send a message, which also resumes the task",
      request: { params: ById, body: takes(NewMessage) },
      responses,
    },
    async (c) => {
      const task = await ownTask(store, c.var.user, c.req.valid("param").id);
      const { id = newId(), ...input } = c.req.valid("json");
      const message = await messageFor(store, c.var.user, task.id, { ...input, id });
      // It may wait in the inbox while another task with the same upload is deleted.
      await store.events.grant(
        task.id,
        message.attachments.map(({ blob }) => blob),
      );
      return c.json(await send(task, message, input.model), 200);
    },
  );

  routes.openapi(
    {
      method: "post",
      path: "/tasks/{id}/control",
      summary: "Pause, resume or stop a task",
      request: { params: ById, body: takes(Control) },
      responses,
    },
    async (c) => {
      const { action, model } = c.req.valid("json");
      const task = await ownTask(store, c.var.user, c.req.valid("param").id);
      await checkModel(store, c.var.user, model);
      return c.json(await send(task, { kind: action, id: newId() }, model), 200);
    },
  );

  routes.openapi(
    {
      method: "get",
      path: "/tasks/{id}/events",
      summary: "Read the task's log, a page at a time",
      request: { params: ById, query: z.object({ after: z.coerce.number().pipe(z.int32().min(0)).default(0) }) },
      responses: gives(EventPage),
    },
    async (c) => {
      const task = await ownTask(store, c.var.user, c.req.valid("param").id);
      const events = await store.events.page(task.id, c.req.valid("query").after);
      return c.json({ events, more: events.length === EVENT_PAGE }, 200);
    },
  );
  return routes;
}
