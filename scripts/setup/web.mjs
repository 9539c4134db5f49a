import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { cp, readdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { SOURCE_FIX } from "./bundle.mjs";
import { packages } from "./packages.mjs";
import { inRoot, packageFolder, ROOT } from "./paths.mjs";
import { keepRecent, publish } from "./publish.mjs";
import { BUILD_INPUTS, fingerprint, stamped } from "./stamps.mjs";

const SOURCES = [
  "app",
  "components",
  "protocol",
  "next.config.ts",
  "postcss.config.mjs",
  "package.json",
  "tsconfig.json",
];

/** Files that the browser loads by address, as [package, path in it, folder in public/vendor]. */
const VENDORED = /** @type {const} */ ([
  ["monaco-editor", "min/vs", "monaco"],
  ["pdfjs-dist", "legacy/build/pdf.worker.min.mjs", "pdfjs"],
  ["pdfjs-dist", "cmaps", "pdfjs"],
  ["pdfjs-dist", "standard_fonts", "pdfjs"],
  ["pdfjs-dist", "wasm", "pdfjs"],
]);

/** Turbopack follows no link out of its root, and the copy's packages are links. */
const STAGED_CONFIG = `import config from "./base.config";
export default { ...config, outputFileTracingRoot: "/", turbopack: { ...config.turbopack, root: "/" } };
`;

const vendor = stamped({
  name: "vendor",
  title: "Editor and PDF viewer",
  needs: [packages],
  key: () => fingerprint(BUILD_INPUTS),
  outputs: VENDORED.map(([, path, folder]) => join("public/vendor", folder, basename(path))),
  async run({ aside }) {
    for (const [name, path, folder] of VENDORED) {
      await cp(join(packageFolder(name), path), join(aside, folder, basename(path)), { recursive: true });
    }
    publish(aside, inRoot("public/vendor"));
  },
  fix: SOURCE_FIX,
});

export const web = stamped({
  name: "web",
  title: "Web app",
  needs: [vendor],
  key: () => fingerprint([...BUILD_INPUTS, ...SOURCES]),
  outputs: [".next/BUILD_ID"],
  async run(job) {
    // Built from a copy: `next build` starts by emptying .next, edits tsconfig.json, and does not treat files under
    // node_modules, where a packed copy lies, as an app's sources.
    // Module ids come from its path, so that is the same each time and unchanged chunks keep their names.
    const stage = join(await realpath(tmpdir()), `handiwork-web-${fingerprint([], ROOT, `${process.getuid?.()}`)}`);
    const removeStage = () => rmSync(stage, { recursive: true, force: true, maxRetries: 3 });
    removeStage();
    mkdirSync(stage, { mode: 0o700 });
    process.on("exit", removeStage);
    try {
      await copySources(stage);
      await job.exec(process.execPath, [join(packageFolder("next"), "dist/bin/next"), "build"], {
        cwd: stage,
        env: { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" },
      });
      await rm(join(stage, ".next/cache"), { recursive: true, force: true });
      await compress(join(stage, ".next/static"));
      await cp(join(stage, ".next"), job.aside, { recursive: true });
    } finally {
      process.off("exit", removeStage);
      removeStage();
    }
    publish(job.aside, inRoot(".next"), { last: ["BUILD_ID"], keep: keepRecent });
  },
  fix: `${SOURCE_FIX} A build that was killed needs more memory.`,
});

/**
 * Next would gzip each file again for each request, and knows no Brotli.
 * @param {string} folder
 * @returns {Promise<void>}
 */
async function compress(folder) {
  const paths = (await readdir(folder, { recursive: true }))
    .filter((name) => /\.(js|css)$/.test(name))
    .map((name) => join(folder, name));
  await Promise.all(
    paths.map(async (path) => writeFile(`${path}.br`, await promisify(brotliCompress)(await readFile(path)))),
  );
}

/**
 * @param {string} stage
 * @returns {Promise<void>}
 */
async function copySources(stage) {
  await Promise.all(SOURCES.map((path) => cp(inRoot(path), join(stage, path), { recursive: true })));
  renameSync(join(stage, "next.config.ts"), join(stage, "base.config.ts"));
  writeFileSync(join(stage, "next.config.ts"), STAGED_CONFIG);
  for (const name of Object.keys(JSON.parse(readFileSync(inRoot("package.json"), "utf8")).dependencies)) {
    const link = join(stage, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(packageFolder(name), link);
  }
}
