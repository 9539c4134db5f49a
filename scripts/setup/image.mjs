import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { engineHas } from "./engine.mjs";
import { installAlone, packages } from "./packages.mjs";
import { inRoot, ROOT } from "./paths.mjs";
import { fingerprint } from "./stamps.mjs";
import { toolkit, toolkitKey } from "./toolkit.mjs";

/** @typedef {import("./job.mjs").Job} Job */
/** @typedef {import("./engine.mjs").Engine} Engine */
/** @typedef {{ stream?: string, status?: string, progress?: string, error?: string }} BuildEvent */

const DOCKERFILE = "sandbox-images/Dockerfile";
const RECIPE = [DOCKERFILE, "sandbox-images/packages.txt"];
export const RECORD = inRoot("dist/image.json");
const REPOSITORY = "handiwork-sandbox";
const PROXY_VARIABLE = /^(https?|ftp|all|no)_proxy$/i;
const KEEP_OLD_IMAGES_S = 7 * 24 * 3600;
const FIX =
  "The engine must reach the base image's registry and Debian's mirror. Set HTTP_PROXY and HTTPS_PROXY if you need a " +
  "proxy, or HANDIWORK_BASE_IMAGE to a Debian image with Node that it can get. On Linux, HANDIWORK_SANDBOX=bubblewrap " +
  "needs no image.";

/**
 * The step that leaves the sandbox's image on the engine, and its tag in dist/image.json.
 * @param {Engine} engine
 * @param {import("./engine.mjs").Environment} env
 * @returns {import("./steps.mjs").Step}
 */
export function image(engine, env) {
  const base = env.HANDIWORK_BASE_IMAGE;
  const packagesTag = `${REPOSITORY}:packages-${fingerprint(RECIPE, base ?? "")}`;
  const tag = `${REPOSITORY}:${fingerprint([], packagesTag, toolkitKey())}`;
  const record = `${JSON.stringify({ tag })}\n`;
  const has = (/** @type {string} */ name) => engineHas(engine, `/images/${name}/json`);
  const proxies = Object.entries(env).filter(([name]) => PROXY_VARIABLE.test(name));
  const buildargs = { ...Object.fromEntries(proxies), ...(base && { BASE: base }) };

  /** @type {import("./steps.mjs").Step} */
  const packageLayer = {
    name: "image-packages",
    title: "Sandbox image's packages",
    isDone: () => has(packagesTag),
    async run(job) {
      // This is the slowest step of a first start, so it fetches its own client instead of waiting for all of npm.
      if (!(await packages.isDone())) await installAlone(job, "dockerode");
      await build(connect(job, engine), job, RECIPE, { t: packagesTag, target: "packages", buildargs });
    },
    fix: FIX,
  };

  return {
    name: "image",
    title: "Sandbox image",
    needs: [packageLayer, toolkit],
    isDone: async () => existsSync(RECORD) && readFileSync(RECORD, "utf8") === record && (await has(tag)),
    async run(job) {
      const docker = connect(job, engine);
      if (!(await has(tag))) {
        await build(docker, job, [...RECIPE, "dist/toolkit"], { t: tag, buildargs });
      }
      writeFileSync(join(job.aside, "image.json"), record);
      renameSync(join(job.aside, "image.json"), RECORD);
      await removeOldImages(docker, [tag, packagesTag]);
    },
    fix: FIX,
  };
}

/**
 * @param {Job} job Its folder is searched for dockerode first, then those above it.
 * @param {Engine} engine
 * @returns {import("dockerode")}
 */
function connect(job, engine) {
  /** @type {typeof import("dockerode")} */
  const Docker = createRequire(join(job.aside, "package.json"))("dockerode");
  return new Docker(engine);
}

/**
 * @param {import("dockerode")} docker
 * @param {Job} job
 * @param {string[]} src
 * @param {import("dockerode").ImageBuildOptions} options
 * @returns {Promise<void>}
 */
async function build(docker, job, src, options) {
  const stream = await docker.buildImage(
    { context: ROOT, src },
    { ...options, dockerfile: DOCKERFILE, networkmode: "host", forcerm: true },
  );
  await new Promise((resolve, reject) => {
    docker.modem.followProgress(
      stream,
      (error) => (error ? reject(error) : resolve(undefined)),
      // The engine reports a failed build as one more event of a successful response.
      (/** @type {BuildEvent} */ event) => {
        if (event.error) reject(new Error(event.error));
        else if (event.progress) job.onLine(`${event.status} ${event.progress}`);
        else job.log(event.stream ?? (event.status ? `${event.status}\n` : ""));
      },
    );
  });
}

/**
 * Every version leaves a tag behind. Recent ones stay, since a server that is still running may be using them.
 * @param {import("dockerode")} docker
 * @param {string[]} current
 * @returns {Promise<void>}
 */
async function removeOldImages(docker, current) {
  const images = await docker.listImages({ filters: { reference: [REPOSITORY] } });
  const old = images.filter(({ Created }) => Date.now() / 1000 - Created > KEEP_OLD_IMAGES_S);
  const tags = old.flatMap(({ RepoTags }) => RepoTags ?? []).filter((tag) => tag.startsWith(`${REPOSITORY}:`));
  // The engine refuses those that a container still has.
  await Promise.allSettled(tags.filter((tag) => !current.includes(tag)).map((tag) => docker.getImage(tag).remove()));
}
