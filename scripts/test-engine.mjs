// A private Docker engine for machines that have none, such as CI. As root:
//   eval "$(node scripts/test-engine.mjs start [FOLDER])"
//   node scripts/test-engine.mjs stop [FOLDER]
import { resolve } from "node:path";
import { DEFAULT_FOLDER, startEngine, stopEngine } from "./setup/private-engine.mjs";

const [verb, given = DEFAULT_FOLDER] = process.argv.slice(2);
const folder = resolve(given);

if (verb === "start") {
  const settings = await startEngine(folder);
  if (!settings) process.exit(1);
  for (const [name, value] of Object.entries(settings)) {
    console.log(`export ${name}='${value.replaceAll("'", "'\\''")}'`);
  }
} else if (verb === "stop") {
  await stopEngine(folder);
} else {
  console.error("Usage: node scripts/test-engine.mjs start|stop [FOLDER]");
  process.exitCode = 2;
}
