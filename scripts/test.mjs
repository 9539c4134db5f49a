// `npm test`: sets everything up, then runs Vitest (which gets any arguments) and Playwright.
import "./setup/supported.mjs";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setUpChromium } from "./setup/chromium.mjs";
import { runTool } from "./setup/foreground.mjs";
import { devPackages } from "./setup/packages.mjs";
import { setUpSandbox } from "./setup/sandbox.mjs";
import { server } from "./setup/server.mjs";
import { setUp } from "./setup/steps.mjs";
import { web } from "./setup/web.mjs";

/** @typedef {{ passed: number, failed: number }} Counts */
/** @typedef {{ status: string, assertionResults: { status: string }[] }} VitestFile */

/**
 * @param {{ numPassedTests: number, numFailedTests: number, testResults: VitestFile[] }} report
 * @returns {Counts}
 */
function countVitest({ numPassedTests, numFailedTests, testResults }) {
  // A file that fails to load, or in a hook, has no failed test of its own.
  const broken = testResults.filter(
    (file) => file.status === "failed" && file.assertionResults.every((test) => test.status !== "failed"),
  );
  return { passed: numPassedTests, failed: numFailedTests + broken.length };
}

/**
 * @param {{ stats: { expected: number, unexpected: number, flaky: number }, errors: unknown[] }} report
 * @returns {Counts}
 */
function countPlaywright({ stats, errors }) {
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky + errors.length };
}

async function setUpMachine() {
  const driver = await setUpSandbox(process.env);
  return { HANDIWORK_SANDBOX: driver, CHROMIUM_PATH: driver && (await setUpChromium(process.env)) };
}

const [built, machine] = await Promise.all([setUp([devPackages, server, web]), setUpMachine()]);
if (!built || !machine.CHROMIUM_PATH) {
  console.error("No test was run, because the set-up is incomplete: see above.");
  process.exit(1);
}

const folder = mkdtempSync(join(tmpdir(), "handiwork-reports-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const report = join(folder, "report.json");
const env = { ...machine, NODE_ENV: undefined, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
const runners = [
  {
    name: "vitest",
    args: ["run", "--reporter=default", "--reporter=json", `--outputFile.json=${report}`, ...process.argv.slice(2)],
    count: countVitest,
  },
  { name: "@playwright/test", args: ["test", "--reporter=list,json"], count: countPlaywright },
];

const total = { passed: 0, failed: 0 };
for (const { name, args, count } of runners) {
  const { ok, interrupted } = await runTool(name, args, env);
  if (interrupted) process.exit(130);
  const counts = existsSync(report) ? count(JSON.parse(readFileSync(report, "utf8"))) : { passed: 0, failed: 1 };
  rmSync(report, { force: true });
  total.passed += counts.passed;
  // An unhandled error, or finding no test at all, fails a run without failing a test.
  total.failed += Math.max(counts.failed, ok ? 0 : 1);
}
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed === 0 ? 0 : 1;
