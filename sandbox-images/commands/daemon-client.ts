import { connect } from "node:net";
import { json } from "node:stream/consumers";
import { CommandError } from "@/protocol/commands/define";
import type { Answer, HostCall, JobCall } from "@/protocol/link/messages";
import { DAEMON_SOCKET } from "@/protocol/link/places";

export async function callDaemon(call: HostCall | JobCall): Promise<unknown> {
  const answer = (await json(connect(DAEMON_SOCKET).end(JSON.stringify(call)))) as Answer;
  if ("error" in answer) throw new CommandError(answer.error);
  return answer.report;
}
