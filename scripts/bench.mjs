// `npm run bench`: the baselines are Docker's own commands, so it needs an engine even to measure bubblewrap.
import "./setup/supported.mjs";
import { spawnSync } from "node:child_process";
import { setUpChromium } from "./setup/chromium.mjs";
import { findEngine } from "./setup/engine.mjs";
import { runTool } from "./setup/foreground.mjs";
import { devPackages } from "./setup/packages.mjs";
import { inRoot } from "./setup/paths.mjs";
import { DEFAULT_FOLDER, startEngine } from "./setup/private-engine.mjs";
import { setUpSandbox } from "./setup/sandbox.mjs";
import { server } from "./setup/server.mjs";
import { setUp } from "./setup/steps.mjs";
import { web } from "./setup/web.mjs";

/** @returns {Promise<import("./setup/engine.mjs").Environment | undefined>} The settings that name the engine. */
async function getEngine() {
  const engine = await findEngine(process.env);
  if (engine) return "socketPath" in engine ? { DOCKER_HOST: `unix://${engine.socketPath}` } : {};
  console.error("No Docker engine is in use, so the benchmark starts one of its own.");
  // An exit handler cannot await, and this must also happen after Ctrl-C.
  process.on("exit", () => spawnSync(process.execPath, [inRoot("scripts/test-engine.mjs"), "stop", DEFAULT_FOLDER]));
  return startEngine(DEFAULT_FOLDER);
}

const settings = await getEngine();
if (!settings) process.exit(1);

const env = { ...process.env, ...settings };
const [built, docker] = await Promise.all([
  setUp([devPackages, server, web]),
  setUpSandbox({ ...env, HANDIWORK_SANDBOX: "docker" }),
  process.platform === "linux" && setUpSandbox({ ...env, HANDIWORK_SANDBOX: "bubblewrap" }),
]);
if (!built || !docker) process.exit(1);

const CHROMIUM_PATH = await setUpChromium(process.env);
if (!CHROMIUM_PATH) process.exit(1);

const { ok } = await runTool("tsx", ["tests/bench/main.ts", ...process.argv.slice(2)], { ...settings, CHROMIUM_PATH });
process.exitCode = ok ? 0 : 1;
