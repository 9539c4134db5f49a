import { join } from "node:path";
import { bundle, SOURCE_FIX } from "./bundle.mjs";
import { packages } from "./packages.mjs";
import { inRoot, packageFolder } from "./paths.mjs";
import { keepRecent, publish } from "./publish.mjs";
import { BUILD_INPUTS, fingerprint, stamped } from "./stamps.mjs";

const SCHEMA = "prisma/schema.prisma";

export const databaseClient = stamped({
  name: "prisma",
  title: "Database client",
  needs: [packages],
  key: () => fingerprint([SCHEMA, "package.json"]),
  outputs: ["server/store/generated"],
  run: (job) =>
    job.exec(process.execPath, [join(packageFolder("prisma"), "build/index.js"), "generate", "--schema", SCHEMA], {
      // Generating needs no schema engine, but Prisma downloads one unless it is given some program's path.
      env: { CHECKPOINT_DISABLE: "1", PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
    }),
  fix: SOURCE_FIX,
});

export const server = stamped({
  name: "server",
  title: "Server",
  needs: [databaseClient],
  key: () => fingerprint([...BUILD_INPUTS, SCHEMA, "server", "protocol"]),
  outputs: ["dist/server/main.js"],
  async run({ aside }) {
    await bundle({
      entryPoints: ["server/cli/main.ts"],
      outdir: aside,
      format: "esm",
      splitting: true,
      packages: "external",
    });
    publish(aside, inRoot("dist/server"), { last: ["main.js"], keep: keepRecent });
  },
  fix: SOURCE_FIX,
});
