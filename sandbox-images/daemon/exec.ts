import { statSync } from "node:fs";
import type { Writable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExecFrame, ExecRequest, ExecResult } from "@/protocol/link/messages";
import { WORKSPACE } from "@/protocol/tree";
import type { Jobs } from "./jobs";
import { Output } from "./output";
import { signal } from "./processes";
import { type Shell, takeShell } from "./shell";
import { within } from "./within";

const FRAME_MS = 30;
/** Lets the `tee` of `> >(tee log)` finish, and a server that fails at once say why. */
const LINGER_MS = 100;
const POLL_MS = 5;

const detachers = new Map<number, () => void>();

/** Makes a running command a job now, as its timeout would. */
export function detach(action: number): void {
  detachers.get(action)?.();
}

function usableFolder(path: string): string {
  try {
    return statSync(`${path}/.`).isDirectory() ? path : WORKSPACE;
  } catch {
    return WORKSPACE;
  }
}

/** Sends output in batches. What a flood or a slow link leaves no room for is skipped; the result is exact. */
function follow(output: Output, stream: Writable): { notify(): void; stop(): void } {
  const decoder = new StringDecoder();
  let sent = 0;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  const flush = (): void => {
    timer = undefined;
    if (stopped || sent === output.size) return;
    timer = setTimeout(flush, FRAME_MS);
    if (stream.writableNeedDrain) return;
    const bytes = output.since(sent);
    const gap = bytes.length < output.size - sent ? "\n[...]\n" : "";
    sent = output.size;
    stream.write(`${JSON.stringify({ text: gap + decoder.write(bytes) } satisfies ExecFrame)}\n`);
  };
  return {
    notify: () => timer ?? flush(),
    stop: () => {
      stopped = true;
    },
  };
}

async function leftProcesses(shell: Shell): Promise<boolean> {
  for (let waited = 0; shell.pipe.drain() || signal(-shell.pid, 0); waited += POLL_MS) {
    if (waited >= LINGER_MS) return true;
    await sleep(POLL_MS);
  }
  return false;
}

export async function exec(request: ExecRequest, stream: Writable, jobs: Jobs): Promise<ExecResult> {
  const { action, command, timeoutMs, budget } = request;
  const startedIn = usableFolder(request.cwd);
  const shell = takeShell();
  const output = new Output(action, budget);
  const live = follow(output, stream);
  shell.pipe.onData = (chunk) => {
    output.add(chunk);
    live.notify();
  };
  void shell.pipe.closed.then(() => output.close());
  shell.run({ ...request, cwd: startedIn });

  const detached = new Promise<"detached">((resolve) => detachers.set(action, () => resolve("detached")));
  const end = (await within(timeoutMs, Promise.race([shell.exited, detached]))) ?? "timeout";
  detachers.delete(action);
  const exited = typeof end === "number";
  const job = exited ? ((await leftProcesses(shell)) ? "background" : undefined) : end;
  live.stop();
  if (job) jobs.add(action, command, shell, output);

  const { text, cut, validText } = output.excerpt(0);
  const cwd = usableFolder((exited && shell.takeCwd()) || startedIn);
  return { output: text, exitCode: exited ? end : null, job, log: cut ? output.path : undefined, validText, cwd };
}
