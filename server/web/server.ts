import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Logger } from "pino";
import sirv from "sirv";
import { inPackage, PACKAGE_ROOT } from "@/server/paths";
import { Access } from "./access";
import { createApi } from "./api";
import { foreignReason } from "./origin";
import type { Services } from "./route";
import { attachSocket } from "./socket";

/** Long enough for the largest upload on a slow line. */
const REQUEST_TIMEOUT_MS = 60 * 60_000;

const STATIC = "/_next/static";
const YEAR_SECONDS = 365 * 86_400;

export interface WebOptions {
  host: string;
  port: number;
  publicUrl: URL | undefined;
  /** Serves the app's pages as well as the API. */
  pages: boolean;
  logger: Logger;
}

export interface Web {
  port: number;
  access: Access;
  clients(): number;
  close(): Promise<void>;
}

async function loadPages(): Promise<RequestListener> {
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  const { default: next } = await import("next");
  // Next closes upgrades that it does not own, so it is given a server that never gets one.
  const app = next({ dev: false, dir: PACKAGE_ROOT, quiet: true, httpServer: createServer() });
  await app.prepare();
  const handle = app.getRequestHandler();
  const compressed = sirv(inPackage(".next/static"), { brotli: true, immutable: true, maxAge: YEAR_SECONDS });
  return (request, response) => {
    const { url = "", headers } = request;
    const byNext = (): void => void handle(Object.assign(request, { url }), response);
    if (!url.startsWith(`${STATIC}/`) || !headers["accept-encoding"]?.includes("br")) return byNext();
    compressed(Object.assign(request, { url: url.slice(STATIC.length) }), response, byNext);
  };
}

const noPages: RequestListener = (_request, response) => {
  response.writeHead(404).end("This server was started by a command, without the web app.");
};

export async function startWeb(services: Services, { host, port, publicUrl, pages, logger }: WebOptions): Promise<Web> {
  const access = new Access(services.store, publicUrl);
  const serveApi = getRequestListener(createApi(services, access, logger).fetch, { overrideGlobalObjects: false });
  const [servePage] = pages ? await Promise.all([loadPages(), access.accounts()]) : [noPages];

  const http = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, (request, response) => {
    response.setHeader("x-content-type-options", "nosniff").setHeader("x-frame-options", "DENY");
    response.setHeader("referrer-policy", "same-origin").setHeader("x-robots-tag", "noindex");
    const error = foreignReason(request, publicUrl);
    if (error) response.writeHead(403, { "content-type": "application/json" }).end(JSON.stringify({ error }));
    else if (/^\/(api\/|healthz)/.test(request.url ?? "")) void serveApi(request, response);
    else servePage(request, response);
  });
  const io = attachSocket(http, services, access, publicUrl);
  await once(http.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    const why = error.code === "EADDRINUSE" ? "another program is using it" : error.message;
    throw new Error(`Cannot listen on ${host} port ${port}: ${why}. Set PORT or HOST to another.`);
  });

  return {
    port: (http.address() as AddressInfo).port,
    access,
    clients: () => io.engine.clientsCount,
    async close() {
      const closed = io.close();
      http.closeAllConnections();
      await closed;
    },
  };
}
