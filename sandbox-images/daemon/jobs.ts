import { setTimeout as sleep } from "node:timers/promises";
import type { ReportOf } from "@/protocol/commands/define";
import type { job as jobCommand } from "@/protocol/commands/job";
import type { HostCall, JobCall } from "@/protocol/link/messages";
import type { Output } from "./output";
import { processesOf, signal } from "./processes";
import type { Shell } from "./shell";
import { within } from "./within";

const POLL_MS = 100;
const TERM_GRACE_MS = 500;
const ENDED_JOBS_KEPT = 50;

interface Job {
  id: number;
  command: string;
  shell: Shell;
  output: Output;
  /** How much of the output the agent has been shown. */
  shown: number;
  running: boolean;
  exitCode: number | null;
  watchers: number;
  ended: Promise<void>;
}

export class Jobs {
  private readonly jobs = new Map<number, Job>();

  constructor(private readonly tellHost: (call: HostCall) => void) {}

  add(id: number, command: string, shell: Shell, output: Output): void {
    // Of `server &`, only the shell's exit code could be known, and that says nothing about the server.
    const hasExitCode = shell.alive;
    const ended = shell.exited.then(async (code) => {
      await shell.pipe.closed;
      while (signal(-shell.pid, 0)) await sleep(POLL_MS);
      shell.takeCwd();
      job.running = false;
      job.exitCode = hasExitCode ? code : null;
      if (this.jobs.has(id))
        this.tellHost({ kind: "job_ended", job: id, exitCode: job.exitCode, watched: job.watchers > 0 });
    });
    const job: Job = {
      id,
      command,
      shell,
      output,
      ended,
      shown: output.size,
      running: true,
      exitCode: null,
      watchers: 0,
    };
    this.jobs.set(id, job);
    const finished = [...this.jobs.values()].filter(({ running }) => !running);
    for (const old of finished.slice(0, -ENDED_JOBS_KEPT)) this.jobs.delete(old.id);
  }

  forgetAll(): void {
    this.jobs.clear();
  }

  async answer({ verb, id, waitMs = 0 }: JobCall): Promise<ReportOf<typeof jobCommand>> {
    if (verb === "list") return { jobs: [...this.jobs.values()].map(describe), output: "", exitCode: 0 };
    const job = this.jobs.get(id ?? 0);
    if (!job) throw new Error(`there is no job ${id}. \`job list\` shows them; none outlives a stop or a restart.`);
    job.watchers++;
    if (verb === "kill" && job.running) await kill(job);
    if (verb === "wait") await within(waitMs, job.ended);
    job.watchers--;
    const output = job.output.excerpt(verb === "log" ? 0 : job.shown).text;
    job.shown = job.output.size;
    return { jobs: [describe(job)], output, exitCode: verb === "wait" ? (job.exitCode ?? 0) : 0 };
  }
}

function describe({ id, command, running, exitCode }: Job): ReportOf<typeof jobCommand>["jobs"][number] {
  const line = command.trim().replace(/\s+/g, " ");
  return { id, running, exitCode, command: line.length > 80 ? `${line.slice(0, 79)}…` : line };
}

async function kill({ id, shell, ended }: Job): Promise<void> {
  for (const name of ["SIGTERM", "SIGKILL"] as const) {
    for (const target of [-shell.pid, ...processesOf(id)]) signal(target, name);
    await within(TERM_GRACE_MS, ended);
  }
}
