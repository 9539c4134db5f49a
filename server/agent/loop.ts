import type { Cause, EventBody } from "@/protocol/events";
import { count } from "@/protocol/format";
import type { LiveUpdate } from "@/protocol/live";
import type { Reply, ToolCall } from "@/protocol/model";
import { replyWithRetries } from "@/server/model/retry";
import { type Model, ModelError } from "@/server/model/types";
import type { Context } from "./context";
import type { Role } from "./role";
import { TOOL_SPECS } from "./tools";

export type { Model };

export interface AgentRun {
  role: Role;
  /** Kept current by whoever stores the events. */
  context: Context;
  signal: AbortSignal;
  model(): Promise<Model>;
  emit(event: EventBody): Promise<void>;
  show(update: LiveUpdate): void;
  /** Runs the call and stores its result. */
  execute(call: ToolCall, model: Model): Promise<void>;
  /** Stores the messages that are waiting for this agent. */
  receive(): Promise<void>;
  /** True if the agent has asked the user something, and must wait for the answer. */
  park(): Promise<boolean>;
  /** The gate: true lets the agent finish; otherwise it has told the agent why not. */
  finish(): Promise<boolean>;
}

/** Goes on from wherever the log stands. Resolves when the agent finishes or parks, or with why its model cannot answer. */
export async function runAgent(run: AgentRun): Promise<Cause | undefined> {
  const { context, signal } = run;
  try {
    for (;;) {
      signal.throwIfAborted();
      const [next] = context.open;
      if (next) {
        await run.execute(next.call, await run.model());
        continue;
      }
      await run.receive();
      if (await run.park()) return undefined;
      if (context.answered && (await run.finish())) return undefined;
      await ask(run, await run.model());
    }
  } catch (error) {
    if (error instanceof ModelError) return { kind: error.fault, message: error.message };
    throw error;
  }
}

async function ask({ role, context, signal, emit, show }: AgentRun, model: Model): Promise<void> {
  const { agent, seq: seen } = context;
  checkWindow(context.lastReply, model);
  const reply = await replyWithRetries(
    model,
    { system: role.prompt, messages: context.messages, tools: TOOL_SPECS[model.vision ? "seeing" : "blind"] },
    {
      signal,
      onAttempt: () => show({ kind: "asking", agent }),
      onDelta: (delta) => show({ kind: "delta", agent, delta }),
      onRetry: (retry) => emit({ type: "retry", agent, ...retry }),
    },
  );
  await emit({ type: "reply", agent, seen, ...reply });
}

/** Some hosts drop the oldest messages, the task itself among them, without a word. */
function checkWindow(last: Reply | undefined, { contextWindow }: Model): void {
  const used = last?.usage ? last.usage.input + last.usage.output : 0;
  if (contextWindow === null || used < contextWindow) return;
  throw new ModelError(
    "context_full",
    `This task has filled the model's context window of ${count(contextWindow, "token")}. Raise it in Settings if the model has more, choose a larger model, or start a new task.`,
  );
}
