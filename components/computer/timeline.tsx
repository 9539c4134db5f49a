import { Link2, Pause, Play, SkipBack, SkipForward } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useKeys } from "@/components/client/hooks";
import { isWorking } from "@/components/task/focus";
import { linkTo } from "@/components/task/use-picked";
import { t } from "@/components/text";
import { Button, IconButton } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dot } from "@/components/ui/pill";
import type { Action } from "@/protocol/action";
import type { Thread } from "@/protocol/thread";
import { Scrubber } from "./scrubber";

const SPEEDS = [1, 2, 4, 0.5];
/** An action stays as long as it took, but long enough to be seen, and never through a wait. */
const [SHORTEST_MS, LONGEST_MS] = [900, 2500];
/** Where arrows and space mean something else. */
const OWN_ARROWS =
  "textarea, input:not([type=range]), [role=tablist], [role=tree], [role=menu], [role=separator], .monaco-editor";
const OWN_SPACE = `${OWN_ARROWS}, button, a, summary, [role=tabpanel]`;

interface Props {
  thread: Thread;
  action?: Action;
  /** An action is picked. */
  seeking: boolean;
  /** The editor or the terminal is in use, so stray keys were meant for that. */
  editing: boolean;
  following: boolean;
  onSeek(action: Action): void;
  onFollow(): void;
}

export function Timeline({ thread, action, seeking, editing, following, onSeek, onFollow }: Props): ReactNode {
  const { timeline } = thread;
  const position = seeking && action ? timeline.lastIndexOf(action) + 1 : timeline.length;
  const working = isWorking(thread);
  const [speed, setSpeed] = useState(1);
  /** The action that the replay has reached. Picking any other ends it. */
  const [reached, setReached] = useState<Action>();
  const playing = seeking && reached === action;
  if (reached && !playing) setReached(undefined);

  function seek(to: number, play = false): boolean {
    const target = timeline[to - 1];
    if (target) onSeek(target);
    if (target) setReached(play ? target : undefined);
    return true;
  }
  const toggle = (): boolean => (playing ? seek(position) : seek(position < timeline.length ? position : 1, true));

  const advance = useEffectEvent(() => (position < timeline.length ? seek(position + 1, true) : onFollow()));
  useEffect(() => {
    if (!playing || !action) return;
    const took = (timeline[position]?.at ?? 0) - action.at;
    const timer = setTimeout(() => advance(), Math.min(LONGEST_MS, Math.max(SHORTEST_MS, took)) / speed);
    return () => clearTimeout(timer);
  }, [playing, action, timeline, position, speed]);

  useKeys(({ key, ctrlKey, metaKey, altKey, shiftKey }, target) => {
    const dialog = target.closest("[role=dialog]");
    if (ctrlKey || metaKey || altKey || shiftKey || (dialog && !dialog.querySelector("[data-segment]"))) return false;
    if (editing && !target.matches("[type=range]")) return false;
    if (key === " ") return !target.closest(OWN_SPACE) && toggle();
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    return by !== undefined && !target.closest(OWN_ARROWS) && seek(position + by);
  });

  // A disabled button would drop the focus.
  const stepper = (by: number) => ({
    "aria-disabled": !timeline[position - 1 + by],
    className: "w-7! aria-disabled:cursor-default! aria-disabled:opacity-40",
    onClick: () => seek(position + by),
  });

  return (
    <div className="flex min-h-12 shrink-0 flex-wrap items-center border-t px-2 py-1 text-small">
      <IconButton icon={SkipBack} label={t.computer.previous} {...stepper(-1)} />
      <IconButton
        icon={playing ? Pause : Play}
        label={playing ? t.computer.pause : t.computer.play}
        onClick={toggle}
        className="w-7!"
      />
      <IconButton icon={SkipForward} label={t.computer.next} {...stepper(1)} />
      <div className="flex flex-1 px-1 @max-lg:order-first @max-lg:basis-full">
        <Scrubber thread={thread} position={position} onSeek={seek} />
      </div>
      {/* Widths here stay the same whatever is picked, or the track would move under a pointer that is dragging it. */}
      <span
        style={{ minWidth: `${2 * String(timeline.length).length + 3}ch` }}
        className="mx-1 text-center text-muted tabular-nums @max-lg:mr-auto"
      >
        {t.computer.position(position, timeline.length)}
      </span>
      <Button
        look="quiet"
        aria-label={t.computer.speed(speed)}
        title={t.computer.speed(speed)}
        className="w-10 px-0!"
        onClick={() => setSpeed(SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1)}
      >
        {speed}×
      </Button>
      <CopyButton
        icon={Link2}
        label={t.computer.link}
        text={() => linkTo(thread, timeline[position - 1])}
        className="[&_svg]:size-3.5"
      />
      <div className="ml-1 flex w-25 justify-end">
        {following && working ? (
          <span className="mr-2 flex items-center gap-1.5 font-medium">
            <Dot pulsing />
            {t.computer.live}
          </span>
        ) : (
          <Button disabled={following} className="w-full px-0!" onClick={onFollow}>
            {working ? t.computer.toLive : t.computer.toEnd}
          </Button>
        )}
      </div>
    </div>
  );
}
