import { Ellipsis, Hand, Monitor, Pause, Play, Share2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNow } from "@/components/client/hooks";
import { useConnected } from "@/components/client/socket";
import { TaskMenu } from "@/components/shell/lazy";
import { MenuButton } from "@/components/shell/shell";
import { t } from "@/components/text";
import { Button, IconButton } from "@/components/ui/button";
import { lazy } from "@/components/ui/lazy";
import { Badge } from "@/components/ui/pill";
import { type Point, pointOf } from "@/components/ui/point";
import type { Thread } from "@/protocol/thread";
import { isWorking } from "./focus";
import type { Controls } from "./use-controls";

const ShareDialog = lazy(() => import("@/components/share/share-dialog"));

function clock(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  const two = (amount: number): string => String(Math.floor(amount) % 60).padStart(2, "0");
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}:${two(seconds)}`
    : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

function WorkingTime({ thread }: { thread: Thread }): ReactNode {
  const running = useConnected() && thread.status === "running";
  const now = useNow(running);
  return (
    <span role="timer" title={t.task.workingTime} className="text-small text-muted tabular-nums @max-md:hidden">
      {clock(thread.workedMs + (running ? Math.max(0, now - thread.at) : 0))}
    </span>
  );
}

function OwnerButtons({
  thread,
  controls: { control, asked, summary },
}: {
  thread: Thread;
  controls: Controls;
}): ReactNode {
  const [menuAt, setMenuAt] = useState<Point>();
  const [sharing, setSharing] = useState(false);
  return (
    <>
      {isWorking(thread) && (
        <Button icon={Pause} title={t.task.pause} busy={asked === "pause"} onClick={() => control({ action: "pause" })}>
          <span className="@max-lg:sr-only">{asked === "pause" ? t.task.pausing : t.task.pause}</span>
        </Button>
      )}
      {thread.status === "stopped" && (
        <Button
          icon={Play}
          title={t.task.resume}
          busy={asked === "resume"}
          onClick={() => control({ action: "resume" })}
        >
          <span className="@max-md:sr-only">{t.task.resume}</span>
        </Button>
      )}
      <Button icon={Share2} title={t.share.title} onClick={() => setSharing(true)}>
        <span className="@max-md:sr-only">{t.share.title}</span>
      </Button>
      <IconButton
        icon={Ellipsis}
        label={t.app.more(thread.title)}
        aria-haspopup="menu"
        onClick={(event) => setMenuAt(pointOf(event))}
        className="-mx-1.5"
      />
      {summary && menuAt && <TaskMenu task={summary} at={menuAt} />}
      {sharing && <ShareDialog onClose={() => setSharing(false)} />}
    </>
  );
}

interface Props {
  thread: Thread;
  controls?: Controls;
  /** There when the computer is not beside the thread. */
  onComputer?(): void;
}

export function Header({ thread, controls, onComputer }: Props): ReactNode {
  return (
    <header className="@container shrink-0">
      <div className="flex h-13.5 items-center gap-2 px-4 sm:px-5.5">
        {controls ? <MenuButton className="-ml-1.5" /> : <Hand className="size-5 text-accent" />}
        <h1 title={thread.title} className="flex-1 truncate text-[15px] font-semibold">
          {thread.title}
        </h1>
        {thread.example && <Badge title={t.home.recorded}>{t.task.example}</Badge>}
        <WorkingTime thread={thread} />
        {controls ? <OwnerButtons thread={thread} controls={controls} /> : <Badge>{t.share.badge}</Badge>}
        {onComputer && <IconButton icon={Monitor} label={t.computer.open} onClick={onComputer} className="-mr-1.5" />}
      </div>
    </header>
  );
}
