import { type EventOf, LEAD } from "@/protocol/events";
import { isOpen, planText } from "@/protocol/plan";
import type { TaskLog } from "./log";
import type { TaskState } from "./state";

const CONTINUATIONS = 3;

function objection({ lead, plan, turn }: TaskState): Pick<EventOf<"notice">, "gate" | "text"> | undefined {
  if (lead.lastReply?.cutOff && turn.reminders.cut_off < CONTINUATIONS) {
    return {
      gate: "cut_off",
      text: "Your reply was cut off at the output limit. Go on from where it stopped, briefly.",
    };
  }
  // A plain question in the middle of a task is answered without a word about the plan.
  if (turn.acted && turn.reminders.plan === 0 && plan.some(isOpen)) {
    const advice = "Finish them, or mark each completed, skipped or blocked. If you need the user's answer, use `ask`.";
    return {
      gate: "plan",
      text: `The plan still has open steps. ${advice} Then reply to the user again.\n${planText(plan)}`,
    };
  }
  return undefined;
}

/** Decides whether a reply with no tool call ends the task. If not, the lead is told why. */
export async function passGate(log: TaskLog): Promise<boolean> {
  const found = objection(log.state);
  if (found) await log.append([{ type: "notice", agent: LEAD, ...found }]);
  return !found;
}
