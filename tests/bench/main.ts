// `npm run bench [docker] [bubblewrap] [browser]`: each figure beside its baseline, measured in the same run.
import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { chooseDriver } from "@/server/cli/driver";
import { readSettings } from "@/server/cli/settings";
import { type Environment, scratchFolder } from "@/tests/support/cli";
import { dockerBaselines, median } from "./baselines";
import { measureBrowser } from "./browser";
import { measureServer } from "./server";

const DRIVERS = ["docker", ...(process.platform === "linux" ? ["bubblewrap"] : [])];
const parts = process.argv.length > 2 ? process.argv.slice(2) : [...DRIVERS, "browser"];
/** Medians of a few dozen samples move this much from run to run. */
const NOISE = 1.1;

const ms = (value: number): string => `${value.toFixed(1)} ms`;
const rows: { driver: string; measure: string; value: string; against: string; target: string; met: boolean }[] = [];

function ratio(driver: string, measure: string, value: number, name: string, baseline: number, most: number): void {
  const against = `${(value / baseline).toFixed(2)} of ${name} (${ms(baseline)})`;
  rows.push({ driver, measure, value: ms(value), against, target: most.toFixed(2), met: value / baseline <= most });
}

function limit(driver: string, measure: string, value: number, unit: string, most: number): void {
  rows.push({
    driver,
    measure,
    value: `${Math.round(value)} ${unit}`,
    against: "",
    target: `${most} ${unit}`,
    met: value <= most,
  });
}

function inScratchFolder<Value>(driver: string, measure: (environment: Environment) => Promise<Value>): Promise<Value> {
  const environment = { HANDIWORK_SANDBOX: driver, HANDIWORK_DATA_DIR: scratchFolder() };
  return measure(environment).finally(async () => {
    await (await chooseDriver(readSettings({ ...process.env, ...environment }))).sweep(new Set());
    rmSync(environment.HANDIWORK_DATA_DIR, { recursive: true });
  });
}

console.log(`${cpus().length} cores (${cpus()[0]?.model}), Node ${process.version}`);
for (const driver of DRIVERS.filter((name) => parts.includes(name))) {
  const { exec, run } = await dockerBaselines();
  const { gaps, firstOutput, stops, promptCharacters, idleMb } = await inScratchFolder(driver, measureServer);
  ratio(driver, "reply to next request", median(gaps), "docker exec", exec, 1 / 3);
  ratio(driver, "the same at action 500", median(gaps.slice(-20)), "action 5", median(gaps.slice(0, 20)), NOISE);
  ratio(driver, "submit to first output", median(firstOutput), "docker run", run, 1 / 4);
  limit(driver, "stop, at worst", Math.max(...stops), "ms", 1000);
  limit(driver, "prompt and tools", promptCharacters, "characters", 6000);
  limit(driver, "idle sandbox", idleMb, "MB", 80);
}
if (parts.includes("browser")) {
  for (const { measure, value, unit, most } of await inScratchFolder(DRIVERS.at(-1) ?? "docker", measureBrowser))
    limit("browser", measure, value, unit, most);
}
console.table(rows);
