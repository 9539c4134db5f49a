import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Found by the package's own name, so that it is the same from the sources and from the bundle. */
export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve("handiwork/package.json"));

export const inPackage = (...parts: string[]): string => join(PACKAGE_ROOT, ...parts);
