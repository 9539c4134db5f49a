import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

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

const SWEEPS = 30;

/** Says whether it found, or only just missed, a process outside the session. */
function sweep(session: number): boolean {
  let found = false;
  for (const pid of readdirSync("/proc").map(Number)) {
    if (!(pid > 1) || pid === process.pid) continue;
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
      const [state, , , own] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      if (Number(own) === session) continue;
      signal(pid, "SIGKILL");
      found ||= state !== "Z";
    } catch {
      // It ended by itself, perhaps after forking.
      found = true;
    }
  }
  return found;
}

/** Spares the processes of `session`, which none can join from outside, unless the others fork too fast for that. */
export async function killEverythingElse(session: number | undefined): Promise<void> {
  for (let round = 0; session && round < SWEEPS; round++) {
    if (!sweep(session)) return;
    await sleep(5);
  }
  // One system call that spares only init and the caller, so neither `setsid` nor forking escapes it.
  signal(-1, "SIGKILL");
}
