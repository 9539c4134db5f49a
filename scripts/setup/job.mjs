import { spawn } from "node:child_process";
import { once } from "node:events";
import { ROOT } from "./paths.mjs";

const KEPT_CHARACTERS = 6000;

/** What a running step works with: a folder to build in, and a record of its output in case it fails. */
export class Job {
  output = "";

  /**
   * @param {string} aside An empty folder, removed when the step ends.
   * @param {(line: string) => void} onLine
   */
  constructor(aside, onLine) {
    this.aside = aside;
    this.onLine = onLine;
  }

  /** @param {string} text */
  log(text) {
    this.output = (this.output + text).slice(-KEPT_CHARACTERS);
    const line = text.split(/[\r\n]/).findLast((part) => part.trim());
    if (line) this.onLine(line);
  }

  /**
   * @param {string} program
   * @param {string[]} args
   * @param {{ cwd?: string, env?: Record<string, string> }} [options]
   * @returns {Promise<void>}
   */
  async exec(program, args, { cwd = ROOT, env } = {}) {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => this.log(text));
    const stop = () => child.kill();
    process.on("exit", stop);
    try {
      const [code, signal] = await once(child, "close");
      if (code !== 0)
        throw new Error(`\`${[program, ...args].join(" ")}\` ended with ${signal ?? `exit code ${code}`}.`);
    } finally {
      process.off("exit", stop);
    }
  }
}

/**
 * Makes a signal run the `exit` handlers, which stop what this process started.
 * @returns {() => void} Undoes it.
 */
export function exitOnSignals() {
  const codes = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
  const exit = (/** @type {keyof typeof codes} */ signal) => process.exit(codes[signal]);
  for (const signal of Object.keys(codes)) process.on(signal, exit);
  return () => {
    for (const signal of Object.keys(codes)) process.off(signal, exit);
  };
}
