import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inRoot } from "./paths.mjs";

/** @typedef {{ version?: string, optional?: boolean, dev?: boolean }} LockEntry */

/** Given outright, because .npmrc does not travel in a packed copy. */
export const NPM_FLAGS = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline"];
export const NPM_FIX = "Check that `npm ping` reaches your registry (proxy, mirror, certificates), then try again.";

const LOCKFILE = "package-lock.json";
/** npm's record of what it installed, written when all is in place. */
const INSTALLED = "node_modules/.package-lock.json";

/**
 * @param {string} path
 * @returns {Record<string, LockEntry>}
 */
function entriesOf(path) {
  return JSON.parse(readFileSync(path, "utf8")).packages;
}

/**
 * @param {string} folder
 * @param {boolean} withDev Whether packages for development are missed, as they are after `--omit=dev`.
 * @returns {boolean}
 */
function matchesLockfile(folder, withDev) {
  // A packed copy has no lockfile: whoever installed it installed its dependencies.
  if (!existsSync(inRoot(folder, LOCKFILE))) return true;
  if (!existsSync(inRoot(folder, INSTALLED))) return false;
  const installed = entriesOf(inRoot(folder, INSTALLED));
  return Object.entries(entriesOf(inRoot(folder, LOCKFILE))).every(([path, { version, optional, dev }]) => {
    if (path === "") return true;
    if (!installed[path]) return optional || (dev && !withDev);
    return installed[path].version === version;
  });
}

/**
 * @param {string} folder
 * @param {{ name: string, title: string, withDev: boolean, needs?: import("./steps.mjs").Step[] }} step
 * @returns {import("./steps.mjs").Step}
 */
function packagesIn(folder, { withDev, ...step }) {
  return {
    ...step,
    isDone: () => matchesLockfile(folder, withDev),
    run(job) {
      // `npm ci` empties node_modules, which a running server is using. A complete one is brought in line in place.
      const verb = existsSync(inRoot(folder, INSTALLED)) ? ["install", "--no-save"] : ["ci"];
      return job.exec("npm", [...verb, "--include=dev", ...NPM_FLAGS], { cwd: inRoot(folder) });
    },
    fix: NPM_FIX,
  };
}

export const packages = packagesIn(".", { name: "packages", title: "npm packages", withDev: false });

/** What tests and `tsc` need beyond the app's own. They load the sandbox's commands on this machine. */
export const devPackages = packagesIn(".", {
  name: "packages",
  title: "npm packages for development",
  withDev: true,
  needs: [
    packages,
    packagesIn("sandbox-images", { name: "command-packages", title: "Commands' packages for tests", withDev: true }),
  ],
});

/**
 * Installs one dependency in the job's folder, at its locked versions, for work that should not wait for the rest.
 * @param {import("./job.mjs").Job} job
 * @param {string} name
 * @returns {Promise<void>}
 */
export async function installAlone(job, name) {
  const version = entriesOf(inRoot(LOCKFILE))[`node_modules/${name}`]?.version;
  writeFileSync(join(job.aside, "package.json"), JSON.stringify({ dependencies: { [name]: version } }));
  copyFileSync(inRoot(LOCKFILE), join(job.aside, LOCKFILE));
  await job.exec("npm", ["ci", "--prefix", job.aside, ...NPM_FLAGS], { cwd: job.aside });
}
