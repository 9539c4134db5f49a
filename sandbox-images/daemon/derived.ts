import { lstatSync, rmSync, writeFileSync } from "node:fs";
import { type DerivedFile, WORKSPACE } from "@/protocol/tree";

const written = new Map<DerivedFile, { text: string; stamp: string }>();

function stampOf(name: DerivedFile): string {
  const stats = lstatSync(`${WORKSPACE}/${name}`, { throwIfNoEntry: false });
  return `${stats?.ctimeMs} ${stats?.size}`;
}

export function writeDerived(name: DerivedFile, text: string): void {
  const path = `${WORKSPACE}/${name}`;
  try {
    rmSync(path, { force: true, recursive: true });
    writeFileSync(path, text);
    written.set(name, { text, stamp: stampOf(name) });
  } catch {
    // On a full or locked workspace the agent must still be able to run the command that mends it.
    written.delete(name);
  }
}

/** Puts back the derived files that a command changed, and names them. */
export function restoreDerived(): DerivedFile[] {
  const changed = [...written].filter(([name, { stamp }]) => stampOf(name) !== stamp);
  for (const [name, { text }] of changed) writeDerived(name, text);
  return changed.map(([name]) => name);
}
