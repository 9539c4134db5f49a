import { stripVTControlCharacters } from "node:util";
import type { TaskEvent } from "@/protocol/events";
import type { ToolCall } from "@/protocol/model";
import { currentStep } from "@/protocol/plan";
import { parseCall } from "@/server/agent/tools";

/** What a model wrote stays text in a terminal too. */
export const plain = (text: string): string => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");

function describeCall(call: ToolCall): string {
  const use = parseCall(call);
  if (typeof use === "string") return `${call.name} (not understood)`;
  if (use.name !== "bash") return `${use.name} ${use.input.path}`;
  const { command } = use.input;
  const line = command.trim().split("\n", 1).join("").slice(0, 100);
  return `$ ${line}${line.length < command.trim().length ? " …" : ""}`;
}

/** Tells a task's story: progress on stderr, and on stdout only the agent's answer. */
export function narrator(): (event: TaskEvent) => void {
  let calls: ToolCall[] = [];
  let step: number | undefined;
  let answer = "";
  const progress = (text: string): void => console.error(plain(text));
  return (event) => {
    switch (event.type) {
      case "reply":
        calls = event.calls;
        if (calls.length === 0) answer += event.text + (event.cutOff ? "" : "\n");
        else if (event.text.trim()) progress(event.text.trim());
        break;
      case "notice":
        if (event.gate === "plan") answer = "";
        break;
      case "question":
        answer = `${[event.text, ...event.options.map((option) => `- ${option}`)].join("\n")}\n`;
        break;
      case "message":
        answer = "";
        break;
      case "action_started":
        for (const call of calls) if (call.id === event.call) progress(`  ${describeCall(call)}`);
        break;
      case "action_finished":
        if (event.outcome !== "ok")
          progress(`    ${event.outcome}: ${event.text.trim().split("\n").at(-1)?.slice(0, 200)}`);
        break;
      case "plan": {
        const current = currentStep(event.steps);
        if (current && current.id !== step)
          progress(`Step ${event.steps.indexOf(current) + 1} of ${event.steps.length}: ${current.title}`);
        step = current?.id;
        break;
      }
      case "retry":
        progress(`${event.reason} Trying again in ${Math.ceil(event.waitMs / 1000)} s.`);
        break;
      case "status":
        if (event.status === "queued") progress("Waiting for a free sandbox.");
        if (event.status === "done" || event.status === "waiting") process.stdout.write(plain(answer));
        if (event.cause) progress(event.cause.message);
        break;
    }
  };
}
