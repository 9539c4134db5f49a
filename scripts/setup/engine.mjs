import { existsSync } from "node:fs";
import { get } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";

/** @typedef {{ socketPath: string } | { host: string, port: number }} Engine */
/** @typedef {Record<string, string | undefined>} Environment */

const ANSWER_WITHIN_MS = 2000;

/**
 * The Docker engine that sandboxes should run on. Without one, the driver is bubblewrap.
 * @param {Environment} env
 * @returns {Promise<Engine | undefined>}
 */
export async function findEngine(env) {
  if (env.HANDIWORK_SANDBOX === "bubblewrap") return undefined;
  for (const engine of env.DOCKER_HOST ? named(env.DOCKER_HOST) : usual(env)) {
    if (await engineHas(engine, "/_ping")) return engine;
  }
  return undefined;
}

/**
 * Whether the engine answers a GET of `path` with 200, and does so quickly.
 * @param {Engine} engine
 * @param {string} path
 * @returns {Promise<boolean>}
 */
export function engineHas(engine, path) {
  return new Promise((resolve) => {
    get({ ...engine, path, agent: false, signal: AbortSignal.timeout(ANSWER_WITHIN_MS) }, (response) => {
      resolve(response.statusCode === 200);
      response.destroy();
    }).on("error", () => resolve(false));
  });
}

/**
 * @param {string} address A value of DOCKER_HOST.
 * @returns {Engine[]}
 */
function named(address) {
  const socketPath = /^(?:unix|npipe):\/\/(.+)$/.exec(address)?.[1];
  if (socketPath) return [{ socketPath }];
  if (!/^(tcp|http):\/\/[^/]/.test(address) || !URL.canParse(address)) return [];
  // As tcp:, since a URL drops the port that is its scheme's default.
  const { hostname, port } = new URL(address.replace(/^http:/, "tcp:"));
  return [{ host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || 2375) }];
}

/**
 * The sockets of Docker, Docker Desktop (macOS, then Linux) and rootless Docker that exist.
 * @param {Environment} env
 * @returns {Engine[]}
 */
function usual(env) {
  const home = env.HOME ?? homedir();
  return [
    "/var/run/docker.sock",
    join(home, ".docker/run/docker.sock"),
    join(home, ".docker/desktop/docker.sock"),
    join(env.XDG_RUNTIME_DIR ?? `/run/user/${process.getuid?.()}`, "docker.sock"),
  ]
    .filter((socketPath) => existsSync(socketPath))
    .map((socketPath) => ({ socketPath }));
}
