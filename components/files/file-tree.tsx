import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Ellipsis, Folder, FolderOpen, ListChecks } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { t } from "@/components/text";
import { Dot } from "@/components/ui/pill";
import { type Point, pointOf } from "@/components/ui/point";
import type { Action } from "@/protocol/action";
import type { Workspace } from "@/protocol/thread";
import { baseName, type DerivedFile, parentOf, STANDARD_FOLDERS } from "@/protocol/tree";
import { FileIcon } from "./file-label";
import { PathIndex } from "./path-index";

export const PLAN_FILE: DerivedFile = "TODO.md";
const [ROW_HEIGHT, PADDING] = [26, 6];
/** A standard folder starts unfolded unless it would bury the others. */
const FEW = 30;

interface Row {
  path: string;
  depth: number;
  /** Undefined for a file. */
  expanded?: boolean;
  empty?: boolean;
}

interface Props {
  workspace: Workspace;
  open: string;
  changes?: Action["changes"];
  /** Lists what `changes` deleted, too. */
  withDeleted: boolean;
  onOpen(path: string): void;
  onMenu(path: string, at: Point): void;
}

function useRows({ workspace, open, changes, withDeleted }: Props, unfolded: ReadonlyMap<string, boolean>): Row[] {
  const [index] = useState(() => new PathIndex(new Intl.Collator(t.locale, { numeric: true }).compare));
  const deleted = withDeleted ? changes : undefined;
  return useMemo(() => {
    const { tree, plan } = workspace;
    for (const paths of [tree.keys(), deleted?.keys() ?? [], [PLAN_FILE]]) for (const path of paths) index.add(path);
    function kindOf(path: string): string | undefined {
      const kind = (tree.get(path)?.entry ?? deleted?.get(path)?.before)?.kind;
      if (path === PLAN_FILE) return plan.length > 0 ? "file" : undefined;
      // Until a sandbox has started, files lie in uploads/ without an entry for it.
      return kind ?? (path === "uploads" && index.list(path).some((child) => tree.has(child)) ? "folder" : undefined);
    }
    const rows: Row[] = [];
    function list(folder: string, depth: number): void {
      const files: string[] = [];
      for (const path of index.list(folder)) {
        const kind = kindOf(path);
        if (kind && kind !== "folder") files.push(path);
        if (kind !== "folder") continue;
        const standard = depth === 0 && STANDARD_FOLDERS.includes(path);
        const size = standard ? index.list(path).filter(kindOf).length : undefined;
        const expanded = unfolded.get(path) ?? (open.startsWith(`${path}/`) || Boolean(size && size <= FEW));
        rows.push({ path, depth, expanded, empty: size === 0 });
        if (expanded) list(path, depth + 1);
      }
      for (const path of files) rows.push({ path, depth });
    }
    list("", 0);
    return rows;
  }, [index, workspace, open, deleted, unfolded]);
}

/** Only the rows in sight exist, so a folder of ten thousand files costs what a small one does. */
export function FileTree(props: Props): ReactNode {
  const { workspace, open, changes, onOpen, onMenu } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [unfolded, setUnfolded] = useState(new Map<string, boolean>());
  const [cursor, setCursor] = useState<string>();
  const rows = useRows(props, unfolded);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    paddingStart: PADDING,
    paddingEnd: PADDING,
    useFlushSync: false,
  });
  const marked = rows.findIndex(({ path }) => path === (cursor ?? open));

  useEffect(() => {
    setCursor(undefined);
    setUnfolded((known) =>
      [...known].some(([path, on]) => !on && open.startsWith(`${path}/`))
        ? new Map([...known].filter(([path]) => !open.startsWith(`${path}/`)))
        : known,
    );
  }, [open]);
  // Only when the mark moves or the room changes: rows that come and go must not pull the list away from the user.
  useEffect(() => {
    const room = scroller.current;
    if (!room || marked < 0) return;
    const top = marked * ROW_HEIGHT;
    room.scrollTop = Math.min(top, Math.max(room.scrollTop, top + ROW_HEIGHT + 2 * PADDING - room.clientHeight));
  }, [rows[marked]?.path, list.scrollRect?.height]);

  function choose({ path, expanded }: Row): void {
    setCursor(path);
    if (expanded === undefined) onOpen(path);
    else setUnfolded(new Map(unfolded).set(path, !expanded));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[marked];
    const { key } = event;
    const next = rows[{ ArrowDown: marked + 1, ArrowUp: marked - 1, Home: 0, End: rows.length - 1 }[key] ?? -1];
    if (next) setCursor(next.path);
    else if (row && (key === "Enter" || key === " " || key === (row.expanded ? "ArrowLeft" : "ArrowRight")))
      choose(row);
    else if (row && key === "ArrowLeft" && row.depth > 0) setCursor(parentOf(row.path));
    else return;
    event.preventDefault();
  }

  function render(row: Row, index: number, top: number): ReactNode {
    const { path, depth, expanded, empty } = row;
    const tint = path === open ? "text-accent" : "text-muted";
    const FolderIcon = expanded ? FolderOpen : Folder;
    const gone = changes?.has(path) && !workspace.tree.has(path);
    const openMenu = (event: MouseEvent): void => {
      event.stopPropagation();
      if (path !== PLAN_FILE && !gone) onMenu(path, pointOf(event));
    };
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree holds the focus and takes the keys
      <div
        key={path}
        id={`${id}-${index}`}
        role="treeitem"
        title={path}
        aria-level={depth + 1}
        aria-expanded={expanded}
        aria-selected={path === open}
        onClick={() => choose(row)}
        onContextMenu={openMenu}
        style={{ top, height: ROW_HEIGHT, paddingLeft: 8 + 14 * depth }}
        className={clsx(
          "group/row absolute inset-x-1.5 flex cursor-pointer items-center gap-2 rounded-md pr-2 -outline-offset-2 outline-accent [&_svg]:size-3.5",
          path === open ? "bg-ink/6 font-semibold" : "hover:bg-ink/4",
          index === marked && "group-focus-visible:outline-2",
        )}
      >
        {expanded !== undefined ? (
          <FolderIcon className={tint} />
        ) : path === PLAN_FILE ? (
          <ListChecks className={tint} />
        ) : (
          <FileIcon path={path} className={tint} />
        )}
        <span className={clsx("flex-1 truncate", (gone || empty) && "text-muted", gone && "line-through")}>
          {baseName(path)}
        </span>
        {expanded === undefined && changes?.has(path) && (
          <span role="img" aria-label={gone ? t.files.gone : t.files.changed}>
            <Dot />
          </span>
        )}
        {path !== PLAN_FILE && !gone && (
          <span
            aria-hidden="true"
            onClick={openMenu}
            className="-mx-1.5 hidden size-6 shrink-0 place-items-center text-muted group-hover/row:grid hover:text-ink pointer-coarse:grid"
          >
            <Ellipsis />
          </span>
        )}
      </div>
    );
  }

  const visible = list.getVirtualItems();
  return (
    <div
      ref={scroller}
      role="tree"
      tabIndex={0}
      aria-label={t.files.tree}
      aria-activedescendant={visible.some(({ index }) => index === marked) ? `${id}-${marked}` : undefined}
      onKeyDown={onKeyDown}
      // The keyboard's menu key lands here too, and means the marked row.
      onContextMenu={(event) => onMenu(event.button === 2 ? "" : (rows[marked]?.path ?? ""), pointOf(event))}
      className="group min-h-0 flex-1 overflow-y-auto text-small outline-none!"
    >
      <div style={{ height: list.getTotalSize() }} className="relative">
        {visible.map(({ index, start }) => rows[index] && render(rows[index], index, start))}
      </div>
    </div>
  );
}
