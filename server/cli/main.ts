import { Command, CommanderError } from "commander";
import { version } from "@/package.json";
import { messageOf } from "@/protocol/format";
import { ApiRefusal } from "./client";
import { type ForkOptions, fork, type RunOptions, resume, run } from "./run";
import { readSettings, UsageError } from "./settings";

const EXIT_CODES = "\nExit codes: 0 done, 1 failed, 2 wrong usage, 3 paused, stopped or waiting for an answer.";

const program = new Command("handiwork").description("A self-hosted general agent.").version(version).exitOverride();

function taskCommand(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--file <path>", "attach a file; may be repeated", (path, earlier: string[]) => [...earlier, path], [])
    .option("--out <dir>", "save the task's outputs/ here")
    .option("--json", "print each stored event as a line of JSON")
    .addHelpText("after", EXIT_CODES);
}

let exitCode = 0;

program
  .command("serve")
  .description("start the web app")
  .action(async () => {
    const settings = readSettings(process.env);
    exitCode = await (await import("./serve")).serve(settings);
  });

program
  .command("doctor")
  .description("check this machine, and name what is wrong and the fix")
  .action(async () => {
    exitCode = await (await import("./doctor")).doctor(process.env);
  });

taskCommand("run", "run a task to its end")
  .argument("[task]", "what to do")
  .option("--example <name>", "run a recorded example, which needs no model")
  .action(async (text: string | undefined, options: RunOptions) => {
    exitCode = await run(readSettings(process.env), text, options);
  });

taskCommand("resume", "go on with a task")
  .argument("<task>", "the task's id")
  .argument("[message]", "a follow-up, or the answer to a question")
  .action(async (task: string, text: string | undefined, options: RunOptions) => {
    exitCode = await resume(readSettings(process.env), task, text, options);
  });

taskCommand("fork", "start a new task from a point in another's history")
  .argument("<task>", "the id of the task to copy")
  .argument("[message]", "a new instruction; without one, the agent goes on from there")
  .option("--at <seq>", "the last event to copy; by default all are")
  .option("--model <name>", "a connected model to go on with")
  .action(async (task: string, text: string | undefined, options: ForkOptions) => {
    exitCode = await fork(readSettings(process.env), task, text ?? "", options);
  });

// A reader that has seen enough, such as `head`, must not take a running task down with it.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(messageOf(error));
    exitCode =
      error instanceof UsageError || (error instanceof ApiRefusal && [400, 404, 413].includes(error.status)) ? 2 : 1;
  }
}
// Idle connections would keep the process up, and a plain exit could cut piped output short.
process.stdout.write("", () => process.exit(exitCode));
