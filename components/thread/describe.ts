import { Eye, FilePen, FilePlus, type LucideIcon, SquareTerminal, UserPen, Wrench } from "lucide-react";
import { commandView } from "@/components/commands";
import { t } from "@/components/text";
import { type Action, type Call, splitPlanCommands } from "@/protocol/action";
import { oneLine } from "@/protocol/format";
import { isGitInternal } from "@/protocol/tree";

/** An action in plain words. */
export interface Description {
  icon: LucideIcon;
  verb: string;
  subject: string;
  /** A count of lines, or how it ended. */
  note?: string;
  failed?: boolean;
}

const ICONS = { bash: SquareTerminal, read: Eye, write: FilePlus, edit: FilePen, other: Wrench };

function commandLine(command: string): string {
  const line = oneLine((splitPlanCommands(command).rest || command).slice(0, 400));
  return line.replace(/ *(&&|;) *plan mark .*$/, "");
}

function noteOn({ result, jobEnd }: Action): Pick<Description, "note" | "failed"> {
  if (!result) return {};
  const { outcome, detail } = result;
  const exitCode = jobEnd ? jobEnd.exitCode : detail?.tool === "bash" ? detail.exitCode : null;
  if (exitCode) return { note: t.action.exit(exitCode), failed: true };
  if (outcome !== "ok") return { note: t.action.outcome[outcome], failed: outcome === "failed" };
  if (detail?.tool === "write") return { note: `+${detail.lines}` };
  if (detail?.tool === "edit") return { note: `+${detail.added} −${detail.removed}` };
  return detail?.tool === "bash" && detail.job !== undefined && !jobEnd ? { note: t.action.job } : {};
}

function describeEdit({ changes, byUser }: Action, owner: boolean): Description {
  const all = [...changes].filter(([path]) => !isGitInternal(path));
  const files = all.filter(([, { before, after }]) => (after ?? before)?.kind !== "folder");
  const listed = files.length > 0 ? files : all;
  const [added, deleted] = [listed.filter(([, { before }]) => !before), listed.filter(([, { after }]) => !after)];
  const moved = byUser === "editor" && added.length > 0 && deleted.length > 0;
  const shown = moved ? added : listed;
  const kinds = {
    moved,
    changed: listed.length === 0,
    added: added.length === listed.length,
    deleted: deleted.length === listed.length,
    edited: true,
  };
  const did = (Object.keys(kinds) as (keyof typeof kinds)[]).find((kind) => kinds[kind]) ?? "changed";
  return {
    icon: byUser === "terminal" ? SquareTerminal : UserPen,
    verb: t.action.by(owner, t.action.user[did]),
    subject: shown.length > 1 ? t.files.count(shown.length) : (shown[0]?.[0] ?? ".git"),
  };
}

/** Without `action`, the model is still typing the call. `owner` is whether the reader is the task's. */
export function describe(call: Call, action?: Action, owner = true): Description {
  if (action?.byUser) return describeEdit(action, owner);
  const tool = Object.hasOwn(ICONS, call.tool) ? (call.tool as keyof typeof ICONS) : "other";
  const result = action?.result;
  const tense = !result ? "doing" : result.outcome === "ok" || result.detail ? "done" : "tried";
  const subject = (tool === "bash" ? commandLine(call.command) : call.path) || call.tool;
  const view = action && result?.outcome === "ok" ? commandView(action) : undefined;
  return {
    icon: view?.icon ?? ICONS[tool],
    verb: view?.verb ?? t.action[tool][tense],
    subject: view?.subject ?? subject,
    ...(action && noteOn(action)),
  };
}
