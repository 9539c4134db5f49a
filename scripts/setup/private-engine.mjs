import { spawn, spawnSync } from "node:child_process";
import { closeSync, createReadStream, mkdirSync, openSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { installPackages } from "./apt.mjs";
import { hasApt } from "./debian.mjs";
import { engineHas } from "./engine.mjs";
import { packages } from "./packages.mjs";
import { findProgram } from "./paths.mjs";
import { say } from "./progress.mjs";
import { setUp } from "./steps.mjs";

/** Keeps the engine's images from one run to the next. */
export const DEFAULT_FOLDER = "/var/cache/handiwork-engine";

const BASE_IMAGE = "handiwork-base";
const PROGRAMS = { "docker.io": "dockerd", mmdebstrap: "mmdebstrap" };
const PATIENCE_MS = 60_000;
/** Lays the base out like an official Node image, down to the user who holds uid 1000. */
const ADD_NODE = `set -e
install -m 755 "$NODE_PROGRAM" "$1/usr/local/bin/node"
mkdir -p "$1/usr/local/lib/node_modules"
cp -r "$NPM_FOLDER" "$1/usr/local/lib/node_modules/npm"
for name in npm npx; do ln -s "../lib/node_modules/npm/bin/$name-cli.js" "$1/usr/local/bin/$name"; done
chroot "$1" useradd --create-home --uid 1000 node`;

/**
 * Starts a Docker engine that lives in `folder`, leaves the machine's network alone and needs no registry. One that
 * is already running there is adopted. It outlives this process: see `stopEngine`.
 * @param {string} folder
 * @returns {Promise<{ DOCKER_HOST: string, HANDIWORK_BASE_IMAGE: string } | undefined>} The settings that use it.
 */
export async function startEngine(folder) {
  // Where Debian keeps dockerd and runc. A shell from `su` lacks it.
  process.env.PATH += ":/usr/sbin";
  const missing = Object.entries(PROGRAMS).flatMap(([name, program]) => (findProgram(program) ? [] : [name]));
  if (process.getuid?.() !== 0 || (missing.length > 0 && !hasApt())) {
    say("A test engine can be started only by root, on Debian or Ubuntu.");
    return undefined;
  }
  if (missing.length > 0 && !(await installPackages("the test engine", missing))) return undefined;
  const engine = { socketPath: join(folder, "docker.sock") };

  /** @type {import("./steps.mjs").Step} */
  const daemon = {
    name: "engine",
    title: "Test engine",
    isDone: () => engineHas(engine, "/_ping"),
    async run(job) {
      await stopEngine(folder);
      const child = spawnDaemon(folder);
      await until(async () => child.exitCode !== null || (await daemon.isDone()));
      if (await daemon.isDone()) return;
      child.kill();
      job.log(readFileSync(join(folder, "log"), "utf8"));
      throw new Error("dockerd did not start.");
    },
    fix: "dockerd needs cgroups, the right to mount, and a folder whose path is short enough for a socket.",
  };

  /** @type {import("./steps.mjs").Step} */
  const base = {
    name: "engine-base",
    title: "Test engine's base image",
    needs: [daemon, packages],
    isDone: () => engineHas(engine, `/images/${BASE_IMAGE}/json`),
    async run(job) {
      const archive = join(job.aside, "base.tar");
      const NPM_FOLDER = resolve(realpathSync(findProgram("npm") ?? "npm"), "../..");
      await job.exec("mmdebstrap", ["--variant=minbase", `--customize-hook=${ADD_NODE}`, "bookworm", archive], {
        env: { NODE_PROGRAM: process.execPath, NPM_FOLDER },
      });
      const { default: Docker } = await import("dockerode");
      job.log(await text(await new Docker(engine).importImage(createReadStream(archive), { repo: BASE_IMAGE })));
      if (!(await base.isDone())) throw new Error("The engine did not take the image.");
    },
    fix: "Check that deb.debian.org can be reached, then try again.",
  };

  if (await setUp([base])) return { DOCKER_HOST: `unix://${engine.socketPath}`, HANDIWORK_BASE_IMAGE: BASE_IMAGE };
  await stopEngine(folder);
  return undefined;
}

/**
 * @param {string} folder
 * @returns {import("node:child_process").ChildProcess}
 */
function spawnDaemon(folder) {
  mkdirSync(folder, { recursive: true });
  const log = openSync(join(folder, "log"), "w");
  const child = spawn(
    "dockerd",
    [
      ...["--host", `unix://${folder}/docker.sock`, "--data-root", `${folder}/data`],
      ...["--exec-root", `${folder}/exec`, "--pidfile", `${folder}/pid`],
      ...["--bridge=none", "--iptables=false", "--ip-forward=false", "--ip-masq=false", "--cgroup-parent=sbx"],
    ],
    { cwd: folder, detached: true, stdio: ["ignore", log, log] },
  );
  closeSync(log);
  child.unref();
  return child;
}

/**
 * Stops the engine in `folder`, or clears away what a killed one left. Its images stay.
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function stopEngine(folder) {
  for (const file of [join(folder, "pid"), join(folder, "exec/containerd/containerd.pid")]) {
    const pid = Number(readIfThere(file));
    // A pid from an old file may be anyone's by now: ours names the folder in its arguments.
    const isGone = () => !readIfThere(`/proc/${pid}/cmdline`).includes(`\0${folder}/exec`);
    for (const signal of ["SIGTERM", "SIGKILL"]) {
      if (!isGone()) process.kill(pid, signal);
      await until(isGone);
    }
    rmSync(file, { force: true });
  }
  // An engine can leave these mounted, and then its folder cannot be deleted.
  spawnSync("umount", [join(folder, "exec/netns/default"), join(folder, "data")]);
}

/**
 * @param {string} path
 * @returns {string}
 */
function readIfThere(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/**
 * Waits for `condition`, or for a minute.
 * @param {() => boolean | Promise<boolean>} condition
 * @returns {Promise<void>}
 */
async function until(condition) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition()) && Date.now() < deadline) await sleep(100);
}
