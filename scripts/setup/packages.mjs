import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inRoot } from "./paths.mjs";

/** @typedef {{ version?: string, optional?: boolean, dev?: boolean }} LockEntry */

/** Given outright, because .npmrc does not travel in a packed copy. */
export const NPM_FLAGS = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline"];
export const NPM_FIX = "Check that `npm ping` reaches your registry (proxy, mirror, certificates), then try again.";

const LOCKFILE = inRoot("package-lock.json");
/** npm's record of what it installed, written when all is in place. */
const INSTALLED = inRoot("node_modules/.package-lock.json");

/**
 * @param {string} path
 * @returns {Record<string, LockEntry>}
 */
function entriesOf(path) {
  return JSON.parse(readFileSync(path, "utf8")).packages;
}

/**
 * @param {{ dev: boolean }} wanted
 * @returns {boolean}
 */
function matchesLockfile(wanted) {
  // A packed copy has no lockfile: whoever installed it installed its dependencies.
  if (!existsSync(LOCKFILE)) return true;
  if (!existsSync(INSTALLED)) return false;
  const installed = entriesOf(INSTALLED);
  return Object.entries(entriesOf(LOCKFILE)).every(([path, { version, optional, dev }]) => {
    if (path === "") return true;
    if (!installed[path]) return optional || (dev && !wanted.dev);
    return installed[path].version === version;
  });
}

/** @type {import("./steps.mjs").Step} */
export const packages = {
  name: "packages",
  title: "npm packages",
  isDone: () => matchesLockfile({ dev: false }),
  // `npm ci` empties node_modules, which a running server is using. A complete one is brought in line where it stands.
  run: (job) =>
    job.exec("npm", [...(existsSync(INSTALLED) ? ["install", "--no-save"] : ["ci"]), "--include=dev", ...NPM_FLAGS]),
  fix: NPM_FIX,
};

/**
 * Has work to do only after an install with `--omit=dev`.
 * @type {import("./steps.mjs").Step}
 */
export const devPackages = {
  ...packages,
  title: "npm packages for development",
  needs: [packages],
  isDone: () => matchesLockfile({ dev: true }),
};

/**
 * Installs one dependency in the job's folder, at its locked versions, for work that should not wait for the rest.
 * @param {import("./job.mjs").Job} job
 * @param {string} name
 * @returns {Promise<void>}
 */
export async function installAlone(job, name) {
  const version = entriesOf(LOCKFILE)[`node_modules/${name}`]?.version;
  writeFileSync(join(job.aside, "package.json"), JSON.stringify({ dependencies: { [name]: version } }));
  copyFileSync(LOCKFILE, join(job.aside, "package-lock.json"));
  await job.exec("npm", ["ci", "--prefix", job.aside, ...NPM_FLAGS], { cwd: job.aside });
}
