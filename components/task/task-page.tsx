"use client";

import { SearchX } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import { type ReactNode, useMemo, useState } from "react";
import { useMediaQuery } from "@/components/client/hooks";
import { MenuButton } from "@/components/shell/shell";
import { t } from "@/components/text";
import { buttonClass } from "@/components/ui/button";
import { Sheet } from "@/components/ui/lazy-sheet";
import { Loading, Placeholder } from "@/components/ui/notice";
import { isResult } from "@/protocol/tree";
import { TaskContext, type TaskHandle } from "./context";
import { Conversation } from "./conversation";
import { type Feed, useFeed } from "./feed";
import { comingCalls, type Picked } from "./focus";
import { useControls } from "./use-controls";

// A phone needs neither until the computer is opened.
const Panes = dynamic(() => import("./panes"), { ssr: false, loading: Loading });
const Computer = dynamic(() => import("@/components/computer/computer"), { ssr: false });

function OpenTask({ id, feed }: { id: string; feed: Feed }): ReactNode {
  const { thread, live } = feed;
  const wide = useMediaQuery("(min-width: 1024px)");
  const [picked, setPicked] = useState<Picked>({});
  const [sheet, setSheet] = useState(false);
  const controls = useControls(id, feed);
  const coming = comingCalls(thread, live);

  const handle = useMemo((): TaskHandle => {
    const show = (next: Picked): void => {
      setPicked(next);
      setSheet(!wide);
    };
    return {
      id,
      find: (path) => thread.tree.get(path)?.entry,
      showAction: (action) => show({ action, tab: "activity" }),
      showResults: () => show({ tab: "results", result: null }),
      showFile: (file) =>
        show(isResult(file.path, file.entry) ? { tab: "results", result: file } : { tab: "files", path: file.path }),
    };
  }, [id, thread, wide]);

  const close = (): void => setSheet(false);
  const conversation = (
    <Conversation
      feed={feed}
      coming={coming}
      picked={picked.action}
      onComputer={wide ? undefined : () => setSheet(true)}
      controls={{
        ...controls,
        deliver(message, uploads) {
          // Whoever asks for more work wants to see it happen.
          setPicked({});
          return controls.deliver(message, uploads);
        },
      }}
    />
  );
  const computer = (
    <Computer
      feed={feed}
      coming={coming.at(-1)}
      picked={picked}
      onPick={setPicked}
      onClose={wide ? undefined : close}
    />
  );

  return (
    <TaskContext value={handle}>
      <title>{t.app.title(thread.title)}</title>
      {wide ? <Panes left={conversation} right={computer} /> : conversation}
      {sheet && !wide && (
        <Sheet title={t.computer.label} onClose={close} className="inset-0 bg-card">
          {computer}
        </Sheet>
      )}
    </TaskContext>
  );
}

export function TaskPage({ id }: { id: string }): ReactNode {
  const feed = useFeed(id);
  if (feed.ready && !feed.error) return <OpenTask id={id} feed={feed} />;
  return (
    <>
      <title>{t.app.name}</title>
      <MenuButton className="absolute m-2.5" />
      {feed.error ? (
        <Placeholder icon={SearchX} title={t.task.cannotOpen} body={feed.error}>
          <Link href="/" className={buttonClass()}>
            {t.app.home}
          </Link>
        </Placeholder>
      ) : (
        <Loading />
      )}
    </>
  );
}
