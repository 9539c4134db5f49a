import { GitCompareArrows, Save, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isShortcut, useKeys, useLast } from "@/components/client/hooks";
import { useEditing } from "@/components/editor/use-editing";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { Button, IconButton } from "@/components/ui/button";
import { lazy } from "@/components/ui/lazy";
import { Banner, BannerButton, ErrorLine, Loading } from "@/components/ui/notice";
import type { Content, Spot } from "@/components/viewers/content";
import { useDiff } from "@/components/viewers/use-file";
import { Viewer } from "@/components/viewers/viewer";
import type { Action } from "@/protocol/action";
import { planText } from "@/protocol/plan";
import type { Thread, Workspace } from "@/protocol/thread";
import { blobOf } from "@/protocol/tree";
import { DownloadLink } from "./download-link";
import { BAR } from "./file-bar";
import { PLAN_FILE } from "./file-tree";

const Editor = lazy(() => import("@/components/editor/editor"), Loading);

interface Props {
  thread: Thread;
  workspace: Workspace;
  path: string;
  /** The action at which the file is shown, if that is not now. */
  past?: Action;
  spot?: Spot;
  tabs: string[];
  tabBar: ReactNode;
  shown: boolean;
  /** Grows each time that the editor is to take the focus. */
  focus: number;
  askFocus(): void;
  onFocus(): void;
}

/** One file: in the editor if it is text in the live workspace, and otherwise to look at. */
export function FilePane({
  thread,
  workspace,
  path,
  past,
  spot,
  tabs,
  tabBar,
  shown,
  focus,
  askFocus,
  onFocus,
}: Props): ReactNode {
  const { owner } = useTask();
  const [comparing, setComparing] = useState<string>();
  const [entry, now] = [workspace.tree.get(path)?.entry, thread.tree.get(path)?.entry];
  const then = entry ?? past?.changes.get(path)?.before;
  const outdated = Boolean(past && blobOf(then) && blobOf(now) && blobOf(then) !== blobOf(now));
  // A comparison lasts only as long as what it compares.
  const situation = `${path} ${past?.seq} ${blobOf(now)}`;
  const againstNow = outdated && comparing === situation;
  // A match is found by its line, which a diff would move.
  const file = useDiff(
    path,
    againstNow
      ? { before: then, after: now }
      : { before: spot ? undefined : past?.changes.get(path)?.before, after: entry },
  );

  const editing = useEditing(thread, path, past ? undefined : file);
  const { text, saved, dirty, conflict, saving } = editing;
  const inEditor = Boolean(owner) && !past && editing.editable;
  const againstMine = inEditor && conflict === "conflict" && comparing === situation;
  const edited = useLast(inEditor ? { path, text, spot } : undefined);

  function save(): boolean {
    if (inEditor && dirty && !conflict) editing.save();
    return true;
  }
  useKeys((event) => shown && Boolean(owner) && isShortcut(event, "s") && save());
  const toggleComparing = (): void => setComparing(comparing === situation ? undefined : situation);
  /** The button goes away, and the focus must not go with it. */
  const andBack = (action: () => void) => (): void => {
    action();
    setComparing(undefined);
    askFocus();
  };
  const missing = !past && !entry && path !== PLAN_FILE;

  function content(): Content | undefined {
    if (againstMine) return { kind: "code", path, text: text ?? "", before: saved ?? "" };
    if (inEditor) return undefined;
    if (missing) return { kind: "notice", title: t.editor.missing };
    if (!file) return { kind: "code", path, text: planText(workspace.plan) };
    return file.kind === "code" ? { ...file, spot } : file;
  }

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className={`${BAR} gap-1! pl-1.5!`}>
        {tabBar}
        {outdated && (
          <IconButton
            icon={GitCompareArrows}
            label={t.files.compareNow}
            aria-pressed={againstNow}
            onClick={toggleComparing}
            className="aria-pressed:bg-tint aria-pressed:text-accent"
          />
        )}
        {inEditor && dirty && !conflict && (
          <Button look="primary" icon={Save} busy={saving} onClick={andBack(save)} className="h-7!">
            {t.editor.save}
          </Button>
        )}
        <DownloadLink path={path} entry={then} />
      </div>
      {inEditor && conflict && (
        <Banner icon={TriangleAlert} title={t.editor[conflict]}>
          {saved !== undefined && (
            <>
              <BannerButton aria-pressed={againstMine} onClick={toggleComparing}>
                {t.editor.compare}
              </BannerButton>
              <BannerButton onClick={andBack(editing.merge)}>{t.editor.merge}</BannerButton>
            </>
          )}
          <BannerButton onClick={andBack(() => editing.save(true))}>{t.editor.keepMine}</BannerButton>
          <BannerButton onClick={andBack(editing.discard)}>{t.editor.takeTheirs}</BannerButton>
        </Banner>
      )}
      {inEditor && missing && !conflict && <Banner icon={TriangleAlert} title={t.editor.missing} />}
      <ErrorLine className="border-b px-3.5 py-2">{editing.error}</ErrorLine>
      <Viewer
        content={content()}
        editor={
          edited && (
            <Editor
              {...edited}
              tabs={tabs}
              locked={!inEditor || againstMine}
              focus={focus}
              onChange={editing.type}
              onFocus={onFocus}
            />
          )
        }
      />
    </div>
  );
}
