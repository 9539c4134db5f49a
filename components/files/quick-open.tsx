import { type ReactNode, useMemo, useState } from "react";
import { groupBy } from "@/components/client/group-by";
import { t } from "@/components/text";
import { Palette } from "@/components/ui/palette";
import type { Workspace } from "@/protocol/thread";
import { baseName, isGitInternal, parentOf } from "@/protocol/tree";
import { FileIcon } from "./file-label";

const SHOWN = 40;

/** Lower is better: the name starts with the letters, holds them, the path holds them, or has them in order. */
function rank(path: string, letters: string): number | undefined {
  const name = baseName(path);
  if (name.startsWith(letters)) return 0;
  if (path.includes(letters)) return name.includes(letters) ? 1 : 2;
  let at = -1;
  for (const letter of letters) {
    at = path.indexOf(letter, at + 1);
    if (at < 0) return undefined;
  }
  return 3;
}

interface Props {
  workspace: Workspace;
  onOpen(path: string): void;
  onClose(): void;
}

export function QuickOpen({ workspace, onOpen, onClose }: Props): ReactNode {
  const [query, setQuery] = useState("");
  const files = useMemo(
    () =>
      [...workspace.tree]
        .filter(([path, { entry }]) => entry.kind !== "folder" && !isGitInternal(path))
        .sort(([, a], [, b]) => b.seq - a.seq)
        .map(([path]) => ({ path, compared: path.toLowerCase().replaceAll(" ", "") })),
    [workspace],
  );
  const letters = query.toLowerCase().replaceAll(" ", "");
  const ranked = groupBy(files, ({ compared }) => rank(compared, letters));
  const best = [0, 1, 2, 3].flatMap((level) => ranked.get(level)?.slice(0, SHOWN) ?? []).slice(0, SHOWN);

  const items = best.map(({ path }) => ({
    key: path,
    choose: () => onOpen(path),
    content: (
      <>
        <FileIcon path={path} className="text-muted" />
        <span className="truncate">{baseName(path)}</span>{" "}
        <span className="flex-1 truncate text-small text-muted">{parentOf(path)}</span>
      </>
    ),
  }));
  return (
    <Palette
      title={t.files.quickOpen}
      placeholder={t.files.quickOpen}
      query={query}
      onQuery={setQuery}
      items={items}
      empty={t.app.noMatches}
      onClose={onClose}
    />
  );
}
