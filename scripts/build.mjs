// Runs steps of the set-up by name: node scripts/build.mjs [packages|toolkit|server|web|image]...
import { findEngine } from "./setup/engine.mjs";
import { image } from "./setup/image.mjs";
import { devPackages } from "./setup/packages.mjs";
import { server } from "./setup/server.mjs";
import { setUp } from "./setup/steps.mjs";
import { toolkit } from "./setup/toolkit.mjs";
import { web } from "./setup/web.mjs";

/** @type {Record<string, () => Promise<boolean>>} */
const TARGETS = {
  packages: () => setUp([devPackages]),
  toolkit: () => setUp([toolkit]),
  server: () => setUp([server]),
  web: () => setUp([web]),
  async image() {
    const engine = await findEngine(process.env);
    if (engine) return setUp([image(engine, process.env)]);
    console.error(
      "The image needs a Docker engine that answers (see DOCKER_HOST), and HANDIWORK_SANDBOX unset or docker.",
    );
    return false;
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : ["packages", "toolkit", "server", "web"];
const unknown = names.find((name) => !Object.hasOwn(TARGETS, name));
if (unknown !== undefined) {
  console.error(`There is no step "${unknown}". The steps are: ${Object.keys(TARGETS).join(", ")}.`);
  process.exit(2);
}
const results = await Promise.all([...new Set(names)].map((name) => TARGETS[name]?.()));
process.exitCode = results.every(Boolean) ? 0 : 1;
