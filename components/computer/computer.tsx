import clsx from "clsx";
import { Folder, History, Monitor, Package, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { type Dispatch, type ReactNode, type SetStateAction, useCallback, useMemo, useState } from "react";
import { FilesTab } from "@/components/files/files-tab";
import { byImportance } from "@/components/results/result-cards";
import { ResultsTab } from "@/components/results/results-tab";
import type { Feed } from "@/components/task/feed";
import { isWorking, type Picked, type Tab } from "@/components/task/focus";
import { t } from "@/components/text";
import { IconButton } from "@/components/ui/button";
import { Placeholder } from "@/components/ui/notice";
import type { Action, Call } from "@/protocol/action";
import { type Thread, type Workspace, workspaceAt } from "@/protocol/thread";
import { Activity } from "./activity";
import { Timeline } from "./timeline";

const TABS = [
  ["activity", Monitor],
  ["files", Folder],
  ["results", Package],
] as const;

/** As the action left it; without one, as it is now. A new object only when something in it has changed. */
function useWorkspace(thread: Thread, action?: Action): Workspace {
  const past = action?.result?.seq;
  const seq = past ?? thread.history.at(-1)?.seq ?? 0;
  return useMemo(
    () => (past === undefined ? { tree: thread.tree, plan: thread.plan } : workspaceAt(thread, seq)),
    [thread, past, seq],
  );
}

interface Props {
  feed: Feed;
  coming?: Call;
  picked: Picked;
  onPick: Dispatch<SetStateAction<Picked>>;
  onClose?(): void;
}

/** All that it shows follows from the picked action, or from the latest one. */
export default function Computer({ feed: { thread, live }, coming, picked, onPick, onClose }: Props): ReactNode {
  const action = picked.action ?? thread.timeline.at(-1);
  const typing = picked.action ? undefined : coming;
  const call = typing ?? action?.call;
  const workspace = useWorkspace(thread, picked.action);

  // A finished task shows its main result, which is what the user came for.
  const [payoff] = picked.action || thread.status !== "done" ? [] : byImportance(thread.delivered);
  const tab = picked.tab ?? (payoff ? "results" : "activity");
  const [visited] = useState(new Set<Tab>());
  visited.add(tab);

  const pick = useCallback((next: Picked) => onPick((before) => ({ ...before, ...next })), [onPick]);
  const pickPath = useCallback((path: string) => pick({ path, tab: "files" }), [pick]);
  const inPast = picked.action && picked.action !== thread.timeline.at(-1);

  const panels: Record<Tab, ReactNode> = {
    activity: call ? (
      <Activity
        call={call}
        action={typing ? undefined : action}
        output={action && live.output[action.number]}
        busy={thread.status === "running" && (Boolean(typing) || !action?.result)}
        workspace={workspace}
      />
    ) : (
      <Placeholder icon={Monitor} title={t.computer.idle} body={t.computer.idleBody} />
    ),
    files: <FilesTab workspace={workspace} action={action} picked={picked.path} onPick={pickPath} />,
    results: (
      <ResultsTab
        workspace={workspace}
        open={picked.result === null ? undefined : (picked.result ?? payoff)}
        onOpen={(result) => pick({ result, tab: "results" })}
      />
    ),
  };

  return (
    <Tabs.Root asChild value={tab} onValueChange={(value) => pick({ tab: value as Tab })}>
      <section aria-label={t.computer.label} className="flex h-full flex-col">
        <div className="flex h-12.5 shrink-0 items-center justify-between border-b px-3">
          <Tabs.List className="flex gap-0.5">
            {TABS.map(([name, Icon]) => (
              <Tabs.Trigger
                key={name}
                value={name}
                className="flex h-7.5 items-center gap-1.5 rounded-lg px-2.5 text-small text-muted transition-colors hover:text-ink aria-selected:bg-sidebar aria-selected:text-ink"
              >
                <Icon className="size-3.5" />
                {t.computer.tabs[name]}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {onClose && <IconButton icon={X} label={t.app.close} onClick={onClose} />}
        </div>
        {inPast && tab !== "activity" && action && (
          <p className="flex h-8.5 shrink-0 items-center gap-2 bg-tint px-3.5 text-small">
            <History className="size-3.5 text-accent" />
            {t.computer.asOf(thread.timeline.indexOf(action) + 1)}
          </p>
        )}
        <div className="relative min-h-0 flex-1">
          {TABS.map(([name]) => (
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
        {call && (
          <Timeline
            thread={thread}
            action={typing ? undefined : action}
            following={!picked.action && (tab === "activity" || !isWorking(thread))}
            onSeek={(target) => pick({ action: target, result: undefined })}
            onFollow={() => onPick({})}
          />
        )}
      </section>
    </Tabs.Root>
  );
}
