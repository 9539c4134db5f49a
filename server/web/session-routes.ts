import type { OpenAPIHono } from "@hono/zod-openapi";
import pLimit from "p-limit";
import { Session, Setup } from "@/protocol/api";
import { refuse } from "@/protocol/refusals";
import type { Store } from "@/server/store/store";
import type { Access } from "./access";
import { type Env, gives, router, takes } from "./route";

/** The routes that need no sign-in. */
export function sessionRoutes(store: Store, access: Access): OpenAPIHono<Env> {
  const routes = router();
  const oneAtATime = pLimit(1);

  routes.openapi(
    { method: "get", path: "/session", summary: "Who is signed in", security: [], responses: gives(Session) },
    async (c) => {
      const id = await access.userOf(c.env.incoming.headers);
      const user = id ? await store.db.user.findUnique({ where: { id }, select: { name: true, email: true } }) : null;
      return c.json({ user, needsSetup: await access.needsSetup() }, 200);
    },
  );

  routes.openapi(
    {
      method: "post",
      path: "/setup",
      summary: "Create the owner's account",
      security: [],
      request: { body: takes(Setup) },
      responses: gives(Session),
    },
    (c) =>
      oneAtATime(async () => {
        const { code, ...account } = c.req.valid("json");
        if (!(await access.needsSetup())) refuse(409, "alreadySetUp");
        if (!access.isSetupCode(code)) refuse(403, "wrongCode");
        await store.db.user.deleteMany({ where: { accounts: { none: {} } } });
        for (const cookie of await (await access.accounts()).create(account))
          c.header("set-cookie", cookie, { append: true });
        return c.json({ user: { name: account.name, email: account.email }, needsSetup: false }, 200);
      }),
  );

  // Only these of better-auth's routes are served: open sign-up is not among them.
  routes.on("POST", ["/auth/sign-in/email", "/auth/sign-out"], async (c) =>
    (await access.accounts()).handle(c.req.raw, c.env.incoming.socket.remoteAddress ?? ""),
  );
  return routes;
}
