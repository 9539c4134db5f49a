import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { exitOnSignals, Job } from "./job.mjs";
import { withLock } from "./lock.mjs";
import { inRoot, ROOT } from "./paths.mjs";
import { say, startTask } from "./progress.mjs";

let running = 0;
let restore = () => {};

/**
 * Runs one step, unless another process does it first, and shows how it went.
 * @param {import("./steps.mjs").Step} step
 * @returns {Promise<boolean>}
 */
export async function perform(step) {
  if (running++ === 0) restore = takeOverProcess();
  const task = startTask(step.title);
  const scratch = inRoot("dist/aside", step.name);
  /** @type {Job | undefined} */
  let job;
  try {
    await withLock(
      step.name,
      () => task.update("waiting for another process that is doing the same"),
      async () => {
        if (await step.isDone()) return;
        // What a killed run started may still be writing, so each run has a folder of its own.
        mkdirSync(scratch, { recursive: true });
        job = new Job(mkdtempSync(join(scratch, "run-")), task.update);
        await step.run(job).finally(() => rm(scratch, { recursive: true, force: true, maxRetries: 3 }));
      },
    );
    task.end("✓");
    return true;
  } catch (error) {
    task.end("✗");
    say(explain(step, job?.output ?? "", /** @type {NodeJS.ErrnoException} */ (error)));
    return false;
  } finally {
    if (--running === 0) restore();
  }
}

/**
 * Sandboxes run as other users and must be able to read what is built. The server gets its umask and signals back.
 * @returns {() => void}
 */
function takeOverProcess() {
  const umask = process.umask(0o022);
  const releaseSignals = exitOnSignals();
  return () => {
    process.umask(umask);
    releaseSignals();
  };
}

/**
 * @param {import("./steps.mjs").Step} step
 * @param {string} output
 * @param {NodeJS.ErrnoException} error
 * @returns {string}
 */
function explain(step, output, error) {
  let fix = step.fix;
  if (error.code === "ENOSPC" || /ENOSPC|no space left/i.test(output)) fix = "Free some disk space, then try again.";
  if (error.path?.startsWith(ROOT) && ["EACCES", "EPERM", "EROFS"].includes(error.code ?? "")) {
    fix = `Set-up writes in ${ROOT}. Start once as the user who owns it, or make all of it yours: sudo chown -R "$USER" "${ROOT}"`;
  }
  const details = `${stripVTControlCharacters(output).trimEnd()}\n${error.message}`.trim().replace(/^/gm, "    ");
  return `${details}\n  Fix: ${fix}`;
}
