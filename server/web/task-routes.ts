import { randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import type { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import { Control, EventPage, NewExample, NewMessage, TaskPage, TaskSummary } from "@/protocol/api";
import { EVENT_PAGE } from "@/server/store/events";
import { examples, findExample } from "@/server/store/examples";
import type { InboxItem, InboxMessage } from "@/server/store/inbox";
import { summaryOf, type Task } from "@/server/store/tasks";
import { ById, type Env, gives, ownTask, refuse, router, type Services, takes } from "./route";

const TITLE_CHARACTERS = 80;
// Hex, so that an id never starts with a dash and reads as an option.
const newId = (): string => randomBytes(8).toString("hex");

/** Stands until the agent names the task with its plan. */
function titleOf({ text, attachments }: InboxMessage): string {
  const [line = ""] = (text.trim() || attachments.map(({ name }) => name).join(", ")).split("\n", 1);
  const characters = [...line.replace(/[\p{Cc}\p{Cs}\s]+/gu, " ").trim()];
  return characters.length > TITLE_CHARACTERS
    ? `${characters.slice(0, TITLE_CHARACTERS - 1).join("")}…`
    : characters.join("");
}

export function taskRoutes({ store, worker }: Services): OpenAPIHono<Env> {
  const routes = router();

  async function messageFrom(
    user: string,
    { id = newId(), text, timeZone, uploads }: z.output<typeof NewMessage>,
  ): Promise<InboxMessage> {
    const attachments = [];
    for (const upload of new Set(uploads)) {
      const { name, blob, size } =
        (await store.uploads.find(user, upload)) ?? refuse(400, "An attachment is not on the server. Attach it again.");
      attachments.push({ name, blob, size });
    }
    return { kind: "message", id, text, timeZone, attachments };
  }

  async function checkModel(user: string, model: string | undefined): Promise<void> {
    if (model !== undefined && !(await store.connections.find(user, model)))
      refuse(400, "That model is no longer connected. Choose another.");
  }

  async function wake(user: string, id: string): Promise<TaskSummary> {
    await worker.wake(id);
    return summaryOf(await ownTask(store, user, id));
  }

  async function create(
    task: Pick<Task, "ownerId" | "title" | "modelId" | "example">,
    message: InboxMessage,
  ): Promise<TaskSummary> {
    // The message first, so that a crash leaves no task without one. It has the task's id, so a taken id adds nothing.
    await store.inbox.add(message.id, message);
    await store.tasks.create({ ...task, id: message.id });
    return wake(task.ownerId, message.id);
  }

  async function send(user: string, id: string, item: InboxItem, model: string | undefined): Promise<TaskSummary> {
    const task = await ownTask(store, user, id);
    await checkModel(user, model);
    if (model !== undefined && model !== task.modelId) await store.tasks.update(id, { modelId: model });
    await store.inbox.add(id, item);
    return wake(user, id);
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
      const input = c.req.valid("json");
      await checkModel(user, input.model);
      const message = await messageFrom(user, input);
      return c.json(
        await create({ ownerId: user, title: titleOf(message), modelId: input.model ?? null, example: null }, message),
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
      const example =
        findExample(c.req.valid("param").id) ??
        refuse(
          404,
          `There is no such example. Try: ${examples()
            .map(({ name }) => name)
            .join(", ")}.`,
        );
      const attachments = await Promise.all(
        example.files.map(async (file) => ({
          name: basename(file),
          ...(await store.blobs.put(createReadStream(file))),
        })),
      );
      const message: InboxMessage = { kind: "message", id, text: example.message, timeZone, attachments };
      return c.json(
        await create({ ownerId: c.var.user, title: example.title, modelId: null, example: example.name }, message),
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
      method: "post",
      path: "/tasks/{id}/messages",
      summary: "Send a message, which also resumes the task",
      request: { params: ById, body: takes(NewMessage) },
      responses,
    },
    async (c) => {
      const input = c.req.valid("json");
      return c.json(
        await send(c.var.user, c.req.valid("param").id, await messageFrom(c.var.user, input), input.model),
        200,
      );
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
      return c.json(await send(c.var.user, c.req.valid("param").id, { kind: action, id: newId() }, model), 200);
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
