import type { IncomingMessage } from "node:http";
import { posix } from "node:path";
import type { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import { Edited, FileEdit, Upload } from "@/protocol/api";
import { LIMITS } from "@/protocol/limits";
import { refuse } from "@/protocol/refusals";
import type { Edit } from "@/protocol/worker";
import { BYTES, ById, type Env, gives, ownTask, type Services, takes } from "./route";
import { viewRoutes } from "./view-routes";

/** File systems allow 255 bytes, and a second copy gets a suffix. */
const NAME_BYTES = 240;

/** The last part of a path from any system, without control characters, shortened if need be. */
function fileName(given: string): string {
  const cleaned = posix
    .basename(given.replaceAll("\\", "/"))
    .replace(/\p{Cc}/gu, " ")
    .normalize()
    .trim();
  if (/^\.{0,2}$/.test(cleaned)) refuse(400, "needsName");
  const extension = /\.\w{1,16}$/.exec(cleaned)?.[0] ?? "";
  const stem = cleaned.slice(0, cleaned.length - extension.length);
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(NAME_BYTES - extension.length));
  return stem.slice(0, read) + extension;
}

async function* withinLimit(request: IncomingMessage): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.fileBytes) refuse(413, "fileTooLarge");
    yield chunk;
  }
}

export function fileRoutes({ store, worker }: Services): OpenAPIHono<Env> {
  const routes = viewRoutes(store, {
    prefix: "/tasks",
    cache: "private, max-age=31536000, immutable",
    open: (user, id) => ownTask(store, user, id),
  });

  routes.openapi(
    {
      method: "post",
      path: "/uploads",
      summary: "Upload a file, to attach to a message",
      request: { query: z.object({ name: z.string() }), body: { content: BYTES } },
      responses: gives(Upload),
    },
    async (c) => {
      if (Number(c.req.header("content-length")) > LIMITS.fileBytes) refuse(413, "fileTooLarge");
      const { id, name, size } = await store.uploads.add(
        c.var.user,
        fileName(c.req.valid("query").name),
        withinLimit(c.env.incoming),
      );
      return c.json({ id, name, size }, 200);
    },
  );

  async function lookUp(user: string, task: string, edit: FileEdit): Promise<Edit> {
    if (edit.op === "write") {
      const { blob, size } = await store.uploads.use(user, edit.upload, task);
      return { op: "write", path: edit.path, base: edit.base, blob, size };
    }
    if (edit.op !== "restore") return edit;
    const { entry } = (await store.events.treeAt(task, edit.at)).get(edit.path) ?? refuse(404, "noFile", edit.path);
    return { op: "restore", path: edit.path, entry };
  }

  routes.openapi(
    {
      method: "post",
      path: "/tasks/{id}/files",
      summary: "Write, move, delete or restore a file, or make a folder",
      request: { params: ById, body: takes(FileEdit) },
      responses: gives(Edited),
    },
    async (c) => {
      const { id } = await ownTask(store, c.var.user, c.req.valid("param").id);
      const edit = await lookUp(c.var.user, id, c.req.valid("json"));
      return c.json({ seq: await worker.edit(id, edit), blob: edit.op === "write" ? edit.blob : undefined }, 200);
    },
  );
  return routes;
}
