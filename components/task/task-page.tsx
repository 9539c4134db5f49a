"use client";

import { SearchX } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { taskApi } from "@/components/client/api";
import { socket } from "@/components/client/socket";
import { Title } from "@/components/shell/attention";
import { MenuButton } from "@/components/shell/shell";
import { t } from "@/components/text";
import { buttonClass } from "@/components/ui/button";
import { lazy } from "@/components/ui/lazy";
import { Loading, Placeholder } from "@/components/ui/notice";
import type { ForkPoint } from "./context";
import { type Feed, useFeed } from "./feed";
import { TaskView, usePreloadedPanes } from "./task-view";
import { useControls } from "./use-controls";
import { usePicked } from "./use-picked";

const ForkDialog = lazy(() => import("./fork-dialog"));

function OwnTask({ id, feed }: { id: string; feed: Feed }): ReactNode {
  const [picked, setPicked] = usePicked(feed.thread);
  // Whoever asks for more work wants to see it happen.
  const controls = useControls(id, feed, () => setPicked({}));
  const [forkPoint, fork] = useState<ForkPoint>();
  const owner = useMemo(() => ({ id, fork }), [id]);
  return (
    <>
      <TaskView api={taskApi(id)} owner={owner} feed={feed} picked={picked} onPick={setPicked} controls={controls} />
      {forkPoint && <ForkDialog task={id} point={forkPoint} model={controls.model} onClose={() => fork(undefined)} />}
    </>
  );
}

export function TaskPage({ id }: { id: string }): ReactNode {
  const feed = useFeed(id);
  const router = useRouter();
  usePreloadedPanes();

  useEffect(() => {
    const leave = (removed: string): void => void (removed === id && router.replace("/"));
    socket.on("removed", leave);
    return () => void socket.off("removed", leave);
  }, [id, router]);

  if (feed.ready && !feed.error) return <OwnTask id={id} feed={feed} />;
  return (
    <>
      <Title />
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
