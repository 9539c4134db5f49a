import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inRoot } from "./paths.mjs";

const HEARTBEAT_MS = 2000;
/** A claim this long untouched is dead even if its pid is alive: after a reboot the pid is someone else's. */
const ABANDONED_MS = 60_000;

let claims = 0;

/**
 * Runs `work` while no one else holds the lock of this name. Each contender leaves a claim and goes ahead only if it
 * then sees no other, so clearing the claim of a killed process can never let two in.
 * @template T
 * @param {string} name
 * @param {() => void} onWait
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withLock(name, onWait, work) {
  const folder = inRoot("dist/locks", name);
  const mine = `${process.pid}-${claims++}`;
  const claim = join(folder, mine);
  mkdirSync(folder, { recursive: true });
  for (;;) {
    writeFileSync(claim, "");
    if (!readdirSync(folder).some((other) => other !== mine && isAlive(folder, other))) break;
    rmSync(claim, { force: true });
    onWait();
    await sleep(50 + Math.random() * 200);
  }
  const heartbeat = setInterval(() => writeFileSync(claim, ""), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(claim, { force: true });
  }
}

/**
 * Whether a claim still counts. One that does not is removed.
 * @param {string} folder
 * @param {string} claim
 * @returns {boolean}
 */
function isAlive(folder, claim) {
  const stats = statSync(join(folder, claim), { throwIfNoEntry: false });
  if (!stats) return false;
  if (Date.now() - stats.mtimeMs < ABANDONED_MS && isRunning(Number.parseInt(claim, 10))) return true;
  rmSync(join(folder, claim), { force: true });
  return false;
}

/**
 * @param {number} pid
 * @returns {boolean}
 */
function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "EPERM";
  }
}
