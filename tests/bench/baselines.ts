import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { inPackage } from "@/server/paths";

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

const docker = async (...args: string[]): Promise<string> => (await promisify(execFile)("docker", args)).stdout.trim();

async function time(samples: number, ...args: string[]): Promise<number> {
  const times = [];
  for (let sample = 0; sample < samples; sample++) {
    const start = performance.now();
    await docker(...args);
    times.push(performance.now() - start);
  }
  return median(times);
}

/** Docker's own commands on the sandbox's image, in milliseconds. */
export async function dockerBaselines(): Promise<{ exec: number; run: number }> {
  const { tag } = JSON.parse(readFileSync(inPackage("dist/image.json"), "utf8"));
  const bare = ["--rm", "--network", "none", tag];
  const container = await docker("run", "--detach", ...bare, "sleep", "120");
  const exec = await time(31, "exec", container, "echo", "hi").finally(() => docker("kill", container));
  return { exec, run: await time(11, "run", ...bare, "echo", "hi") };
}
