import { SkipBack, SkipForward } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { isWorking } from "@/components/task/focus";
import { t } from "@/components/text";
import { Button, IconButton } from "@/components/ui/button";
import { Dot } from "@/components/ui/pill";
import type { Action } from "@/protocol/action";
import type { Thread } from "@/protocol/thread";

interface Props {
  thread: Thread;
  /** Missing while the model is typing the next one. */
  action?: Action;
  following: boolean;
  onSeek(action: Action): void;
  onFollow(): void;
}

export function Timeline({ thread, action, following, onSeek, onFollow }: Props): ReactNode {
  const { timeline, steps } = thread;
  const index = action ? timeline.lastIndexOf(action) : timeline.length;
  const working = isWorking(thread);

  function move(by: number): void {
    const target = timeline[index + by];
    if (target) onSeek(target);
  }
  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === "ArrowLeft" || key === "ArrowRight") move(key === "ArrowLeft" ? -1 : 1);
  }
  // A disabled button would drop the focus, and the arrow keys with it.
  const stepper = (by: number) => ({
    "aria-disabled": !timeline[index + by],
    className: "aria-disabled:cursor-default! aria-disabled:opacity-40",
    onClick: () => move(by),
    onKeyDown,
  });

  return (
    <div className="flex h-12 shrink-0 items-center border-t px-2 text-small">
      <IconButton icon={SkipBack} label={t.computer.previous} {...stepper(-1)} />
      <IconButton icon={SkipForward} label={t.computer.next} {...stepper(1)} />
      <span className="ml-2 shrink-0 tabular-nums">
        {t.computer.position(index + 1, Math.max(index + 1, timeline.length))}
      </span>
      <span className="mx-3 flex-1 truncate text-muted">
        {action?.step !== undefined && steps.get(action.step)?.step.title}
      </span>
      {!following && <Button onClick={onFollow}>{working ? t.computer.toLive : t.computer.toEnd}</Button>}
      {following && working && (
        <span className="mr-2 flex items-center gap-1.5 font-medium">
          <Dot pulsing />
          {t.computer.live}
        </span>
      )}
    </div>
  );
}
