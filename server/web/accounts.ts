import { betterAuth } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import type { Store } from "@/server/store/store";

export interface Accounts {
  handle(request: Request, clientAddress: string): Promise<Response>;
  userOf(headers: Headers): Promise<string | undefined>;
  /** Returns the cookies that sign the new account in. */
  create(account: { name: string; email: string; password: string }): Promise<string[]>;
}

const CLIENT_ADDRESS = "x-handiwork-client";

export function openAccounts(store: Store, firstUser: string, publicUrl: URL | undefined): Accounts {
  const secure = publicUrl?.protocol === "https:";
  const auth = betterAuth({
    baseURL: publicUrl?.origin ?? "http://localhost",
    secret: store.secrets.derive("sessions").toString("hex"),
    database: prismaAdapter(store.db, { provider: "sqlite" }),
    emailAndPassword: { enabled: true },
    session: { expiresIn: 30 * 86_400 },
    // With one fixed id, two requests that race to be first cannot both win.
    databaseHooks: { user: { create: { before: async (user) => ({ data: { ...user, id: firstUser } }) } } },
    // Every request's origin has been checked before it gets here.
    trustedOrigins: (request) => [request?.headers.get("origin")],
    rateLimit: { enabled: true, customRules: { "/sign-in/email": { window: 60, max: 10 } } },
    telemetry: { enabled: false },
    logger: { disabled: true },
    advanced: {
      ipAddress: { ipAddressHeaders: [CLIENT_ADDRESS] },
      // Its own prefix is __Secure-, which a subdomain could overwrite. Cookies ignore ports, hence a name for each data folder.
      useSecureCookies: false,
      cookiePrefix: `${secure ? "__Host-" : ""}handiwork-${store.secrets.derive("cookie name").toString("hex", 0, 4)}`,
      defaultCookieAttributes: { secure, sameSite: "lax" },
    },
  });
  return {
    handle(request, clientAddress) {
      request.headers.set(CLIENT_ADDRESS, clientAddress);
      return auth.handler(request);
    },
    userOf: async (headers) => (await auth.api.getSession({ headers, query: { disableRefresh: true } }))?.user.id,
    create: async (body) => (await auth.api.signUpEmail({ body, returnHeaders: true })).headers.getSetCookie(),
  };
}
