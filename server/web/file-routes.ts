import type { IncomingMessage } from "node:http";
import { posix } from "node:path";
import { Readable } from "node:stream";
import type { OpenAPIHono } from "@hono/zod-openapi";
import contentDisposition from "content-disposition";
import mime from "mime";
import parseRange from "range-parser";
import { z } from "zod";
import { FileList, Upload } from "@/protocol/api";
import { BlobName } from "@/protocol/events";
import { formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import { foldTree, type Tree } from "@/protocol/tree";
import { ById, type Env, gives, ownTask, refuse, router, type Services } from "./route";

const TOO_LARGE = `The file is over the limit of ${formatBytes(LIMITS.fileBytes)}.`;
/** File systems allow 255 bytes, and a second copy gets a suffix. */
const NAME_BYTES = 240;
const BYTES = { "application/octet-stream": { schema: { type: "string", format: "binary" } } } as const;

/** The last part of a path from any system, without control characters, shortened if need be. */
function fileName(given: string): string {
  const cleaned = posix
    .basename(given.replaceAll("\\", "/"))
    .replace(/\p{Cc}/gu, " ")
    .normalize()
    .trim();
  if (/^\.{0,2}$/.test(cleaned)) refuse(400, "The file needs a name.");
  const extension = /\.\w{1,16}$/.exec(cleaned)?.[0] ?? "";
  const stem = cleaned.slice(0, cleaned.length - extension.length);
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(NAME_BYTES - extension.length));
  return stem.slice(0, read) + extension;
}

async function* withinLimit(request: IncomingMessage): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.fileBytes) refuse(413, TOO_LARGE);
    yield chunk;
  }
}

/** What an agent made must never run on the app's origin: pages and scripts go out as plain text, and SVG sandboxed. */
function blobHeaders(name: string, download: boolean): Record<string, string> {
  const type = mime.getType(name) ?? "application/octet-stream";
  const isText = type.startsWith("text/") || (/xml$|javascript/.test(type) && type !== "image/svg+xml");
  return {
    "content-type": isText ? "text/plain; charset=utf-8" : type,
    "content-disposition": contentDisposition(name, {
      type: download ? "attachment" : "inline",
      fallback: name.replace(/[^\x20-\x7e]/g, "_"),
    }),
    "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "private, max-age=31536000, immutable",
    "accept-ranges": "bytes",
  };
}

export function fileRoutes({ store }: Services): OpenAPIHono<Env> {
  const routes = router();

  routes.openapi(
    {
      method: "post",
      path: "/uploads",
      summary: "Upload a file, to attach to a message",
      request: { query: z.object({ name: z.string() }), body: { content: BYTES } },
      responses: gives(Upload),
    },
    async (c) => {
      if (Number(c.req.header("content-length")) > LIMITS.fileBytes) refuse(413, TOO_LARGE);
      const { id, name, size } = await store.uploads.add(
        c.var.user,
        fileName(c.req.valid("query").name),
        withinLimit(c.env.incoming),
      );
      return c.json({ id, name, size }, 200);
    },
  );

  routes.openapi(
    {
      method: "get",
      path: "/tasks/{id}/files",
      summary: "List the workspace, now or as of event `at`",
      request: { params: ById, query: z.object({ at: z.coerce.number().int().min(0).optional() }) },
      responses: gives(FileList),
    },
    async (c) => {
      const task = await ownTask(store, c.var.user, c.req.valid("param").id);
      const { at = Infinity } = c.req.valid("query");
      const tree: Tree = new Map();
      for await (const page of store.events.pages(task.id))
        for (const event of page) if (event.seq <= at) foldTree(tree, event);
      const files = [...tree].map(([path, { author, entry }]) => ({ path, author, entry }));
      return c.json({ files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) }, 200);
    },
  );

  routes.openapi(
    {
      method: "get",
      path: "/tasks/{id}/blobs/{blob}",
      summary: "Fetch a file's bytes; `name` decides the type",
      request: {
        params: ById.extend({ blob: BlobName }),
        query: z.object({ name: z.string().optional(), download: z.string().optional() }),
      },
      responses: { 200: { description: "The bytes, or with status 206 the range that was asked for", content: BYTES } },
    },
    async (c) => {
      const { id, blob } = c.req.valid("param");
      const { name, download } = c.req.valid("query");
      await ownTask(store, c.var.user, id);
      if (!(await store.events.holds(id, blob))) refuse(404, "This task has no such file.");
      const size = await store.blobs.size(blob);
      const headers = blobHeaders(name || blob, download !== undefined);
      const ranges = parseRange(size, c.req.header("range") ?? "");
      if (ranges === -1 && size > 0)
        return new Response(null, { status: 416, headers: { "content-range": `bytes */${size}` } });
      const range = typeof ranges !== "number" && ranges.length === 1 ? ranges[0] : undefined;
      headers["content-length"] = String(range ? range.end - range.start + 1 : size);
      if (range) headers["content-range"] = `bytes ${range.start}-${range.end}/${size}`;
      const body =
        c.env.incoming.method === "HEAD" ? null : (Readable.toWeb(store.blobs.read(blob, range)) as ReadableStream);
      return new Response(body, { status: range ? 206 : 200, headers });
    },
  );
  return routes;
}
