// Writes the SQL that takes the existing migrations to prisma/schema.prisma: npm run migration -- NAME
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as glue from "@prisma/schema-engine-wasm/schema_engine_bg";
import { inPackage } from "@/server/paths";
import { MIGRATIONS, migrate } from "@/server/store/migrate";

/** Prisma's native engine is a download from outside npm; its WebAssembly build is not. */
async function loadEngine(): Promise<void> {
  const wasm = readFileSync(new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm")));
  const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
}

async function missingSql(database: string): Promise<string | undefined> {
  migrate(database);
  await loadEngine();
  const content = readFileSync(inPackage("prisma/schema.prisma"), "utf8");
  const files = [{ path: "schema.prisma", content }];
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaLibSql({ url: `file:${database}` }));
  const engine = await glue.SchemaEngine.new({ datamodels: [["schema.prisma", content]] }, () => {}, adapter);
  const { stdout } = await engine.diff({
    from: { tag: "schemaDatasource", configDir: ".", files },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  });
  return stdout?.includes("This is an empty migration") ? undefined : (stdout ?? undefined);
}

const [name] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "handiwork-migration-"));
const sql = await missingSql(join(scratch, "schema.db")).finally(() => rmSync(scratch, { recursive: true }));
if (!sql) {
  console.log("The migrations match the schema.");
} else if (name) {
  const file = join(MIGRATIONS, `${String(readdirSync(MIGRATIONS).length + 1).padStart(4, "0")}-${name}.sql`);
  writeFileSync(file, sql);
  console.log(`Wrote ${file}`);
} else {
  console.error(`The schema has changes that no migration makes. Run: npm run migration -- NAME\n\n${sql}`);
  process.exitCode = 1;
}
