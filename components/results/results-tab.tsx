import { ArrowLeft, History, Package } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { FileBar } from "@/components/files/file-bar";
import { fileType } from "@/components/files/file-label";
import { t } from "@/components/text";
import { IconButton } from "@/components/ui/button";
import { Banner, Placeholder } from "@/components/ui/notice";
import { Badge } from "@/components/ui/pill";
import { useFile } from "@/components/viewers/use-file";
import { Viewer } from "@/components/viewers/viewer";
import type { Workspace, WorkspaceFile } from "@/protocol/thread";
import { isResult } from "@/protocol/tree";
import { ResultCards } from "./result-cards";

const CARDS_AT_ONCE = 24;
/** Longer Markdown would take seconds to lay out, so it is shown as text. */
const MARKDOWN_CHARACTERS = 200_000;

function OpenResult({ file, earlier, onBack }: { file: WorkspaceFile; earlier: boolean; onBack(): void }): ReactNode {
  const content = useFile(file.path, file.entry) ?? { kind: "loading" };
  const readable =
    content.kind === "code" &&
    !content.limited &&
    fileType(file.path).kind === "markdown" &&
    content.text.length <= MARKDOWN_CHARACTERS;
  return (
    <>
      <FileBar
        {...file}
        lead={<IconButton icon={ArrowLeft} label={t.results.all} onClick={onBack} className="-ml-2" />}
      >
        {earlier && <Badge>{t.results.earlier}</Badge>}
      </FileBar>
      <Viewer content={readable ? { kind: "markdown", path: file.path, text: content.text } : content} />
    </>
  );
}

interface Props {
  workspace: Workspace;
  /** The place in the timeline, if that is not now. */
  past?: number;
  open?: WorkspaceFile;
  onOpen(file: WorkspaceFile | null): void;
}

export function ResultsTab(props: Props): ReactNode {
  return (
    <>
      {props.past !== undefined && <Banner icon={History} title={t.computer.asOf(props.past)} />}
      <Results {...props} />
    </>
  );
}

function Results({ workspace, open, onOpen }: Props): ReactNode {
  const [limit, setLimit] = useState(CARDS_AT_ONCE);
  const files = useMemo(
    () => [...workspace.tree].flatMap(([path, { entry }]) => (isResult(path, entry) ? [{ path, entry }] : [])),
    [workspace],
  );

  if (open) {
    const earlier = JSON.stringify(workspace.tree.get(open.path)?.entry) !== JSON.stringify(open.entry);
    return <OpenResult file={open} earlier={earlier} onBack={() => onOpen(null)} />;
  }
  if (files.length === 0) return <Placeholder icon={Package} title={t.results.empty} body={t.results.emptyBody} />;
  return (
    <div className="overflow-y-auto p-3.5">
      <ResultCards files={files} limit={limit} onOpen={onOpen} onMore={() => setLimit(limit + CARDS_AT_ONCE)} />
    </div>
  );
}
