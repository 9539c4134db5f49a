import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Problem } from "@/protocol/api";
import { installCommand, missingPackages } from "@/scripts/setup/debian.mjs";
import { findEngine } from "@/scripts/setup/engine.mjs";
import { inPackage, PACKAGE_ROOT } from "@/server/paths";
import { BubblewrapDriver } from "@/server/sandbox/bubblewrap";
import { DockerDriver } from "@/server/sandbox/docker";
import { type Driver, SandboxUnavailable } from "@/server/sandbox/driver";
import type { Settings } from "./settings";

const SET_UP = "Run `npm start`: it builds what is missing, or shows why it cannot.";

function unavailable(cause: string, fix: string): never {
  throw new SandboxUnavailable({ cause, fix });
}

/** Under bubblewrap the host's packages are the sandbox's. Without some it still starts, but tasks stumble. */
export function packagesProblem(): Problem | null {
  const missing = missingPackages();
  if (missing.length === 0) return null;
  return {
    cause: `The sandbox needs packages that are not installed: ${missing.join(", ")}.`,
    fix: `Run: ${installCommand(missing)}`,
  };
}

/** Docker if an engine answers, else bubblewrap. There is no unsandboxed mode. */
export async function chooseDriver({ sandbox, dataDir, environment }: Settings): Promise<Driver> {
  const folder = realpathSync(dataDir);
  const engine = await findEngine(environment);
  if (engine) {
    const built = inPackage("dist/image.json");
    if (!existsSync(built)) unavailable("The sandbox image has not been built.", SET_UP);
    const { tag } = z.object({ tag: z.string() }).parse(JSON.parse(readFileSync(built, "utf8")));
    const { default: Docker } = await import("dockerode");
    // By place, so that a copy of a data folder never takes or removes the original's volumes.
    const instance = createHash("sha256").update(`${hostname()}:${folder}`).digest("hex").slice(0, 12);
    return new DockerDriver({ docker: new Docker(engine), image: tag, instance, memoryMb: sandbox.memoryMb });
  }
  if (sandbox.driver === "docker" || process.platform !== "linux") {
    unavailable(
      `No Docker engine answers${environment.DOCKER_HOST ? ` at ${environment.DOCKER_HOST}` : ""}.`,
      "Start Docker, check that this user may use it (docker info), and run `npm start` again.",
    );
  }
  const problem = missingPackages().includes("bubblewrap") && packagesProblem();
  if (problem) throw new SandboxUnavailable(problem);
  const toolkit = inPackage("dist/toolkit");
  if (!existsSync(toolkit)) unavailable("The sandbox's toolkit has not been built.", SET_UP);
  return new BubblewrapDriver({ volumes: join(folder, "volumes"), toolkit, hidden: [folder, PACKAGE_ROOT] });
}
