import { z } from "zod";
import { defineCommand, positional } from "./define";

const id = positional(z.coerce.number().int().describe("The job's number"));
const JobState = z.object({
  id: z.number(),
  command: z.string(),
  running: z.boolean(),
  exitCode: z.number().nullable(),
});

function stateText({ id, command, running, exitCode }: z.infer<typeof JobState>): string {
  const state = running ? "still running" : exitCode === null ? "ended" : `ended with exit code ${exitCode}`;
  return `[job ${id} ${state}: ${command}]`;
}

export const job = defineCommand({
  name: "job",
  runs: "sandbox",
  usage: "job list | job wait|log|kill N",
  summary: "Commands that outlived their call.",
  details: "`job wait` returns just before its own bash call times out, so give that call a long timeout.",
  input: z.discriminatedUnion("verb", [
    z.object({ verb: z.literal("list") }).describe("List the jobs; also what `job` alone does"),
    z
      .object({ verb: z.literal("wait"), id, timeout: z.coerce.number().min(0).optional().describe("Seconds at most") })
      .describe("Wait for the job to end, print what is new in its output and exit with its code"),
    z.object({ verb: z.literal("log"), id }).describe("Print the job's output so far"),
    z.object({ verb: z.literal("kill"), id }).describe("End the job and all that it started"),
  ]),
  report: z.object({ jobs: z.array(JobState), output: z.string(), exitCode: z.number() }),
  text: ({ jobs, output }) =>
    (output === "" || output.endsWith("\n") ? output : `${output}\n`) + (jobs.map(stateText).join("\n") || "No jobs."),
  exitCode: (report) => report.exitCode,
});
