import {
  type Dispatch,
  type ReactNode,
  type SetStateAction,
  useCallback,
  useDeferredValue,
  useEffect,
  useMemo,
  useState,
} from "react";
import { useMediaQuery } from "@/components/client/hooks";
import { Title } from "@/components/shell/attention";
import { t } from "@/components/text";
import { lazy } from "@/components/ui/lazy";
import { Sheet } from "@/components/ui/lazy-sheet";
import { Loading } from "@/components/ui/notice";
import type { Action } from "@/protocol/action";
import { type Thread, type Workspace, workspaceAt } from "@/protocol/thread";
import { isResult } from "@/protocol/tree";
import { TaskContext, type TaskHandle } from "./context";
import { Conversation } from "./conversation";
import type { Feed } from "./feed";
import { comingCalls, type Picked } from "./focus";
import type { Controls } from "./use-controls";

// A phone needs neither until the computer is opened.
const Panes = lazy(() => import("./panes"), Loading);
const Computer = lazy(() => import("@/components/computer/computer"));

const WIDE = "(min-width: 1024px)";

/** Fetches the panes' code while the log is on its way. */
export function usePreloadedPanes(): void {
  useEffect(() => void (matchMedia(WIDE).matches && Promise.allSettled([Panes.preload(), Computer.preload()])), []);
}

/** As the action left it; without one, as it is now. A new object only when something in it has changed. */
function useWorkspace(thread: Thread, action?: Action): Workspace {
  const past = action?.end;
  const seq = past ?? thread.history.at(-1)?.seq ?? 0;
  return useMemo(
    () => (past === undefined ? { tree: thread.tree, plan: thread.plan } : workspaceAt(thread, seq)),
    [thread, past, seq],
  );
}

interface Props extends Pick<TaskHandle, "api" | "owner"> {
  feed: Feed;
  picked: Picked;
  onPick: Dispatch<SetStateAction<Picked>>;
  controls?: Controls;
}

/** The thread and the computer: the same for a task that is live, replayed or shared. */
export function TaskView({ api, owner, feed, picked, onPick, controls }: Props): ReactNode {
  const { thread, live } = feed;
  const wide = useMediaQuery(WIDE);
  const [sheet, setSheet] = useState(!wide && picked.tab !== undefined);
  const coming = comingCalls(thread, live);
  const workspace = useWorkspace(thread, picked.action);
  // A seek shows in the computer at once, and the thread follows when there is time.
  const chip = useDeferredValue(picked.action);

  const handle = useMemo((): TaskHandle => {
    const show = (next: Picked): void => {
      onPick(next);
      setSheet(!wide);
    };
    return {
      api,
      owner,
      find: (path) => thread.tree.get(path)?.entry,
      showAction: (action) => show({ action, tab: action.byUser ? "files" : "activity" }),
      showResults: () => show({ tab: "results", result: null }),
      showFile: (file) =>
        show(isResult(file.path, file.entry) ? { tab: "results", result: file } : { tab: "files", path: file.path }),
    };
  }, [api, owner, thread, wide, onPick]);

  const close = useCallback(() => setSheet(false), []);
  const conversation = (
    <Conversation
      feed={feed}
      coming={coming}
      picked={chip}
      plan={workspace.plan}
      controls={controls}
      onComputer={wide ? undefined : () => setSheet(true)}
    />
  );
  const computer = (
    <Computer
      thread={thread}
      seq={thread.seq}
      output={live.output}
      workspace={workspace}
      coming={coming.at(-1)}
      picked={picked}
      onPick={onPick}
      onClose={wide ? undefined : close}
    />
  );

  return (
    <TaskContext value={handle}>
      <Title page={thread.title} status={owner && thread.status} />
      {wide ? <Panes left={conversation} right={computer} /> : conversation}
      {sheet && !wide && (
        <Sheet title={t.computer.label} onClose={close} className="inset-0 bg-card">
          {computer}
        </Sheet>
      )}
    </TaskContext>
  );
}
