import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";

const READS = new Set(["GET", "HEAD"]);

/** Why the request must be refused, if it must: it is under a name that is not ours, or comes from another site's page. */
export function foreignReason({ headers, method }: IncomingMessage, publicUrl: URL | undefined): string | undefined {
  const { host = "", origin, upgrade } = headers;
  const name = URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : "";
  // Anyone can point a name of their own at this machine, and their page would then count as the same origin.
  const ours = name === "localhost" || name === publicUrl?.hostname || isIP(name.replace(/^\[|\]$/g, "")) !== 0;
  if (!ours)
    return "Handiwork does not answer under this host name. To use it, set PUBLIC_URL to the address in your browser.";
  if (origin === undefined || (READS.has(method ?? "") && !upgrade)) return undefined;
  if (origin === `http://${host}` || origin === publicUrl?.origin) return undefined;
  return "This request came from another site's page. Behind a proxy, set PUBLIC_URL to the address in your browser.";
}
