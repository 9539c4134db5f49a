import clsx from "clsx";
import { Folder, GitFork, Monitor, Package, SquareTerminal, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { type Dispatch, memo, type ReactNode, type SetStateAction, useCallback, useEffect, useState } from "react";
import { byImportance } from "@/components/results/result-cards";
import { ResultsTab } from "@/components/results/results-tab";
import { useTask } from "@/components/task/context";
import { isWorking, latestAction, type Picked, type Tab } from "@/components/task/focus";
import { t } from "@/components/text";
import { Button, IconButton } from "@/components/ui/button";
import { lazy } from "@/components/ui/lazy";
import { Loading, Placeholder } from "@/components/ui/notice";
import { preloadViewers } from "@/components/viewers/viewer";
import type { Call } from "@/protocol/action";
import type { Live } from "@/protocol/live";
import type { Thread, Workspace } from "@/protocol/thread";
import { Activity } from "./activity";
import { Timeline } from "./timeline";

const TABS = [
  ["activity", Monitor],
  ["files", Folder],
  ["terminal", SquareTerminal],
  ["results", Package],
] as const;

const FilesTab = lazy(() => import("@/components/files/files-tab"), Loading);
const ShellTab = lazy(() => import("./shell-tab"), Loading);

interface Props {
  thread: Thread;
  /** The thread changes in place, so this is what tells the computer to render again. */
  seq: number;
  output: Live["output"];
  /** As the picked action left it. */
  workspace: Workspace;
  coming?: Call;
  picked: Picked;
  onPick: Dispatch<SetStateAction<Picked>>;
  onClose?(): void;
}

/** All that it shows follows from the picked action, or from the latest one. */
export default memo(function Computer({
  thread,
  output,
  workspace,
  coming,
  picked,
  onPick,
  onClose,
}: Props): ReactNode {
  const { owner } = useTask();
  const tabs = TABS.filter(([name]) => owner || name !== "terminal");
  const action = picked.action ?? latestAction(thread);
  const typing = picked.action ? undefined : coming;
  const call = typing ?? action?.call;

  const moving = Boolean(picked.action) || isWorking(thread);
  useEffect(() => void (moving && preloadViewers()), [moving]);

  // A finished task shows its main result, which is what the user came for.
  const [payoff] = picked.action || thread.status !== "done" ? [] : byImportance(thread.delivered);
  const tab = picked.tab ?? (payoff ? "results" : "activity");
  const [visited] = useState(new Set<Tab>());
  visited.add(tab);

  const pick = useCallback((next: Picked) => onPick((before) => ({ ...before, ...next })), [onPick]);
  const pickPath = useCallback((path: string) => pick({ path, tab: "files" }), [pick]);
  const toNow = useCallback((path: string) => onPick({ path, tab: "files" }), [onPick]);
  const position = picked.action ? thread.timeline.lastIndexOf(picked.action) + 1 : thread.timeline.length;
  const past = picked.action?.end === undefined ? undefined : position;

  const panels: Record<Tab, ReactNode> = {
    activity: call ? (
      <Activity
        call={call}
        action={typing ? undefined : action}
        output={action && output[action.number]}
        busy={thread.status === "running" && (Boolean(typing) || action?.end === undefined)}
        workspace={workspace}
      />
    ) : (
      <Placeholder icon={Monitor} title={t.computer.idle} body={t.computer.idleBody} />
    ),
    files: (
      <FilesTab
        thread={thread}
        workspace={workspace}
        action={action}
        past={past}
        shown={tab === "files"}
        picked={picked.path}
        onPick={pickPath}
        onRestored={toNow}
      />
    ),
    terminal: owner && <ShellTab task={owner.id} shown={tab === "terminal"} />,
    results: (
      <ResultsTab
        workspace={workspace}
        past={past}
        open={picked.result === null ? undefined : (picked.result ?? payoff)}
        onOpen={(result) => pick({ result, tab: "results" })}
      />
    ),
  };

  return (
    <Tabs.Root asChild value={tab} onValueChange={(value) => pick({ tab: value as Tab })}>
      <section aria-label={t.computer.label} className="@container flex h-full flex-col">
        <div className="flex h-12.5 shrink-0 items-center gap-1 border-b px-3 @max-md:px-2">
          <Tabs.List className="mr-auto flex gap-0.5">
            {tabs.map(([name, Icon]) => (
              <Tabs.Trigger
                key={name}
                value={name}
                className="flex h-7.5 items-center gap-1.5 rounded-lg px-2.5 text-small whitespace-nowrap text-muted @max-md:px-2 transition-colors hover:text-ink aria-selected:bg-sidebar aria-selected:text-ink"
              >
                <Icon className="size-3.5 @max-md:hidden" />
                {t.computer.tabs[name]}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {owner && action && (
            <Button
              icon={GitFork}
              title={t.fork.here}
              className="@max-xl:px-2"
              onClick={() => owner.fork({ at: picked.action?.end ?? thread.seq, position })}
            >
              <span className="@max-xl:sr-only">{t.fork.here}</span>
            </Button>
          )}
          {onClose && <IconButton icon={X} label={t.app.close} onClick={onClose} />}
        </div>
        <div className="relative min-h-0 flex-1">
          {tabs.map(([name]) => (
            // Hidden and not removed, so that an editor keeps its size and its place in the file.
            <Tabs.Content
              key={name}
              value={name}
              forceMount
              inert={name !== tab}
              className={clsx(
                "absolute inset-0 flex flex-col -outline-offset-2",
                name !== tab && "invisible opacity-0",
              )}
            >
              {visited.has(name) && panels[name]}
            </Tabs.Content>
          ))}
        </div>
        {action && (
          <Timeline
            thread={thread}
            action={action}
            seeking={Boolean(picked.action)}
            editing={tab === "terminal" || (tab === "files" && !picked.action)}
            following={!picked.action && (tab === "activity" || !isWorking(thread))}
            onSeek={(target) =>
              pick({
                action: target,
                result: undefined,
                tab: picked.tab === "files" || picked.tab === "terminal" ? picked.tab : "activity",
              })
            }
            onFollow={() => onPick(picked.action && tab === "files" ? { tab, path: picked.path } : {})}
          />
        )}
      </section>
    </Tabs.Root>
  );
});
