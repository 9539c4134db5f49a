import { chmodSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

/**
 * @typedef {object} PublishOptions
 * @property {string[]} [last] Entry points, moved only when all that they load is in place.
 * @property {(name: string, ageMs: number) => boolean} [keep] Spares what the new build no longer holds.
 */

/**
 * Moves a finished build into `target`, readable by everyone. It goes file by file, each in one rename, and the
 * folders stay the same ones: a reader never sees half a file, and a sandbox that has `target` mounted goes on working.
 * @param {string} built
 * @param {string} target
 * @param {PublishOptions} [options]
 */
export function publish(built, target, options = {}) {
  const { last = [], keep = () => false } = options;
  mkdirSync(target, { recursive: true });
  chmodSync(target, 0o755);
  const names = readdirSync(built).sort((a, b) => last.indexOf(a) - last.indexOf(b));
  for (const name of names) {
    const [from, to] = [join(built, name), join(target, name)];
    const stats = lstatSync(from);
    const old = lstatSync(to, { throwIfNoEntry: false });
    if (old && old.isDirectory() !== stats.isDirectory()) rmSync(to, { recursive: true });
    if (stats.isDirectory()) {
      publish(from, to, options);
      continue;
    }
    if (stats.isFile()) chmodSync(from, stats.mode & 0o100 ? 0o755 : 0o644);
    renameSync(from, to);
  }
  for (const name of readdirSync(target).filter((name) => !names.includes(name))) {
    const path = join(target, name);
    if (!keep(name, Date.now() - lstatSync(path).mtimeMs)) rmSync(path, { recursive: true });
  }
}

/** For builds whose hashed files a server that is already running may still load. */
export const keepRecent = (/** @type {string} */ _name, /** @type {number} */ ageMs) => ageMs < 24 * 3600_000;
