import { copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundle, SOURCE_FIX } from "./bundle.mjs";
import { NPM_FIX, NPM_FLAGS, packages } from "./packages.mjs";
import { inRoot } from "./paths.mjs";
import { publish } from "./publish.mjs";
import { BUILD_INPUTS, fingerprint, stamped } from "./stamps.mjs";

const MANIFESTS = ["package.json", "package-lock.json"];
/** An ES module has no `require`, which bundled CommonJS packages use to reach Node's own modules. */
const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/**
 * esbuild keeps all of zod behind `{ z }`, with every locale, but only what is used behind `* as z`. Each command
 * would pay for the difference at every start.
 * @type {import("esbuild").Plugin}
 */
const trimZod = {
  name: "trim-zod",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^import \{ z \} from "zod";/m, 'import * as z from "zod";'),
      loader: "ts",
    }));
  },
};

const packagesKey = () =>
  fingerprint(
    MANIFESTS.map((name) => `sandbox-images/${name}`),
    process.arch,
  );

export const toolkitKey = () => fingerprint([...BUILD_INPUTS, "sandbox-images", "protocol"], packagesKey());

export const toolkitPackages = stamped({
  name: "toolkit-packages",
  title: "Sandbox toolkit's packages",
  key: packagesKey,
  outputs: ["dist/toolkit/node_modules"],
  async run(job) {
    for (const name of MANIFESTS) copyFileSync(inRoot("sandbox-images", name), join(job.aside, name));
    await job.exec("npm", ["ci", "--prefix", job.aside, "--os=linux", "--libc=glibc", ...NPM_FLAGS], {
      cwd: job.aside,
    });
    mkdirSync(join(job.aside, "node_modules"), { recursive: true });
    publish(join(job.aside, "node_modules"), inRoot("dist/toolkit/node_modules"));
  },
  fix: NPM_FIX,
});

export const toolkit = stamped({
  name: "toolkit",
  title: "Sandbox toolkit",
  needs: [packages, toolkitPackages],
  key: toolkitKey,
  outputs: ["dist/toolkit/daemon.cjs", "dist/toolkit/commands/launcher.mjs", "dist/toolkit/bin"],
  async run({ aside }) {
    const built = join(aside, "toolkit");
    cpSync(inRoot("sandbox-images/static"), built, { recursive: true, verbatimSymlinks: true });
    const { dependencies } = JSON.parse(readFileSync(inRoot("sandbox-images/package.json"), "utf8"));
    const shared = { minify: true, plugins: [trimZod], external: Object.keys(dependencies) };
    const [names] = await Promise.all([
      commandNames(aside),
      bundle({
        ...shared,
        entryPoints: ["sandbox-images/daemon/main.ts"],
        outfile: join(built, "daemon.cjs"),
        format: "cjs",
      }),
      bundle({
        ...shared,
        entryPoints: ["sandbox-images/commands/launcher.ts"],
        outdir: join(built, "commands"),
        outExtension: { ".js": ".mjs" },
        format: "esm",
        splitting: true,
        banner: { js: REQUIRE },
      }),
    ]);
    mkdirSync(join(built, "bin"), { recursive: true });
    for (const name of names) {
      const script = `#!/bin/sh\nexec node /opt/handiwork/commands/launcher.mjs ${name} "$@"\n`;
      writeFileSync(join(built, "bin", name), script, { mode: 0o755 });
    }
    publish(built, inRoot("dist/toolkit"), { last: ["launcher.mjs", "bin"], keep: (name) => name === "node_modules" });
  },
  fix: SOURCE_FIX,
});

/**
 * @param {string} aside
 * @returns {Promise<string[]>}
 */
async function commandNames(aside) {
  const outfile = join(aside, "commands.mjs");
  await bundle({ entryPoints: ["protocol/commands/index.ts"], outfile, format: "esm", banner: { js: REQUIRE } });
  /** @type {{ COMMANDS: { name: string }[] }} */
  const { COMMANDS } = await import(pathToFileURL(outfile).href);
  return COMMANDS.map(({ name }) => name);
}
