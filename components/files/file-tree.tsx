import clsx from "clsx";
import { Folder, FolderOpen, ListChecks } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { baseName } from "@/components/client/api";
import { t } from "@/components/text";
import { Dot } from "@/components/ui/pill";
import type { Workspace } from "@/protocol/thread";
import { type DerivedFile, STANDARD_FOLDERS } from "@/protocol/tree";
import { FileIcon } from "./file-label";

export const PLAN_FILE: DerivedFile = "TODO.md";
const ROWS_AT_ONCE = 200;
const ROW = "flex h-6.5 w-full items-center gap-2 rounded-md pr-2 text-left -outline-offset-2 [&_svg]:size-3.5";
const { compare } = new Intl.Collator(t.locale, { numeric: true });

/** The paths in each folder, the workspace itself being "". */
function listFolders({ tree, plan }: Workspace): Map<string, Set<string>> {
  const folders = new Map([["", new Set<string>()]]);
  function add(path: string): void {
    const parent = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (!folders.has(parent)) addFolder(parent);
    folders.get(parent)?.add(path);
  }
  function addFolder(path: string): void {
    folders.set(path, folders.get(path) ?? new Set());
    add(path);
  }
  for (const [path, { entry }] of tree) {
    if (entry.kind !== "folder") add(path);
    // Every workspace has the standard folders, so they are listed only once they hold something.
    else if (!STANDARD_FOLDERS.includes(path)) addFolder(path);
  }
  if (plan.length > 0) add(PLAN_FILE);
  return folders;
}

interface Props {
  workspace: Workspace;
  open: string;
  changed?: ReadonlyMap<string, unknown>;
  onOpen(path: string): void;
}

export function FileTree({ workspace, open, changed, onOpen }: Props): ReactNode {
  const folders = useMemo(() => listFolders(workspace), [workspace]);
  const [unfolded, setUnfolded] = useState(new Map<string, boolean>());
  const [limits, setLimits] = useState(new Map<string, number>());

  function row(path: string, depth: number): ReactNode {
    const isFolder = folders.has(path);
    const expanded = unfolded.get(path) ?? (STANDARD_FOLDERS.includes(path) || open.startsWith(`${path}/`));
    const tint = path === open ? "text-accent" : "text-muted";
    const FolderIcon = expanded ? FolderOpen : Folder;
    const fileIcon = path === PLAN_FILE ? <ListChecks className={tint} /> : <FileIcon path={path} className={tint} />;
    return (
      <li key={path}>
        <button
          type="button"
          title={path}
          aria-expanded={isFolder ? expanded : undefined}
          aria-current={path === open}
          onClick={() => (isFolder ? setUnfolded(new Map(unfolded).set(path, !expanded)) : onOpen(path))}
          style={{ paddingLeft: 8 + 14 * depth }}
          className={clsx(ROW, path === open ? "bg-ink/6 font-semibold" : "hover:bg-ink/4")}
        >
          {isFolder ? <FolderIcon className={tint} /> : fileIcon}
          <span className="flex-1 truncate">{baseName(path)}</span>
          {!isFolder && changed?.has(path) && (
            <span role="img" aria-label={t.files.changed}>
              <Dot />
            </span>
          )}
        </button>
        {isFolder && expanded && list(path, depth + 1)}
      </li>
    );
  }

  function list(folder: string, depth: number): ReactNode {
    const paths = [...(folders.get(folder) ?? [])];
    paths.sort((a, b) => Number(folders.has(b)) - Number(folders.has(a)) || compare(a, b));
    const limit = limits.get(folder) ?? ROWS_AT_ONCE;
    return (
      <ul>
        {paths.slice(0, limit).map((path) => row(path, depth))}
        {paths.length > limit && (
          <li>
            <button
              type="button"
              onClick={() => setLimits(new Map(limits).set(folder, limit + ROWS_AT_ONCE))}
              style={{ paddingLeft: 8 + 14 * depth }}
              className={clsx(ROW, "text-muted hover:text-ink")}
            >
              {t.files.showMore(paths.length - limit)}
            </button>
          </li>
        )}
      </ul>
    );
  }

  return (
    <nav
      aria-label={t.files.tree}
      className="shrink-0 overflow-y-auto p-1.5 text-small max-sm:max-h-[32%] max-sm:border-b sm:w-[28%] sm:max-w-64 sm:border-r"
    >
      {list("", 0)}
    </nav>
  );
}
