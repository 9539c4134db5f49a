import { Folder } from "lucide-react";
import { memo, type ReactNode } from "react";
import { t } from "@/components/text";
import { Placeholder } from "@/components/ui/notice";
import { useFile } from "@/components/viewers/use-file";
import { Viewer } from "@/components/viewers/viewer";
import type { Action } from "@/protocol/action";
import { planText } from "@/protocol/plan";
import type { Workspace } from "@/protocol/thread";
import { FileBar } from "./file-bar";
import { FileTree, PLAN_FILE } from "./file-tree";

/** The picked file if it exists at this point, or else the one that changed last. */
function fileToShow({ tree, plan }: Workspace, picked?: string): string | undefined {
  if (picked && (tree.has(picked) || (picked === PLAN_FILE && plan.length > 0))) return picked;
  let latest: { path?: string; seq: number } = { path: plan.length > 0 ? PLAN_FILE : undefined, seq: 0 };
  for (const [path, { entry, seq }] of tree) {
    if (entry.kind === "file" && seq > latest.seq && !/(^|\/)\./.test(path)) latest = { path, seq };
  }
  return latest.path ?? [...tree].find(([, { entry }]) => entry.kind !== "folder")?.[0];
}

interface Props {
  workspace: Workspace;
  action?: Action;
  picked?: string;
  onPick(path: string): void;
}

export const FilesTab = memo(function FilesTab({ workspace, action, picked, onPick }: Props): ReactNode {
  const path = fileToShow(workspace, picked);
  const entry = workspace.tree.get(path ?? "")?.entry;
  const content = useFile(path ?? "", entry);
  if (!path) return <Placeholder icon={Folder} title={t.files.empty} body={t.files.emptyBody} />;
  return (
    <div className="flex min-h-0 flex-1 max-sm:flex-col">
      <FileTree workspace={workspace} open={path} changed={action?.changes} onOpen={onPick} />
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        <FileBar path={path} entry={entry} />
        <Viewer content={content ?? { kind: "code", path, text: planText(workspace.plan) }} />
      </div>
    </div>
  );
});
