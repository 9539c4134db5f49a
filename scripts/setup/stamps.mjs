import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { inRoot } from "./paths.mjs";

/** Folders that are made from the sources, and so are no input. */
const DERIVED = /(^|\/)node_modules$|^server\/store\/generated$|^public\/vendor$/;

/** Decide how everything is built, so a change to them makes every product stale. */
export const BUILD_INPUTS = ["package.json", "package-lock.json", "tsconfig.json", "scripts/setup"];

/** @type {Map<string, string>} */
const digests = new Map();

/**
 * A short hash of the names, contents and executable bits under `paths`, and of `values`. Each path is read once per
 * process, before its build, so an edit made during a build leaves the product stale.
 * @param {string[]} paths Relative to the root. They need not exist.
 * @param {string[]} values
 * @returns {string}
 */
export function fingerprint(paths, ...values) {
  const parts = [paths.map((path) => [path, digest(path)]), values];
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

/**
 * @param {string} path
 * @returns {string}
 */
function digest(path) {
  const known = digests.get(path);
  if (known !== undefined) return known;
  const absolute = inRoot(path);
  const stats = statSync(absolute, { throwIfNoEntry: false });
  let result = "";
  if (stats?.isDirectory()) {
    const children = readdirSync(absolute).map((name) => `${path}/${name}`);
    result = fingerprint(children.filter((child) => !DERIVED.test(child)).sort());
  } else if (stats?.isFile()) {
    result = createHash("sha256").update(readFileSync(absolute)).digest("hex") + (stats.mode & 0o100);
  }
  digests.set(path, result);
  return result;
}

/**
 * @param {string} name
 * @param {string} key
 * @returns {boolean}
 */
export function hasStamp(name, key) {
  const path = inRoot("dist/stamps", name);
  return existsSync(path) && readFileSync(path, "utf8") === key;
}

/**
 * @param {string} name
 * @param {string} key
 */
function writeStamp(name, key) {
  mkdirSync(inRoot("dist/stamps"), { recursive: true });
  writeFileSync(inRoot("dist/stamps", name), key);
}

/**
 * Stamps something that the user was told or asked. In a folder that is not theirs, they just hear it again.
 * @param {string} name
 * @param {string} text
 */
export function remember(name, text) {
  try {
    writeStamp(name, text);
  } catch {}
}

/**
 * A step that is skipped while its inputs are unchanged and its outputs exist.
 * @param {Omit<import("./steps.mjs").Step, "isDone"> & { key(): string, outputs: string[] }} step
 * @returns {import("./steps.mjs").Step}
 */
export function stamped({ key, outputs, ...step }) {
  return {
    ...step,
    isDone: () => hasStamp(step.name, key()) && outputs.every((path) => existsSync(inRoot(path))),
    async run(job) {
      const built = key();
      rmSync(inRoot("dist/stamps", step.name), { force: true });
      await step.run(job);
      writeStamp(step.name, built);
    },
  };
}
