import { Readable } from "node:stream";
import type { OpenAPIHono, RouteConfig } from "@hono/zod-openapi";
import { makeZip } from "client-zip";
import contentDisposition from "content-disposition";
import mime from "mime";
import parseRange from "range-parser";
import { z } from "zod";
import { FileList, FileMatches } from "@/protocol/api";
import { BlobName } from "@/protocol/events";
import { refuse } from "@/protocol/refusals";
import { baseName, isWithin, parentOf } from "@/protocol/tree";
import { searchFiles } from "@/server/store/file-search";
import type { Store } from "@/server/store/store";
import type { Task } from "@/server/store/tasks";
import { BYTES, ById, type Env, gives, router } from "./route";

export interface Viewing {
  prefix: "/tasks" | "/shared";
  /** The Cache-Control of a file's bytes. */
  cache: string;
  /** Refuses unless the caller may see all of the task, or else that one blob. */
  open(user: string, id: string, blob?: string): Promise<Task>;
}

const AsOf = z.object({ at: z.coerce.number().int().min(0).optional() });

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
    "accept-ranges": "bytes",
  };
}

/** Reading a task's files, now or as of event `at`: the same for its owner and through a shared link. */
export function viewRoutes(store: Store, { prefix, cache, open }: Viewing): OpenAPIHono<Env> {
  const routes = router();
  const get: { method: "get" } & Pick<RouteConfig, "security"> = {
    method: "get",
    security: prefix === "/shared" ? [] : undefined,
  };

  routes.openapi(
    {
      ...get,
      path: `${prefix}/{id}/files`,
      summary: "List the workspace",
      request: { params: ById, query: AsOf },
      responses: gives(FileList),
    },
    async (c) => {
      const task = await open(c.var.user, c.req.valid("param").id);
      const tree = await store.events.treeAt(task.id, c.req.valid("query").at);
      const files = [...tree].map(([path, { author, entry }]) => ({ path, author, entry }));
      return c.json({ files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) }, 200);
    },
  );

  routes.openapi(
    {
      ...get,
      path: `${prefix}/{id}/search`,
      summary: "Find text in the workspace, whatever its case",
      request: { params: ById, query: AsOf.extend({ q: z.string().min(1).max(500) }) },
      responses: gives(FileMatches),
    },
    async (c) => {
      const task = await open(c.var.user, c.req.valid("param").id);
      const { q, at } = c.req.valid("query");
      const tree = await store.events.treeAt(task.id, at);
      return c.json(await searchFiles(store.blobs, tree, q, () => c.env.outgoing.destroyed), 200);
    },
  );

  routes.openapi(
    {
      ...get,
      path: `${prefix}/{id}/archive`,
      summary: "Download a folder, or the whole workspace, as a zip file",
      request: { params: ById, query: AsOf.extend({ path: z.string().default("") }) },
      responses: { 200: { description: "The files and folders; links are left out", content: BYTES } },
    },
    async (c) => {
      const task = await open(c.var.user, c.req.valid("param").id);
      const { path: root, at } = c.req.valid("query");
      const inside = [...(await store.events.treeAt(task.id, at))].filter(([path]) => isWithin(path, root));
      if (inside.length === 0 && root !== "") refuse(404, "noFile", root);
      function* members(): Generator<{ name: string; mode: number; input?: AsyncIterable<Uint8Array> }> {
        for (const [path, { entry }] of inside) {
          // Windows would read a backslash as a step into a folder, or out of one.
          const name = path.slice(parentOf(root).length).replace(/^\//, "").replaceAll("\\", "_");
          if (entry.kind === "folder") yield { name, mode: entry.mode };
          if (entry.kind === "file") yield { name, mode: entry.mode, input: store.blobs.read(entry.blob) };
        }
      }
      const headers = blobHeaders(`${baseName(root) || "workspace"}.zip`, true);
      return new Response(makeZip(members()), {
        headers: { ...headers, "accept-ranges": "none", "cache-control": "no-store" },
      });
    },
  );

  routes.openapi(
    {
      ...get,
      path: `${prefix}/{id}/blobs/{blob}`,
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
      const task = await open(c.var.user, id, blob);
      if (!(await store.events.holds(task.id, blob))) refuse(404, "noBlob");
      const size = await store.blobs.size(blob);
      const headers = blobHeaders(name || blob, download !== undefined);
      headers["cache-control"] = cache;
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
