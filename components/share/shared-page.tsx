"use client";

import { Link2Off } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import useSWR from "swr";
import { get } from "@/components/client/api";
import { socket } from "@/components/client/socket";
import { Title } from "@/components/shell/attention";
import type { Feed } from "@/components/task/feed";
import { useFeed } from "@/components/task/feed";
import { TaskView, usePreloadedPanes } from "@/components/task/task-view";
import { usePicked } from "@/components/task/use-picked";
import { t } from "@/components/text";
import { lazy } from "@/components/ui/lazy";
import { Loading, Placeholder } from "@/components/ui/notice";
import type { Shared } from "@/protocol/api";

const SharedResults = lazy(() => import("./shared-results"), Loading);

function Replay({ api, feed }: { api: string; feed: Feed }): ReactNode {
  const [picked, setPicked] = usePicked(feed.thread);
  return <TaskView api={api} feed={feed} picked={picked} onPick={setPicked} />;
}

function SharedReplay({ api, token, onCutOff }: { api: string; token: string; onCutOff(): void }): ReactNode {
  const feed = useFeed(token);
  usePreloadedPanes();
  useEffect(() => {
    // Socket.IO stops trying when it is the server that refuses or closes the connection.
    const check = (): void => void (socket.active || onCutOff());
    socket.auth = { share: token };
    socket.on("disconnect", check).on("connect_error", check).connect();
    return () => {
      socket.off("disconnect", check).off("connect_error", check).disconnect();
      socket.auth = {};
    };
  }, [token, onCutOff]);
  return feed.ready ? <Replay api={api} feed={feed} /> : <Loading />;
}

/** What a shared link opens. It needs no sign-in. */
export function SharedPage({ token }: { token: string }): ReactNode {
  const api = `/api/shared/${encodeURIComponent(token)}`;
  const { data, error, mutate } = useSWR<Shared, Error>(api, get, { revalidateOnFocus: false });
  return (
    <main className="h-dvh overflow-hidden">
      {error ? (
        <>
          <Title />
          <Placeholder icon={Link2Off} title={t.share.cannotOpen} body={error.message} />
        </>
      ) : !data ? (
        <Loading />
      ) : data.scope === "replay" ? (
        <SharedReplay api={api} token={token} onCutOff={mutate} />
      ) : (
        <SharedResults api={api} shared={data} />
      )}
    </main>
  );
}
