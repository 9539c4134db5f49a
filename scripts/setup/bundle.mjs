import { ROOT } from "./paths.mjs";

export const SOURCE_FIX =
  "Correct the error shown above. If you changed no source file, delete node_modules and try again.";

/**
 * @param {import("esbuild").BuildOptions} options
 * @returns {Promise<void>}
 */
export async function bundle(options) {
  const { build } = await import("esbuild");
  await build({
    absWorkingDir: ROOT,
    // esbuild reads no tsconfig.json under node_modules, which is where a packed copy lies.
    alias: { "@": "." },
    bundle: true,
    platform: "node",
    target: "node20.20",
    logLevel: "silent",
    ...options,
  });
}
