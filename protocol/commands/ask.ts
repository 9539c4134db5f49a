import { z } from "zod";
import { defineCommand, positional } from "./define";

const Options = z.array(z.string().trim().min(1).max(200)).max(8);

export const ask = defineCommand({
  name: "ask",
  runs: "host",
  usage: 'ask "Question" [--option "Answer"]...',
  summary: "Ask the user, only when you cannot go on without the answer. Make it your last call: the task then waits.",
  details: "The user picks an option or answers in their own words, so there is no need for an option such as Other.",
  input: z.object({
    question: positional(z.string().trim().min(1).max(4000).describe("In Markdown, with what is needed to decide")),
    option: Options.default([]).describe("An answer to offer, the one that you recommend first; may be repeated"),
  }),
  report: z.object({ question: z.string(), options: Options }),
  text: () => "Asked. The answer comes as the user's next message.",
});
