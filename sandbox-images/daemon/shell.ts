import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, readFileSync, unlinkSync } from "node:fs";
import { constants } from "node:os";
import type { ExecRequest } from "@/protocol/link/messages";
import { COMMAND_ENVIRONMENT, RUNTIME } from "@/protocol/link/places";
import { Pipe } from "./pipe";
import { yieldToDaemon } from "./processes";

const SAVE_CWD = `printf %s "$PWD" >|${RUNTIME}/$$.cwd`;

// The command comes through stdin, so it has no length limit and `pkill -f` cannot match the shell that runs it.
// One line, so that bash numbers the command's own lines from 1.
const BOOTSTRAP = [
  "for __name in HANDIWORK_ACTION HANDIWORK_DEADLINE __cwd __command; do IFS= read -rd '' $__name || exit; done",
  "export HANDIWORK_ACTION HANDIWORK_DEADLINE",
  "exec </dev/null",
  'cd -- "$__cwd"',
  `trap '{ ${SAVE_CWD}; } 2>/dev/null' EXIT`,
  'eval "$__command"',
  // Again, for a command that set its own trap.
  `{ __status=$?; set +x; ${SAVE_CWD}; } 2>/dev/null`,
  "exit $__status",
].join("; ");

/** A bash in a process group of its own, started before its command is known. */
export class Shell {
  readonly pipe = new Pipe();
  readonly pid: number;
  readonly exited: Promise<number>;
  private readonly child: ChildProcess;

  constructor() {
    const { writeEnd } = this.pipe;
    try {
      this.child = spawn("/bin/bash", ["--norc", "-c", BOOTSTRAP], {
        argv0: "bash",
        cwd: "/",
        // Next's types demand a NODE_ENV, which would make an agent's `npm install` skip packages.
        env: COMMAND_ENVIRONMENT as unknown as NodeJS.ProcessEnv,
        detached: true,
        stdio: ["pipe", writeEnd, writeEnd],
      });
    } finally {
      closeSync(writeEnd);
    }
    this.child.on("error", () => {}).stdin?.on("error", () => {});
    if (this.child.pid === undefined) throw new Error("bash could not start: the sandbox is at its process limit");
    this.pid = this.child.pid;
    this.exited = new Promise((resolve) => {
      this.child.on("exit", (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
    });
    yieldToDaemon(this.pid);
  }

  get alive(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  run({ action, command, cwd, timeoutMs }: ExecRequest): void {
    this.child.stdin?.end(`${action}\0${Date.now() + timeoutMs}\0${cwd}\0${command}\0`);
  }

  /** Where the command ended up; unknown if it was killed or replaced itself with `exec`. */
  takeCwd(): string | undefined {
    const path = `${RUNTIME}/${this.pid}.cwd`;
    try {
      const cwd = readFileSync(path, "utf8");
      unlinkSync(path);
      return cwd || undefined;
    } catch {
      return undefined;
    }
  }
}

let spare: Shell | undefined;

/** Starts the next command's shell now, which takes the fork out of that command's time. */
export function prepareShell(): void {
  try {
    if (!spare?.alive) spare = new Shell();
  } catch {
    // The command that needs a shell tries again, and reports the cause.
  }
}

export function takeShell(): Shell {
  const shell = spare?.alive ? spare : new Shell();
  spare = undefined;
  return shell;
}

export function forgetSpareShell(): void {
  spare = undefined;
}
