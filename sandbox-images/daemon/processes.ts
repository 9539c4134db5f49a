import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";

/** The daemon must get the processor, and outlive a command that takes all memory. */
export function yieldToDaemon(pid: number): void {
  setPriority(pid, 5);
  writeFileSync(`/proc/${pid}/oom_score_adj`, "900");
}

/** Says whether there was a process to signal. */
export function signal(target: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, name);
  } catch {
    return false;
  }
}

/** Finds those of an action's processes that left its group, by the variable that they inherited. */
export function processesOf(action: number): number[] {
  const inherited = (pid: number): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "latin1").split("\0").includes(`HANDIWORK_ACTION=${action}`);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && inherited(pid));
}

/** One system call that spares only init and the caller, so neither `setsid` nor fast forking escapes it. */
export function killEverythingElse(): void {
  signal(-1, "SIGKILL");
}
