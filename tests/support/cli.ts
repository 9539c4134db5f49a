import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inPackage } from "@/server/paths";

export type Environment = Record<string, string | undefined>;

export const scratchFolder = (): string => mkdtempSync(join(tmpdir(), "handiwork-test-"));

/** The developer's own models, servers and data never reach a test. */
export function testEnvironment(given: Environment): Environment {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(HANDIWORK_|OPENAI_|PUBLIC_URL$|HOST$|SSH_)/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    HANDIWORK_SANDBOX: process.env.HANDIWORK_SANDBOX ?? "bubblewrap",
    PORT: "0",
    ...given,
  };
}

export interface Spawned {
  child: ChildProcess;
  output: { stdout: string; stderr: string };
  ended: Promise<{ code: number | null; stdout: string; stderr: string }>;
}

/** Runs the built command, which `npm test` has brought up to date. */
export function spawnCli(args: string[], environment: Environment): Spawned {
  const env = testEnvironment(environment) as NodeJS.ProcessEnv;
  const child = spawn(process.execPath, [inPackage("dist/server/main.js"), ...args], { env });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}

export interface Served extends Spawned {
  url: string;
  /** As printed: with the set-up code until there is an account. */
  link: string;
  dataDir: string;
  /** Also removes the data folder, unless the caller named it. */
  stop(): Promise<void>;
}

export async function startCli(environment: Environment = {}): Promise<Served> {
  const dataDir = environment.HANDIWORK_DATA_DIR ?? scratchFolder();
  const spawned = spawnCli(["serve"], { ...environment, HANDIWORK_DATA_DIR: dataDir });
  const link = await new Promise<string>((resolve, reject) => {
    spawned.child.stdout?.on("data", () => {
      const printed = /(http\S+)\n/.exec(spawned.output.stdout)?.[1];
      if (printed) resolve(printed);
    });
    void spawned.ended.then(({ stderr }) => reject(new Error(`The server ended: ${stderr}`)));
  });
  async function stop(): Promise<void> {
    spawned.child.kill("SIGTERM");
    await spawned.ended;
    if (!environment.HANDIWORK_DATA_DIR) rmSync(dataDir, { recursive: true, force: true });
  }
  return { ...spawned, url: new URL(link).origin, link, dataDir, stop };
}
