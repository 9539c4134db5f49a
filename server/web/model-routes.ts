import type { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import {
  Connection,
  ConnectionInput,
  ConnectionList,
  HostProbe,
  ListedModel,
  ModelProbe,
  ProbeResult,
} from "@/protocol/api";
import { refuse } from "@/protocol/refusals";
import { listModels, testModel } from "@/server/model/probe";
import { ModelError } from "@/server/model/types";
import type { KeyedConnection } from "@/server/store/connections";
import { ById, type Env, gives, NOTHING, router, type Services, takes } from "./route";

export function modelRoutes({ store: { connections } }: Services): OpenAPIHono<Env> {
  const routes = router();

  const find = async (user: string, id: string): Promise<KeyedConnection> =>
    (await connections.find(user, id)) ?? refuse(404, "noConnection");

  async function editable(user: string, id: string): Promise<void> {
    if ((await find(user, id)).connection.fromEnvironment) refuse(400, "setByEnvironment");
  }

  /** A stored key goes only to the host that it was entered for. Otherwise changing the address would reveal it. */
  async function keyFor(user: string, { id, baseUrl, apiKey }: HostProbe): Promise<string> {
    if (apiKey !== undefined || id === undefined) return apiKey ?? "";
    const stored = await find(user, id);
    const sameHost = new URL(stored.connection.baseUrl).origin === new URL(baseUrl).origin;
    return sameHost || stored.apiKey === "" ? stored.apiKey : refuse(400, "keyNeeded");
  }

  async function save(user: string, id: string | undefined, input: ConnectionInput): Promise<Connection> {
    const saved = await connections.save(user, id, { ...input, apiKey: await keyFor(user, { ...input, id }) });
    return (await find(user, saved)).connection;
  }

  routes.openapi(
    { method: "get", path: "/models", summary: "List model connections", responses: gives(ConnectionList) },
    async (c) => c.json({ connections: await connections.list(c.var.user) }, 200),
  );

  const [body, responses] = [takes(ConnectionInput), gives(Connection)];
  routes.openapi(
    { method: "post", path: "/models", summary: "Connect a model", request: { body }, responses },
    async (c) => c.json(await save(c.var.user, undefined, c.req.valid("json")), 200),
  );

  routes.openapi(
    { method: "put", path: "/models/{id}", summary: "Change a connection", request: { params: ById, body }, responses },
    async (c) => {
      const { id } = c.req.valid("param");
      await editable(c.var.user, id);
      return c.json(await save(c.var.user, id, c.req.valid("json")), 200);
    },
  );

  routes.openapi(
    {
      method: "delete",
      path: "/models/{id}",
      summary: "Remove a connection",
      request: { params: ById },
      responses: NOTHING,
    },
    async (c) => {
      const { id } = c.req.valid("param");
      await editable(c.var.user, id);
      await connections.remove(c.var.user, id);
      return c.json({}, 200);
    },
  );

  routes.openapi(
    {
      method: "post",
      path: "/models/test",
      summary: "Ask a model for a real tool call",
      request: { body: takes(ModelProbe) },
      responses: gives(ProbeResult),
    },
    async (c) => {
      const probe = c.req.valid("json");
      return c.json(
        await testModel({ ...probe, apiKey: await keyFor(c.var.user, probe), vision: false, contextWindow: null }),
        200,
      );
    },
  );

  const Listed = z.object({ models: z.array(ListedModel) });
  routes.openapi(
    {
      method: "post",
      path: "/models/list",
      summary: "List the models that a host offers",
      request: { body: takes(HostProbe) },
      responses: gives(Listed),
    },
    async (c) => {
      const probe = c.req.valid("json");
      const models = await listModels({ baseUrl: probe.baseUrl, apiKey: await keyFor(c.var.user, probe) }).catch(
        (error) => {
          if (error instanceof ModelError) refuse(502, "modelHost", error.message);
          throw error;
        },
      );
      return c.json({ models }, 200);
    },
  );
  return routes;
}
