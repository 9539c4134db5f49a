"use client";

import { Menu, Unplug } from "lucide-react";
import { createContext, type ReactNode, use, useCallback, useEffect, useState } from "react";
import { signInPath } from "@/components/client/api";
import { isShortcut, useKeys } from "@/components/client/hooks";
import { useSession } from "@/components/client/resources";
import { socket, useConnected } from "@/components/client/socket";
import { t } from "@/components/text";
import { Button, IconButton, Spinner } from "@/components/ui/button";
import { Sheet } from "@/components/ui/lazy-sheet";
import { Loading, Placeholder } from "@/components/ui/notice";
import { Attention } from "./attention";
import { SearchDialog } from "./lazy";
import { Sidebar } from "./sidebar";
import { useTaskList } from "./use-task-list";

const OpenDrawer = createContext<(() => void) | undefined>(undefined);

/** Opens the sidebar on a screen that is too narrow to show it. */
export function MenuButton({ className = "" }: { className?: string }): ReactNode {
  const open = use(OpenDrawer);
  return open && <IconButton icon={Menu} label={t.sidebar.open} onClick={open} className={`md:hidden ${className}`} />;
}

function ConnectionBanner(): ReactNode {
  const connected = useConnected();
  const { mutate: checkSession } = useSession();
  const [lost, setLost] = useState(false);

  useEffect(() => {
    if (connected) return setLost(false);
    const timer = setInterval(() => {
      setLost(true);
      // Socket.IO does not try again when it was the server that refused or closed the connection.
      if (!socket.active) void checkSession().then((session) => session?.user && socket.connect());
    }, 2000);
    return () => clearInterval(timer);
  }, [connected, checkSession]);

  if (!lost) return null;
  return (
    <p
      role="status"
      className="fixed inset-x-0 top-3 z-50 mx-auto flex w-fit items-center gap-2 rounded-full bg-ink px-3.5 py-1.5 text-small text-page"
    >
      <Spinner className="size-3.5" />
      {t.app.reconnecting}
    </p>
  );
}

function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const list = useTaskList();
  const [drawer, setDrawer] = useState(false);
  const open = useCallback(() => setDrawer(true), []);
  const close = (): void => setDrawer(false);
  const [searching, setSearching] = useState(false);
  function search(): boolean {
    setDrawer(false);
    setSearching(true);
    return true;
  }
  useKeys((event) => isShortcut(event, "k") && search());

  useEffect(() => {
    socket.connect();
    return () => void socket.disconnect();
  }, []);

  return (
    <div className="flex h-dvh overflow-hidden">
      <div className="w-58 shrink-0 max-md:hidden">
        <Sidebar list={list} onSearch={search} />
      </div>
      {drawer && (
        <Sheet title={t.sidebar.label} onClose={close} className="inset-y-0 left-0 w-72">
          <Sidebar list={list} onSearch={search} onNavigate={close} />
        </Sheet>
      )}
      <main className="relative min-w-0 flex-1">
        <ConnectionBanner />
        <Attention tasks={list.tasks}>
          <OpenDrawer value={open}>{children}</OpenDrawer>
        </Attention>
      </main>
      {searching && <SearchDialog onClose={() => setSearching(false)} />}
    </div>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { data: session, error, mutate } = useSession();

  useEffect(() => {
    if (session && !session.user) location.replace(session.needsSetup ? `/setup${location.hash}` : signInPath());
  }, [session]);

  if (session?.user) return <SignedIn>{children}</SignedIn>;
  return (
    <main className="h-dvh">
      <title>{t.app.name}</title>
      {error ? (
        <Placeholder icon={Unplug} title={error.message}>
          <Button onClick={() => mutate()}>{t.app.retry}</Button>
        </Placeholder>
      ) : (
        <Loading />
      )}
    </main>
  );
}
