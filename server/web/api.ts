import type { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { except } from "hono/combine";
import type { Logger } from "pino";
import { version } from "@/package.json";
import { SystemState } from "@/protocol/api";
import { formatBytes } from "@/protocol/format";
import { Refusal, refuse } from "@/protocol/refusals";
import { examples } from "@/server/store/examples";
import type { Access } from "./access";
import { fileRoutes } from "./file-routes";
import { forkRoutes } from "./fork-routes";
import { libraryRoutes } from "./library-routes";
import { modelRoutes } from "./model-routes";
import { type Env, gives, refusalFor, router, type Services } from "./route";
import { sessionRoutes } from "./session-routes";
import { sharedRoutes, sharingRoutes } from "./share-routes";
import { taskRoutes } from "./task-routes";

const JSON_BYTES = 2 * 1024 * 1024;

/** The Node adapter hands over a look-alike, which the middleware and better-auth cannot copy with `new Request`. */
const nativeRequest: MiddlewareHandler = (c, next) => {
  const { url, method, headers, body } = c.req.raw;
  c.req.raw = new Request(url, { method, headers, body, duplex: "half" } as RequestInit);
  return next();
};

export function createApi(services: Services, access: Access, logger: Logger): OpenAPIHono<Env> {
  const api = router();
  api.onError((error, c) => {
    const refusal = refusalFor(error);
    if (refusal.status === 500 && !c.env.incoming.readableAborted)
      logger.error({ err: error, path: c.req.routePath }, "a request failed");
    return c.json(refusal.toJSON(), refusal.status);
  });
  api.notFound((c) => c.json(new Refusal(404, "noRoute").toJSON(), 404));
  const tooLarge = (): never => refuse(413, "requestTooLarge", formatBytes(JSON_BYTES));
  api.use(except("/api/uploads", nativeRequest, bodyLimit({ maxSize: JSON_BYTES, onError: tooLarge })));

  api.get("/healthz", (c) => c.json({ ok: true }));
  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  api.doc31("/api/openapi.json", {
    openapi: "3.1.0",
    info: { title: "Handiwork", version },
    security: [{ token: [] }],
  });
  api.route("/api", sessionRoutes(services.store, access));
  api.route("/api", sharedRoutes(services));

  // Every route below needs a user.
  api.use(async (c, next) => {
    c.set("user", (await access.userOf(c.env.incoming.headers)) ?? refuse(401, "signIn"));
    await next();
  });
  api.openapi(
    {
      method: "get",
      path: "/api/system",
      summary: "The sandbox's state, and the examples",
      responses: gives(SystemState),
    },
    async (c) => {
      const listed = examples().map(({ name, title }) => ({ name, title }));
      return c.json(
        {
          version,
          publicUrl: access.publicUrl?.origin ?? null,
          sandbox: await services.sandboxState(),
          examples: listed,
        },
        200,
      );
    },
  );
  for (const routes of [taskRoutes, forkRoutes, fileRoutes, libraryRoutes, sharingRoutes, modelRoutes])
    api.route("/api", routes(services));
  return api;
}
