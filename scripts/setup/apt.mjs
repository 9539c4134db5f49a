import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline/promises";
import { installCommand, notInstalled } from "./debian.mjs";
import { findProgram } from "./paths.mjs";
import { say, withTerminal } from "./progress.mjs";
import { hasStamp, remember } from "./stamps.mjs";
import { setUp } from "./steps.mjs";

/**
 * Installs Debian packages: directly as root, and otherwise through sudo if the user agrees.
 * @param {string} purpose As in "the sandbox needs".
 * @param {string[]} packages
 * @returns {Promise<boolean>}
 */
export async function installPackages(purpose, packages) {
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(await maySudo(purpose, packages))) return false;
  return setUp([
    {
      name: "apt",
      title: `Debian packages for ${purpose}`,
      isDone: () => notInstalled(packages).length === 0,
      async run(job) {
        const apt = (/** @type {string[]} */ ...args) => {
          const line = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300", ...args];
          return isRoot ? job.exec("env", line) : job.exec("sudo", ["--non-interactive", "env", ...line]);
        };
        // One broken third-party source fails the update, yet the install can still succeed.
        await apt("update").catch((/** @type {Error} */ error) => job.log(`${error.message}\n`));
        await apt("install", "-y", "--no-install-recommends", ...packages);
      },
      fix: `Mend what apt reports above, then run: ${installCommand(packages)}`,
    },
  ]);
}

/**
 * Shows the command and asks. A "no" is remembered: from then on the command is only shown.
 * @param {string} purpose
 * @param {string[]} packages
 * @returns {Promise<boolean>}
 */
async function maySudo(purpose, packages) {
  const notice = `Packages for ${purpose} are missing. This installs them:\n  ${installCommand(packages)}`;
  const canAsk = process.stdin.isTTY && process.stderr.isTTY && findProgram("sudo");
  if (!canAsk || hasStamp("declined", notice)) {
    say(notice);
    return false;
  }
  return withTerminal(async () => {
    process.stderr.write(`${notice}\n`);
    if (!/^y(es)?$/i.test((await ask("Run it now? [y/N] ")).trim())) {
      remember("declined", notice);
      return false;
    }
    const [code] = await once(spawn("sudo", ["--validate"], { stdio: ["inherit", 2, 2] }), "close");
    return code === 0;
  });
}

/**
 * @param {string} question
 * @returns {Promise<string>} Empty at the end of input.
 */
async function ask(question) {
  // Without `terminal`, Ctrl-C stays a signal to every process of the set-up.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const answer = await Promise.race([lines.question(question), once(lines, "close").then(() => undefined)]);
  lines.close();
  if (answer === undefined) process.stderr.write("\n");
  return answer ?? "";
}
