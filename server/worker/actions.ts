import { posix } from "node:path";
import { workspacePath } from "@/protocol/action";
import { type EventBody, LEAD } from "@/protocol/events";
import { LIMITS } from "@/protocol/limits";
import type { ToolCall } from "@/protocol/model";
import { DEFAULT_TIMEOUT_SECONDS, type ToolInput, type ToolUse } from "@/protocol/tools";
import type { Model } from "@/server/agent/loop";
import { CUT_OFF, parseCall } from "@/server/agent/tools";
import { type Sandbox, unlessLost } from "@/server/sandbox/sandbox";
import { abortable } from "./abortable";
import type { Computer } from "./computer";
import { pullBlob } from "./history";
import type { TaskLog } from "./log";
import { bashResult, failure, fileResult, imageResult, interrupted, type Result, skipped, withNotes } from "./results";
import type { TaskState } from "./state";
import type { Workspace } from "./workspace";

const OUTPUT_BYTES = 20_000;
const READ_BYTES = 50_000;
/** A command that is about to end anyway is not worth turning into a job. */
const DETACH_AFTER_MS = 1000;

/** At about four bytes a token, one result takes at most an eighth of a small window. */
const budgetFor = (model: Model, most: number): number =>
  Math.min(most, Math.max(2000, Math.floor((model.contextWindow ?? Infinity) / 2)));

const started = (action: number, call: ToolCall): EventBody => ({
  type: "action_started",
  agent: LEAD,
  action,
  call: call.id,
});
const finished = (action: number, result: Result): EventBody => ({
  type: "action_finished",
  agent: LEAD,
  action,
  ...result,
});

/** Answers every call that has no result, since a provider refuses a conversation with one missing. None is run. */
export function closeOpenCalls({ lead, lastAction }: TaskState, why: string): EventBody[] {
  let next = lastAction;
  return lead.open.flatMap(({ call, action }) => {
    if (action !== undefined) return [finished(action, interrupted(why))];
    next++;
    return [started(next, call), finished(next, skipped(why))];
  });
}

/** Runs the lead's tool calls, one at a time. */
export class Actions {
  private detachSoon?: () => void;
  /** The running action's processes are being ended. */
  private killed = false;

  constructor(
    private readonly log: TaskLog,
    private readonly computer: Computer,
    /** Whether the user is waiting to be heard. */
    private readonly isAwaited: () => boolean,
  ) {}

  /** Stops waiting for a long command, which goes on as a job. */
  hurry(): void {
    this.detachSoon?.();
  }

  kill(): Promise<void> {
    this.killed = true;
    return this.computer.clear();
  }

  async execute(call: ToolCall, model: Model, signal: AbortSignal): Promise<void> {
    const { log } = this;
    if (log.state.asked) return log.append((state) => closeOpenCalls(state, "the question had no answer yet"));
    const action = log.state.lastAction + 1;
    const use = log.state.lead.lastReply?.cutOff ? CUT_OFF : parseCall(call);
    if (typeof use === "string") return log.append([started(action, call), finished(action, failure(use))]);

    const workspace = await this.openWorkspace(signal);
    this.killed = false;
    await log.append([started(action, call)]);
    let result: Result | undefined;
    try {
      const { sandbox } = workspace;
      if (this.killed) result = skipped("the task was stopped");
      else if (use.name === "bash") result = await this.bash(sandbox, action, use.input, model);
      else result = await this.useFileTool(sandbox, use, model);
      const { text, ...rest } = result;
      await workspace.commit((notes) => [finished(action, { ...rest, text: withNotes(text, notes) })]);
    } catch (error) {
      unlessLost(error);
      const known = result;
      // Whatever it changed is still in the volume, and is committed when the next sandbox starts.
      if (known) await log.append(({ runningAction }) => (runningAction === action ? [finished(action, known)] : []));
      await log.append((state) => closeOpenCalls(state, "the sandbox stopped unexpectedly"));
      return this.computer.noteLoss();
    }
    const unfinished = result.detail?.tool === "bash" && result.detail.exitCode === null;
    if (unfinished && (signal.aborted || this.isAwaited()))
      await log.append((state) => closeOpenCalls(state, "the call before it did not finish"));
  }

  private async openWorkspace(signal: AbortSignal): Promise<Workspace> {
    const waits = !this.computer.ready;
    if (waits) this.log.show({ kind: "startingSandbox", value: true });
    try {
      signal.throwIfAborted();
      return await abortable(this.computer.open(), signal);
    } finally {
      if (waits) this.log.show({ kind: "startingSandbox", value: false });
    }
  }

  private async bash(
    sandbox: Sandbox,
    action: number,
    { command, timeout }: ToolInput<"bash">,
    model: Model,
  ): Promise<Result> {
    const seconds = timeout || DEFAULT_TIMEOUT_SECONDS;
    const { cwd } = this.log.state.lead;
    const startedAt = Date.now();
    let timer: NodeJS.Timeout | undefined;
    this.detachSoon = () => {
      timer ??= setTimeout(() => sandbox.detach(action).catch(unlessLost), startedAt + DETACH_AFTER_MS - Date.now());
    };
    if (this.isAwaited()) this.detachSoon();
    const request = {
      action,
      command,
      cwd,
      timeoutMs: Math.round(seconds * 1000),
      budget: budgetFor(model, OUTPUT_BYTES),
    };
    const result = await sandbox
      .exec(request, (text) => this.log.show({ kind: "output", action, text }))
      .finally(() => {
        clearTimeout(timer);
        this.detachSoon = undefined;
      });
    const stopped = this.killed;
    const whole = result.log ? await pullBlob(sandbox, this.log.hold, result.log, LIMITS.outputBytes) : undefined;
    return bashResult(result, { action, seconds, cwdBefore: cwd, stopped, whole });
  }

  private async useFileTool(sandbox: Sandbox, use: Exclude<ToolUse, { name: "bash" }>, model: Model): Promise<Result> {
    const { lead } = this.log.state;
    if (use.name === "write" && lead.missedChangeTo(workspacePath(posix.resolve(lead.cwd, use.input.path))))
      return failure(`Error: the user may have just changed ${use.input.path}, so it was not replaced. Read it first.`);
    const result = await sandbox.useFileTool({
      use,
      cwd: lead.cwd,
      budget: budgetFor(model, READ_BYTES),
      vision: model.vision,
    });
    if (result.kind !== "image") return fileResult(result);
    const { path, type, page } = result;
    if (!model.vision)
      return failure(
        `Error: ${path} is an image, and this model cannot see images. Check the data or text behind it instead.`,
      );
    const stored = await pullBlob(sandbox, this.log.hold, page?.file ?? path, LIMITS.imageBytes);
    return stored
      ? imageResult(path, { blob: stored.blob, type }, page?.note)
      : failure(`Error: ${path} changed while it was being read.`);
  }
}
