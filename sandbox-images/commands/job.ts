import type { InputOf, ReportOf } from "@/protocol/commands/define";
import { job } from "@/protocol/commands/job";
import { callDaemon } from "./daemon-client";

/** Time to print and exit, so that the wait does not turn into a job itself. */
const MARGIN_MS = 700;

export async function run(input: InputOf<typeof job>): Promise<ReportOf<typeof job>> {
  const leftInCall = Number(process.env.HANDIWORK_DEADLINE ?? Infinity) - Date.now() - MARGIN_MS;
  const asked = input.verb === "wait" ? (input.timeout ?? 86_400) * 1000 : 0;
  const waitMs = Math.max(0, Math.min(asked, leftInCall));
  return job.report.parse(await callDaemon({ kind: "job", ...input, waitMs }));
}
