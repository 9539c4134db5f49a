import { findCommand } from "@/protocol/commands";
import { CommandError } from "@/protocol/commands/define";
import { type EventBody, LEAD } from "@/protocol/events";
import type { Answer, HostCall } from "@/protocol/link/messages";
import { HOST_HANDLERS } from "@/server/commands";
import type { CommandContext } from "@/server/commands/context";
import { LEAD_ROLE } from "./lead";
import type { TaskLog } from "./log";
import type { Workspace } from "./workspace";

async function jobEnded(
  { job, exitCode, watched }: Extract<HostCall, { kind: "job_ended" }>,
  workspace: Workspace,
): Promise<void> {
  const text = `Job ${job} has ended${exitCode === null ? "" : ` with exit code ${exitCode}`}. \`job log ${job}\` has its output.`;
  const notice: EventBody[] = watched ? [] : [{ type: "notice", agent: LEAD, text }];
  await workspace.commit(() => [{ type: "job_ended", agent: LEAD, job, exitCode }, ...notice]);
}

async function runCommand(call: Exclude<HostCall, { kind: "job_ended" }>, log: TaskLog): Promise<unknown> {
  const { name, action } = call;
  const command = findCommand(name);
  if (!command || !LEAD_ROLE.commands.has(name)) throw new CommandError("your role may not use this command.");
  // What the user runs in the terminal belongs to no action, and is not recorded.
  if (action === 0 && call.kind === "report") return call.report;
  if (action === 0) throw new CommandError("only an agent can use this command.");
  if (action > log.state.lastAction) throw new CommandError(`there is no action ${action}.`);
  const conclude: CommandContext["conclude"] = async (decide) => {
    let report: unknown;
    await log.append((state) => {
      const outcome = decide(state);
      report = command.report.parse(outcome.report);
      return [...outcome.events, { type: "command", agent: LEAD, action, name, report }];
    });
    return report;
  };
  const handler = HOST_HANDLERS.get(name);
  if (call.kind === "run" && handler)
    return handler.run(command.input.parse(call.input), { agent: LEAD, action, conclude });
  // A sandbox must not be able to report on the host's behalf.
  if (call.kind === "report" && command.runs === "sandbox")
    return conclude(() => ({ report: call.report, events: [] }));
  throw new CommandError(`this command runs in the ${command.runs}.`);
}

/** Answers what a sandbox asks of its host. */
export async function answerCall(call: HostCall, log: TaskLog, workspace: Workspace): Promise<Answer> {
  if (call.kind === "job_ended") {
    await jobEnded(call, workspace);
    return {};
  }
  try {
    const report = await runCommand(call, log);
    await workspace.refreshDerived();
    return { report };
  } catch (error) {
    if (error instanceof CommandError) return { error: error.message };
    throw error;
  }
}
