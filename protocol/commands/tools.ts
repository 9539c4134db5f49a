import { z } from "zod";
import { type Command, defineCommand } from "./define";

export const commandLine = ({ usage, summary }: Pick<Command, "usage" | "summary">): string =>
  `- \`${usage}\`: ${summary}`;

export const tools = defineCommand({
  name: "tools",
  runs: "sandbox",
  usage: "tools",
  summary: "List these commands.",
  input: z.object({}),
  report: z.object({ commands: z.array(z.object({ name: z.string(), usage: z.string(), summary: z.string() })) }),
  text: ({ commands }) => `${commands.map(commandLine).join("\n")}\nEach takes --help and --json.`,
});
