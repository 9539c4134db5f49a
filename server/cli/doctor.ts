import { once } from "node:events";
import { accessSync, constants, existsSync, mkdtempSync, rmSync, statfsSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { z } from "zod";
import { Connection, ProbeResult, type Problem } from "@/protocol/api";
import { formatBytes, messageOf } from "@/protocol/format";
import { WORKSPACE } from "@/protocol/tree";
import { testModel } from "@/server/model/probe";
import { inPackage } from "@/server/paths";
import { readAddress } from "@/server/store/folder";
import { connect } from "./connect";
import { openSandboxes } from "./sandboxes";
import { type Environment, readSettings, type Settings } from "./settings";

/** What is fine, in a few words, or what is wrong. */
type Finding = string | Problem;

const LEAST_FREE_BYTES = 1024 ** 3;

/** Prints the name of each part that the sandbox lacks. */
const INVENTORY = `
for program in git curl jq rg pdftotext chromium node; do command -v $program >/dev/null || echo $program; done
for module in pandas scipy statsmodels matplotlib openpyxl; do python3 -c "import $module" 2>/dev/null || echo $module; done
for font in "Noto Sans CJK" "Noto Color Emoji"; do fc-list 2>/dev/null | grep -q "$font" || echo "$font"; done
echo Hello >/tmp/a.md; make-pdf /tmp/a.md >/dev/null 2>&1; test -s /tmp/a.pdf || echo "a working make-pdf"`;

function checkDataFolder({ dataDir }: Settings): Finding {
  let nearest = dataDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const fix = "Set HANDIWORK_DATA_DIR to a folder that this user can write to.";
  if (!statSync(nearest).isDirectory()) return { cause: `${nearest} is a file.`, fix };
  try {
    accessSync(nearest, constants.W_OK);
  } catch {
    return { cause: `${nearest} cannot be written to.`, fix };
  }
  const { bavail, bsize } = statfsSync(nearest);
  const state = `${dataDir}, ${formatBytes(bavail * bsize)} free`;
  return bavail * bsize < LEAST_FREE_BYTES ? { cause: `${state}.`, fix: "Free some disk space." } : state;
}

async function checkPort({ host, port, dataDir }: Settings): Promise<Finding> {
  const server = createServer();
  try {
    await once(server.listen(port, host), "listening");
    server.close();
    return `${port} is free`;
  } catch (error) {
    if (readAddress(dataDir)?.url.endsWith(`:${port}`)) return `Handiwork is running on ${port}`;
    return { cause: `${messageOf(error)}.`, fix: "Set PORT or HOST to another." };
  }
}

function checkBuild(): Finding {
  return existsSync(inPackage(".next/BUILD_ID"))
    ? "built"
    : { cause: "The web app has not been built.", fix: "Run `npm start`." };
}

/** In a scratch folder, so that a running server's sandboxes are left alone. */
async function checkSandbox(settings: Settings): Promise<Finding> {
  const dataDir = mkdtempSync(join(tmpdir(), "handiwork-doctor-"));
  const { pool, state } = openSandboxes({ ...settings, dataDir }, async () => new Set());
  try {
    const { driver, problem } = await state();
    if (problem) return problem;
    const sandbox = await pool.open(null);
    const request = { action: 1, command: INVENTORY, cwd: WORKSPACE, timeoutMs: 60_000, budget: 4000 };
    const { output } = await sandbox.exec(request, () => {}).finally(() => pool.discard(sandbox));
    if (output.trim() === "") return `${driver}; it starts, and makes a PDF`;
    const fix = "Install your system's equivalents of sandbox-images/packages.txt, or use Docker.";
    return { cause: `The sandbox lacks ${output.trim().split("\n").join(", ")}.`, fix };
  } finally {
    await pool.close();
    rmSync(dataDir, { recursive: true, force: true });
  }
}

async function checkModel(settings: Settings): Promise<Finding> {
  const none = "none is connected; add one in Settings, or set HANDIWORK_MODEL";
  const verdict = (model: string, { ok, message }: ProbeResult): Finding =>
    ok
      ? `${model} makes tool calls`
      : { cause: message, fix: "Correct the connection in Settings, or its environment variables." };
  if (settings.model) return verdict(settings.model.model, await testModel({ apiKey: "", ...settings.model }));
  if (!settings.remote && !existsSync(join(settings.dataDir, "handiwork.db"))) return none;
  const { client, close } = await connect(settings);
  try {
    const { connections } = await client.get("/models", z.object({ connections: z.array(Connection) }));
    const chosen = connections.find(({ isDefault }) => isDefault);
    return chosen ? verdict(chosen.model, await client.post("/models/test", chosen, ProbeResult)) : none;
  } finally {
    await close();
  }
}

function report(name: string, finding: Finding): boolean {
  const fine = typeof finding === "string";
  console.log(fine ? `ok    ${name}: ${finding}` : `FAIL  ${name}: ${finding.cause}\n      Fix: ${finding.fix}`);
  return fine;
}

export async function doctor(environment: Environment): Promise<number> {
  let settings: Settings;
  try {
    settings = readSettings(environment);
  } catch (error) {
    report("Settings", { cause: messageOf(error), fix: "Correct or unset these environment variables." });
    return 1;
  }
  const checks = {
    "Data folder": checkDataFolder,
    Port: checkPort,
    "Web app": checkBuild,
    Sandbox: checkSandbox,
    Model: checkModel,
  };
  let healthy = report("Settings", "valid");
  for (const [name, check] of Object.entries(checks)) {
    const unexpected = (error: unknown): Problem => ({
      cause: messageOf(error),
      fix: "Mend that, and run this again.",
    });
    healthy = report(name, await (async () => check(settings))().catch(unexpected)) && healthy;
  }
  return healthy ? 0 : 1;
}
