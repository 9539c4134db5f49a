import { z } from "zod";
import { Step, StepStatus } from "@/protocol/events";
import { planText } from "@/protocol/plan";
import { defineCommand, positional } from "./define";

const MAX_STEPS = 50;
const Title = z.string().trim().min(1).max(200);
const step = z.coerce.number().int().min(1);
const note = z.string().trim().max(1000).optional().describe("What came of the step, or what blocks it");

const SPELLINGS: Record<string, string> = { done: "completed", complete: "completed", started: "in_progress" };
const status = z
  .preprocess((text) => {
    const word = String(text).toLowerCase().replace(/[ -]/g, "_");
    return SPELLINGS[word] ?? word;
  }, StepStatus)
  .describe(StepStatus.options.join(", "));

export const plan = defineCommand({
  name: "plan",
  runs: "host",
  usage: 'plan set --title "Task name" "Step" "Step"... | plan mark N STATUS [--note TEXT] | plan update --add "Step"',
  summary:
    "The plan that the user watches. STATUS: completed, in_progress, blocked, skipped, not_started. Closing a step starts the next.",
  input: z.discriminatedUnion("verb", [
    z.object({ verb: z.literal("show") }).describe("Print the plan; also what `plan` alone does"),
    z
      .object({
        verb: z.literal("set"),
        steps: positional(z.array(Title).min(1).max(MAX_STEPS).describe("One quoted argument for each step")),
        title: Title.optional().describe("A name of a few words for the task; the first one given stays"),
      })
      .describe("Replace the plan and start its first step"),
    z
      .object({
        verb: z.literal("mark"),
        step: positional(step.describe("The step's number, from 1")),
        status: positional(status),
        note,
      })
      .describe("Set a step's status"),
    z
      .object({
        verb: z.literal("update"),
        step: positional(step.optional().describe("The step to change, or to add after")),
        title: Title.optional().describe("Reword the step"),
        note,
        add: z.array(Title).max(MAX_STEPS).optional().describe("Add a step after it, or at the end; may be repeated"),
        remove: z.boolean().optional().describe("Remove the step"),
      })
      .describe("Change some steps and keep the others as they are"),
  ]),
  report: z.object({ steps: z.array(Step) }),
  text: ({ steps }) => planText(steps),
});
