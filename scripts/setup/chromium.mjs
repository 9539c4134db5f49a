import { installPackages } from "./apt.mjs";
import { chromiumIsSnap, hasApt } from "./debian.mjs";
import { findProgram } from "./paths.mjs";
import { say } from "./progress.mjs";

const BROWSERS = [
  "chromium",
  "google-chrome",
  "google-chrome-stable",
  "chromium-browser",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

/**
 * The browser that Playwright drives on this machine, installed if need be.
 * @param {import("./engine.mjs").Environment} env
 * @returns {Promise<string | undefined>}
 */
export async function setUpChromium(env) {
  const find = () => (env.CHROMIUM_PATH ? [env.CHROMIUM_PATH] : BROWSERS).map(findProgram).find(Boolean);
  if (!find() && !env.CHROMIUM_PATH && hasApt() && !chromiumIsSnap()) {
    await installPackages("the browser tests", ["chromium", "fonts-noto-core"]);
  }
  const found = find();
  if (!found) say("The browser tests need Chrome or Chromium. Install one, or set CHROMIUM_PATH to its program.");
  return found;
}
