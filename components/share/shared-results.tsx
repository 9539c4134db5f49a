import { type ReactNode, useMemo, useState } from "react";
import { asFile } from "@/components/results/result-cards";
import { ResultsTab } from "@/components/results/results-tab";
import { Title } from "@/components/shell/attention";
import { resultsOnly, TaskContext, type TaskHandle } from "@/components/task/context";
import { t } from "@/components/text";
import { Logo } from "@/components/ui/logo";
import { Badge } from "@/components/ui/pill";
import type { Shared } from "@/protocol/api";
import type { Workspace, WorkspaceFile } from "@/protocol/thread";

export default function SharedResults({ api, shared: { title, results } }: { api: string; shared: Shared }): ReactNode {
  const [only, ...others] = results;
  const [open, setOpen] = useState<WorkspaceFile | null>(only && others.length === 0 ? asFile(only) : null);
  const workspace = useMemo((): Workspace => {
    const nodes = results.map(asFile).map(({ path, entry }) => [path, { entry, author: "", seq: 0 }] as const);
    return { tree: new Map(nodes), plan: [] };
  }, [results]);
  const handle = useMemo(
    (): TaskHandle => ({ ...resultsOnly(api), find: (path) => workspace.tree.get(path)?.entry, showFile: setOpen }),
    [api, workspace],
  );

  return (
    <TaskContext value={handle}>
      <Title page={title} />
      <div className="mx-auto flex h-full max-w-240 flex-col px-3 pb-3">
        <header className="flex h-15 shrink-0 items-center gap-3 px-1.5">
          <h1 className="truncate font-serif text-xl">{title}</h1>
          <Badge>{t.share.badge}</Badge>
          <span className="ml-auto max-sm:hidden">
            <Logo />
          </span>
        </header>
        <div className="flex min-h-0 flex-1 flex-col overflow-hidden rounded-2xl border bg-card">
          <ResultsTab workspace={workspace} open={open ?? undefined} onOpen={setOpen} />
        </div>
      </div>
    </TaskContext>
  );
}
