import { rm } from "node:fs/promises";
import { chromiumIsSnap, hasApt, installCommand, missingPackages, sandboxPackages } from "./debian.mjs";
import { findEngine } from "./engine.mjs";
import { findProgram } from "./paths.mjs";
import { say } from "./progress.mjs";
import { hasStamp, remember } from "./stamps.mjs";
import { setUp } from "./steps.mjs";
import { toolkit } from "./toolkit.mjs";

/**
 * Sets up the driver that the server will choose, and says why if it cannot.
 * @param {import("./engine.mjs").Environment} env
 * @returns {Promise<"docker" | "bubblewrap" | undefined>} The driver, if it is ready.
 */
export async function setUpSandbox(env) {
  const wanted = env.HANDIWORK_SANDBOX;
  if (wanted && wanted !== "docker" && wanted !== "bubblewrap") {
    say(`No sandbox was set up: HANDIWORK_SANDBOX must be docker or bubblewrap, not "${wanted}".`);
    return undefined;
  }
  const engine = await findEngine(env);
  if (engine) {
    const { image, RECORD } = await import("./image.mjs");
    if (await setUp([image(engine, env)])) return "docker";
    // An earlier image holds an earlier daemon, which this server may not understand.
    await rm(RECORD, { force: true }).catch(() => {});
    return undefined;
  }
  if (wanted !== "docker" && process.platform === "linux") {
    const ready = await Promise.all([setUp([toolkit]), setUpHost()]);
    return ready.every(Boolean) ? "bubblewrap" : undefined;
  }
  if (wanted === "bubblewrap") say("bubblewrap runs only on Linux. Start Docker Desktop and unset HANDIWORK_SANDBOX.");
  else if (env.DOCKER_HOST)
    say("No Docker engine answers at DOCKER_HOST. It must be a unix:// or plain tcp:// address.");
  else say("No Docker engine answers. Start Docker, check that you may use its socket, and try again.");
  return undefined;
}

/**
 * A bubblewrap sandbox runs the host's programs.
 * @returns {Promise<boolean>}
 */
async function setUpHost() {
  const missing = missingPackages();
  if (!hasApt()) {
    sayOnce(
      "This system has no apt, so the sandbox's programs are not installed for you. Start a Docker engine, or install " +
        `your system's counterparts of these Debian packages:\n  ${sandboxPackages().join(" ")}`,
    );
    if (missing.length > 0) say(`Without Docker, sandboxes need bubblewrap:\n  ${installCommand(missing)}`);
    return missing.length === 0;
  }
  if (chromiumIsSnap() && !findProgram("/usr/bin/chromium")) {
    sayOnce(
      "Ubuntu has Chromium only as a snap, which cannot run in a sandbox, so agents will have no browser. Everything " +
        "else works. With a Docker engine running they get one.",
    );
  }
  if (missing.length === 0) return true;
  const { installPackages } = await import("./apt.mjs");
  return installPackages("the sandbox", missing);
}

/** @param {string} notice */
function sayOnce(notice) {
  if (hasStamp("notice", notice)) return;
  say(notice);
  remember("notice", notice);
}
