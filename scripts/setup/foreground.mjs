import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageFolder, ROOT } from "./paths.mjs";

const SIGNALS = /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"]);

/**
 * Runs a package's command on this terminal. A signal is passed on, so that the caller can still clean up.
 * @param {string} name The package, which must have one command.
 * @param {string[]} args
 * @param {import("./engine.mjs").Environment} env Added to this process's.
 * @returns {Promise<{ ok: boolean, interrupted: boolean }>}
 */
export async function runTool(name, args, env) {
  const folder = packageFolder(name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const script = join(folder, typeof bin === "string" ? bin : String(Object.values(bin)[0]));
  const child = spawn(process.execPath, [script, ...args], {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: "inherit",
  });
  let interrupted = false;
  const passOn = (/** @type {NodeJS.Signals} */ signal) => {
    interrupted = true;
    // Ctrl-C has reached the child already, and a second one would cut its clean-up short.
    if (signal !== "SIGINT" || !process.stdin.isTTY) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);
  const [code] = await once(child, "exit");
  for (const signal of SIGNALS) process.off(signal, passOn);
  return { ok: code === 0, interrupted };
}
