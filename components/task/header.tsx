import { Monitor, Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { useNow } from "@/components/client/hooks";
import { useConnected } from "@/components/client/socket";
import { MenuButton } from "@/components/shell/shell";
import { t } from "@/components/text";
import { Button, IconButton } from "@/components/ui/button";
import { Badge } from "@/components/ui/pill";
import type { Thread } from "@/protocol/thread";
import { isWorking } from "./focus";
import type { Controls } from "./use-controls";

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
    <span role="timer" title={t.task.workingTime} className="text-small text-muted tabular-nums">
      {clock(thread.workedMs + (running ? Math.max(0, now - thread.at) : 0))}
    </span>
  );
}

interface Props {
  thread: Thread;
  controls: Controls;
  /** There when the computer is not beside the thread. */
  onComputer?(): void;
}

export function Header({ thread, controls: { control, asked }, onComputer }: Props): ReactNode {
  return (
    <header className="flex h-13.5 shrink-0 items-center gap-2.5 px-4 sm:px-5.5">
      <MenuButton className="-ml-1.5" />
      <h1 title={thread.title} className="flex-1 truncate text-[15px] font-semibold">
        {thread.title}
      </h1>
      {thread.example && <Badge title={t.home.recorded}>{t.task.example}</Badge>}
      <WorkingTime thread={thread} />
      {isWorking(thread) && (
        <Button icon={Pause} busy={asked === "pause"} onClick={() => control({ action: "pause" })}>
          <span className="max-sm:sr-only">{asked === "pause" ? t.task.pausing : t.task.pause}</span>
        </Button>
      )}
      {thread.status === "stopped" && (
        <Button icon={Play} busy={asked === "resume"} onClick={() => control({ action: "resume" })}>
          <span className="max-sm:sr-only">{t.task.resume}</span>
        </Button>
      )}
      {onComputer && <IconButton icon={Monitor} label={t.computer.open} onClick={onComputer} className="-mr-1.5" />}
    </header>
  );
}
