import { Ellipsis, FileSearch2, Folder, History } from "lucide-react";
import { memo, type ReactNode, useMemo, useReducer, useRef, useState } from "react";
import { isShortcut, shortcutName, useAttempt, useKeys } from "@/components/client/hooks";
import { useDesk } from "@/components/editor/desk";
import { applyEdit } from "@/components/editor/edits";
import { FileTabs } from "@/components/editor/tabs";
import { useFileActions } from "@/components/editor/use-file-actions";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { IconButton } from "@/components/ui/button";
import { SearchField } from "@/components/ui/field";
import { Menu } from "@/components/ui/menu";
import { Banner, BannerButton, ErrorLine, Placeholder } from "@/components/ui/notice";
import { type Point, pointOf } from "@/components/ui/point";
import type { Spot } from "@/components/viewers/content";
import { type Action, mainChange } from "@/protocol/action";
import type { Thread, Workspace } from "@/protocol/thread";
import { BAR } from "./file-bar";
import { FilePane } from "./file-pane";
import { FileSearch } from "./file-search";
import { FileTree, PLAN_FILE } from "./file-tree";
import { QuickOpen } from "./quick-open";

/** The file that changed last, leaving out hidden ones if there are others. */
function latestFile({ tree, plan }: Workspace): string | undefined {
  let latest: { path?: string; seq: number } = { path: plan.length > 0 ? PLAN_FILE : undefined, seq: 0 };
  for (const [path, { entry, seq }] of tree) {
    if (seq > latest.seq && entry.kind === "file" && !/(^|\/)\./.test(path)) latest = { path, seq };
  }
  return latest.path ?? [...tree].find(([, { entry }]) => entry.kind !== "folder")?.[0];
}

interface RestoreProps {
  thread: Thread;
  workspace: Workspace;
  action: Action;
  path: string;
  onRestored(path: string): void;
}

function Restore({ thread, workspace, action, path, onRestored }: RestoreProps): ReactNode {
  const { api } = useTask();
  const { busy, error, run } = useAttempt();
  const node = workspace.tree.get(path);
  const entry = node?.entry ?? action.changes.get(path)?.before;
  if (entry?.kind !== "file" && entry?.kind !== "link") return null;
  const same = JSON.stringify(entry) === JSON.stringify(thread.tree.get(path)?.entry);
  // A file that the action deleted comes back as it was just before.
  const restore = (): Promise<unknown> =>
    applyEdit(api, thread, { op: "restore", path, at: node?.seq ?? action.seq - 1 });
  return (
    <>
      <BannerButton disabled={same || busy} onClick={() => run(() => restore().then(() => onRestored(path)))}>
        {same ? t.files.restored : t.files.restore}
      </BannerButton>
      <ErrorLine className="basis-full pb-1.5">{error}</ErrorLine>
    </>
  );
}

interface Props extends Omit<RestoreProps, "action" | "path"> {
  action?: Action;
  /** The action's place in the timeline, if the files are shown as it left them and not as they are now. */
  past?: number;
  shown: boolean;
  picked?: string;
  onPick(path: string): void;
}

export default memo(function FilesTab(props: Props): ReactNode {
  const { thread, workspace, action, past, shown, picked, onPick, onRestored } = props;
  const { api, owner } = useTask();
  const [desk, { tabs, unsaved }] = useDesk(api);
  const [query, setQuery] = useState("");
  const [found, setFound] = useState<{ path: string; spot: Spot }>();
  const [focus, askFocus] = useReducer((times: number) => times + 1, 0);
  const [choosing, setChoosing] = useState(false);
  const [menu, setMenu] = useState<{ path: string; at: Point }>();
  const searchField = useRef<HTMLInputElement>(null);

  const then = past === undefined ? undefined : action;
  function exists(path: string): boolean {
    const entry = workspace.tree.get(path)?.entry ?? then?.changes.get(path)?.before;
    return entry
      ? entry.kind !== "folder"
      : path === PLAN_FILE
        ? workspace.plan.length > 0
        : !then && unsaved.has(path);
  }
  const latest = useMemo(() => (then && mainChange(then)) ?? latestFile(workspace), [workspace, then]);
  // A file that the user has open stays when the agent deletes it, or their next keys would land in another.
  const held = !then && picked && tabs.includes(picked) ? picked : undefined;
  const path = held ?? [picked, ...(then ? [] : unsaved.keys()), latest].find((one) => one && exists(one));

  function open(file: string, spot?: Spot): void {
    desk.open(file);
    setFound(spot && { path: file, spot: { ...spot } });
    onPick(file);
  }
  function edit(file: string): void {
    open(file);
    askFocus();
  }
  function close(file: string): void {
    const others = tabs.filter((other) => other !== file && exists(other));
    const next = others[Math.min(tabs.indexOf(file), others.length - 1)] ?? others.at(-1);
    desk.close(file);
    if (file === path && next) onPick(next);
    askFocus();
  }
  const actions = useFileActions({
    thread,
    workspace,
    at: then?.end,
    open: path ?? "",
    onOpen: (file, typing) => (typing ? edit(file) : open(file)),
  });

  useKeys((event) => {
    if (shown && isShortcut(event, "p")) setChoosing(true);
    else if (shown && isShortcut(event, "f", true)) searchField.current?.select();
    else return false;
    return true;
  });

  const listed = tabs.filter(exists);
  const items = menu && actions.itemsFor(menu.path);
  return (
    <>
      {then && past && (
        <Banner icon={History} title={t.computer.asOf(past)}>
          {owner && path && (
            <Restore
              key={`${past} ${path}`}
              thread={thread}
              workspace={workspace}
              action={then}
              path={path}
              onRestored={onRestored}
            />
          )}
        </Banner>
      )}
      <div className="group/files flex min-h-0 flex-1 @max-md:flex-col">
        <div className="flex min-h-0 shrink-0 flex-col @max-md:h-[36%] @max-md:short:group-has-[.monaco-editor.focused]/files:hidden @max-md:border-b @md:w-[32%] @md:max-w-72 @md:min-w-44 @md:border-r">
          <div className={`${BAR} gap-0! px-1.5! [&_svg]:size-3.5`}>
            <SearchField
              ref={searchField}
              label={t.files.search}
              value={query}
              onChange={setQuery}
              onKeyDown={({ key }) => key === "Escape" && setQuery("")}
              className="mr-0.5 h-7 flex-1 gap-1.5! px-2!"
            />
            <IconButton
              icon={FileSearch2}
              label={t.files.quickOpen}
              title={`${t.files.quickOpen} (${shortcutName("P")})`}
              onClick={() => setChoosing(true)}
              className="w-6.5!"
            />
            <IconButton
              icon={Ellipsis}
              label={t.app.more(t.files.tree)}
              aria-haspopup="menu"
              onClick={(event) => setMenu({ path: "", at: pointOf(event) })}
              className="w-6.5!"
            />
          </div>
          {query ? (
            <FileSearch query={query} at={then?.end ?? thread.history.at(-1)?.seq ?? 0} onOpen={open} />
          ) : (
            <FileTree
              workspace={workspace}
              open={path ?? ""}
              changes={action?.changes}
              withDeleted={Boolean(then)}
              onOpen={open}
              onMenu={(file, at) => setMenu({ path: file, at })}
            />
          )}
          {actions.elements}
        </div>
        {path ? (
          <FilePane
            thread={thread}
            workspace={workspace}
            path={path}
            past={then}
            spot={found?.path === path ? found.spot : undefined}
            tabs={tabs}
            shown={shown}
            focus={focus}
            askFocus={askFocus}
            // The file under the user's cursor must not give way to the next one that the agent writes.
            onFocus={() => {
              desk.open(path);
              onPick(path);
            }}
            tabBar={
              <FileTabs
                paths={listed.includes(path) ? listed : [...listed, path]}
                open={path}
                unsaved={unsaved}
                onOpen={open}
                onClose={close}
              />
            }
          />
        ) : (
          <Placeholder icon={Folder} title={t.files.empty} body={t.files.emptyBody} />
        )}
      </div>
      {choosing && <QuickOpen workspace={workspace} onOpen={edit} onClose={() => setChoosing(false)} />}
      {menu && items && items.length > 0 && <Menu at={menu.at} items={items} onClose={() => setMenu(undefined)} />}
    </>
  );
});
