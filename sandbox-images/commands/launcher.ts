import { COMMANDS, findCommand } from "@/protocol/commands";
import { type Command, CommandError } from "@/protocol/commands/define";
import { messageOf } from "@/protocol/format";
import { helpText, parseInput, UsageError } from "./arguments";
import { callDaemon } from "./daemon-client";

interface Handler {
  run(input: unknown): Promise<unknown>;
}

/** Loaded on use, so that a command pays only for its own code. */
const HANDLERS: Record<string, () => Promise<Handler>> = {
  job: () => import("./job"),
  "make-pdf": () => import("./make-pdf"),
  tools: async () => ({ run: async () => ({ commands: COMMANDS }) }),
};

async function perform({ name, runs, report: Report }: Command, input: unknown): Promise<unknown> {
  const action = Number(process.env.HANDIWORK_ACTION ?? 0);
  if (runs === "host") return callDaemon({ kind: "run", action, name, input });
  const handler = await HANDLERS[name]?.();
  if (!handler) throw new Error("it has no handler");
  const report = Report.parse(await handler.run(input));
  await callDaemon({ kind: "report", action, name, report });
  return report;
}

async function launch(name: string, words: string[]): Promise<number> {
  const command = findCommand(name);
  if (!command) throw new UsageError("no such command. `tools` lists them.");
  const ownWords = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  if (ownWords.includes("--help") || ownWords.includes("-h")) {
    console.log(helpText(command));
    return 0;
  }
  const jsonAt = ownWords.indexOf("--json");
  const report = await perform(command, parseInput(command, jsonAt < 0 ? words : words.toSpliced(jsonAt, 1)));
  console.log(jsonAt < 0 ? command.text(report) : JSON.stringify(report));
  return command.exitCode?.(report) ?? 0;
}

const [name = "", ...words] = process.argv.slice(2);
launch(name, words).then(
  (code) => {
    process.exitCode = code;
  },
  (error) => {
    const expected = error instanceof UsageError || error instanceof CommandError;
    console.error(`${name}: ${expected ? "" : "failed: "}${messageOf(error)}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  },
);
