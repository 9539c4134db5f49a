import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { z } from "zod";
import { inPackage } from "@/server/paths";

export const MIGRATIONS = inPackage("prisma/migrations");

/** Brings the file up to date. Its format version, SQLite's `user_version`, is the number of migrations applied. */
export function migrate(file: string): void {
  const migrations = readdirSync(MIGRATIONS).sort();
  const database = new Database(file);
  try {
    const row = z.object({ user_version: z.number() }).parse(database.prepare("PRAGMA user_version").get());
    if (row.user_version > migrations.length) {
      throw new Error(
        `${file} was written by a newer Handiwork (format ${row.user_version}). Upgrade this one to open it.`,
      );
    }
    // Rebuilding a table drops it, which with foreign keys on would delete the rows that refer to it.
    database.exec("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF");
    for (const [index, name] of migrations.entries()) {
      if (index < row.user_version) continue;
      database.exec(
        `BEGIN; ${readFileSync(join(MIGRATIONS, name), "utf8")}; PRAGMA user_version = ${index + 1}; COMMIT`,
      );
    }
  } finally {
    database.close();
  }
}
