import type { OpenAPIHono } from "@hono/zod-openapi";
import { Shared, ShareList, ShareScope } from "@/protocol/api";
import { refuse } from "@/protocol/refusals";
import { ById, type Env, gives, ownTask, router, type Services } from "./route";
import { viewRoutes } from "./view-routes";

/** For the owner: making and revoking links. */
export function sharingRoutes({ store }: Services): OpenAPIHono<Env> {
  const routes = router();
  const responses = gives(ShareList);

  routes.openapi(
    {
      method: "get",
      path: "/tasks/{id}/shares",
      summary: "List the task's links",
      request: { params: ById },
      responses,
    },
    async (c) => c.json(await store.shares.list((await ownTask(store, c.var.user, c.req.valid("param").id)).id), 200),
  );

  const request = { params: ById.extend({ scope: ShareScope }) };
  for (const [method, change, summary] of [
    ["put", "add", "Make a read-only link"],
    ["delete", "revoke", "Revoke a link, for good"],
  ] as const) {
    routes.openapi({ method, path: "/tasks/{id}/shares/{scope}", summary, request, responses }, async (c) => {
      const { id, scope } = c.req.valid("param");
      await ownTask(store, c.var.user, id);
      await store.shares[change](id, scope);
      return c.json(await store.shares.list(id), 200);
    });
  }
  return routes;
}

/** For whoever has a link. The `id` in these paths is its token. */
export function sharedRoutes({ store }: Services): OpenAPIHono<Env> {
  const routes = viewRoutes(store, {
    prefix: "/shared",
    cache: "no-store",
    async open(_user, token, blob) {
      const { task, scope } = await store.shares.open(token);
      return scope === "replay" || (blob && (await store.results.has(task.id, blob))) ? task : refuse(404, "noBlob");
    },
  });

  routes.openapi(
    {
      method: "get",
      path: "/shared/{id}",
      summary: "What a link shares",
      security: [],
      request: { params: ById },
      responses: gives(Shared),
    },
    async (c) => {
      const { task, scope } = await store.shares.open(c.req.valid("param").id);
      c.header("cache-control", "no-store");
      return c.json({ scope, title: task.title, results: await store.results.of(task.id) }, 200);
    },
  );
  return routes;
}
