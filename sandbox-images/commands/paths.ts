import { resolve } from "node:path";
import { WORKSPACE } from "@/protocol/tree";

/** A path as events hold it: relative to the workspace if it lies inside, else absolute. */
export function reportedPath(path: string): string {
  const absolute = resolve(path);
  return absolute.startsWith(`${WORKSPACE}/`) ? absolute.slice(WORKSPACE.length + 1) : absolute;
}
