import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, resolve } from "node:path";

/** Also right in the server's bundle, since dist/server lies as deep as scripts/setup. */
export const ROOT = resolve(import.meta.dirname, "../..");

/**
 * @param {string[]} parts
 * @returns {string}
 */
export function inRoot(...parts) {
  return resolve(ROOT, ...parts);
}

/**
 * Where a dependency is installed, hoisted or not. Unlike `require.resolve`, this is not limited by its `exports`.
 * @param {string} name
 * @returns {string}
 */
export function packageFolder(name) {
  const searched = createRequire(inRoot("package.json")).resolve.paths(name) ?? [];
  const found = searched.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
  if (!found) throw new Error(`The package ${name} is not installed.`);
  return found;
}

/**
 * @param {string} name Looked up on PATH, unless it is an absolute path.
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name)).find((path) => existsSync(path));
}
