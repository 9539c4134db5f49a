import type { ask } from "@/protocol/commands/ask";
import { CommandError, type InputOf } from "@/protocol/commands/define";
import type { CommandContext } from "./context";

export function run({ question, option }: InputOf<typeof ask>, context: CommandContext): Promise<unknown> {
  const { agent, action, conclude } = context;
  return conclude((task) => {
    if (task.runningAction !== action) throw new CommandError("a background job cannot ask. Run it as its own call.");
    if (task.asked) throw new CommandError("only the first question was asked. Ask the next once it is answered.");
    const options = [...new Set(option)];
    return { report: { question, options }, events: [{ type: "question", agent, action, text: question, options }] };
  });
}
