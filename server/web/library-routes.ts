import type { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import { LibraryPage, TaskMatches } from "@/protocol/api";
import { type Env, gives, router, type Services } from "./route";

const Words = z.object({ q: z.string().max(500).default("") });

export function libraryRoutes({ store }: Services): OpenAPIHono<Env> {
  const routes = router();

  routes.openapi(
    {
      method: "get",
      path: "/search",
      summary: "Find tasks by their titles, messages, answers and the names of their results",
      request: { query: Words },
      responses: gives(TaskMatches),
    },
    async (c) => c.json(await store.search.find(c.var.user, c.req.valid("query").q), 200),
  );

  routes.openapi(
    {
      method: "get",
      path: "/library",
      summary: "List the results of all tasks",
      request: { query: Words.extend({ before: z.coerce.number().pipe(z.int32()).optional() }) },
      responses: gives(LibraryPage),
    },
    async (c) => {
      const { q, before } = c.req.valid("query");
      return c.json(await store.results.list(c.var.user, q, before), 200);
    },
  );
  return routes;
}
