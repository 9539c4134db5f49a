// `npm run bench [docker|bubblewrap]`: each figure beside its baseline, measured in the same run.
import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { chooseDriver } from "@/server/cli/driver";
import { readSettings } from "@/server/cli/settings";
import { scratchFolder } from "@/tests/support/cli";
import { dockerBaselines, median } from "./baselines";
import { measureServer } from "./server";

const asked = process.argv.slice(2);
const drivers = asked.length > 0 ? asked : ["docker", ...(process.platform === "linux" ? ["bubblewrap"] : [])];
/** Medians of a few dozen samples move this much from run to run. */
const NOISE = 1.1;

const ms = (value: number): string => `${value.toFixed(1)} ms`;
const rows: { driver: string; measure: string; value: string; against: string; target: string; met: boolean }[] = [];

console.log(`${cpus().length} cores (${cpus()[0]?.model}), Node ${process.version}`);
for (const driver of drivers) {
  const environment = { HANDIWORK_SANDBOX: driver, HANDIWORK_DATA_DIR: scratchFolder() };
  const { exec, run } = await dockerBaselines();
  const { gaps, firstOutput, promptCharacters, idleMb } = await measureServer(environment).finally(async () => {
    await (await chooseDriver(readSettings({ ...process.env, ...environment }))).sweep(new Set());
    rmSync(environment.HANDIWORK_DATA_DIR, { recursive: true });
  });
  const ratio = (measure: string, value: number, name: string, baseline: number, most: number): void => {
    const against = `${(value / baseline).toFixed(2)} of ${name} (${ms(baseline)})`;
    rows.push({ driver, measure, value: ms(value), against, target: most.toFixed(2), met: value / baseline <= most });
  };
  const limit = (measure: string, value: number, unit: string, most: number): void => {
    rows.push({
      driver,
      measure,
      value: `${Math.round(value)} ${unit}`,
      against: "",
      target: `${most} ${unit}`,
      met: value <= most,
    });
  };
  ratio("reply to next request", median(gaps), "docker exec", exec, 1 / 3);
  ratio("the same at action 500", median(gaps.slice(-20)), "action 5", median(gaps.slice(0, 20)), NOISE);
  ratio("submit to first output", median(firstOutput), "docker run", run, 1 / 4);
  limit("prompt and tools", promptCharacters, "characters", 6000);
  limit("idle sandbox", idleMb, "MB", 80);
}
console.table(rows);
