// Imported before anything else, so that a machine that cannot work is told so plainly.
import { readFileSync } from "node:fs";

const { engines } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
const oldest = engines.node.replace(">=", "");

if (process.versions.node.localeCompare(oldest, "en", { numeric: true }) < 0) {
  console.error(
    `Handiwork needs Node ${oldest} or later, and this is ${process.versions.node}: see https://nodejs.org.`,
  );
  process.exit(1);
}
if (process.platform === "win32") {
  console.error("On Windows, run Handiwork inside WSL 2.");
  process.exit(1);
}
