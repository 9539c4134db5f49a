import { FileText, type LucideIcon, MessageCircleQuestionMark, Wrench } from "lucide-react";
import { t } from "@/components/text";
import type { Action } from "@/protocol/action";
import type { ask } from "@/protocol/commands/ask";
import type { ReportOf } from "@/protocol/commands/define";
import type { makePdf } from "@/protocol/commands/make-pdf";
import { baseName } from "@/protocol/tree";

/** How a command's report is shown, in place of the shell line that ran it. */
export interface CommandView {
  icon: LucideIcon;
  verb: string;
  /** Without it the chip shows the command line. */
  subject?: string;
  /** A file of the workspace for Activity to show. */
  file?: string;
}

interface Reports {
  ask: ReportOf<typeof ask>;
  "make-pdf": ReportOf<typeof makePdf>;
}

const VIEWS: { [Name in keyof Reports]: (report: Reports[Name]) => CommandView } = {
  ask: () => ({ icon: MessageCircleQuestionMark, verb: t.action.asked, subject: "" }),
  "make-pdf": ({ path, pages }) => ({
    icon: FileText,
    verb: t.action.madePdf,
    subject: `${baseName(path)} · ${t.files.pages(pages)}`,
    file: path,
  }),
};

/** Housekeeping, which says nothing about the work. */
const UNSHOWN = new Set(["plan", "job", "tools"]);

/** The view of the action's last command. The server has checked each report against its command's schema. */
export function commandView({ commands }: Action): CommandView | undefined {
  const command = commands.findLast(({ name }) => !UNSHOWN.has(name));
  if (!command) return undefined;
  if (!Object.hasOwn(VIEWS, command.name)) return { icon: Wrench, verb: t.action.bash.done };
  const name = command.name as keyof Reports;
  return (VIEWS[name] as (report: unknown) => CommandView)(command.report);
}
