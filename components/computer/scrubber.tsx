import { type ReactNode, useMemo, useState } from "react";
import { t } from "@/components/text";
import type { Action } from "@/protocol/action";
import type { Thread } from "@/protocol/thread";

/** More gaps than this would leave no track between them. */
const MOST_SEGMENTS = 40;

/** The index of the first action of each run of actions that share a step. */
function segmentStarts(timeline: Action[]): number[] {
  const starts = [0];
  for (let index = 1; index < timeline.length; index++) {
    const wide = index - (starts.at(-1) ?? 0) >= timeline.length / MOST_SEGMENTS;
    if (wide && timeline[index]?.step !== timeline[index - 1]?.step) starts.push(index);
  }
  return starts;
}

interface Props {
  thread: Thread;
  /** From 1. */
  position: number;
  onSeek(position: number): void;
}

/** A range input, unseen, lies over the drawing, so dragging, keys and screen readers work as they do everywhere. */
export function Scrubber({ thread: { timeline, steps, seq }, position, onSeek }: Props): ReactNode {
  const total = Math.max(1, timeline.length);
  const starts = useMemo(() => segmentStarts(timeline), [timeline, seq]);
  const [hovered, setHovered] = useState<number>();
  const percent = (actions: number): string => `${(100 * actions) / total}%`;
  const stepAt = (at: number): string | undefined => steps.get(timeline[at - 1]?.step ?? 0)?.step.title;
  const nameOf = (at: number): string => [t.computer.position(at, total), stepAt(at)].filter(Boolean).join(" · ");

  return (
    <div className="group relative mx-2 h-8 min-w-0 flex-1">
      {starts.map((start, index) => {
        const end = starts[index + 1] ?? total;
        const played = Math.min(1, Math.max(0, (position - start) / (end - start)));
        return (
          <div
            key={start}
            data-segment
            style={{ left: percent(start), width: `calc(${percent(end - start)} - ${end < total ? 3 : 0}px)` }}
            className="absolute top-3.5 h-1 overflow-hidden rounded-full bg-line"
          >
            <div style={{ width: `${100 * played}%` }} className="h-full bg-accent" />
          </div>
        );
      })}
      <span
        style={{ left: percent(position) }}
        className="absolute top-2.5 -ml-1.5 size-3 rounded-full border-2 border-accent bg-card outline-offset-2 outline-accent group-has-focus-visible:outline-2"
      />
      {hovered !== undefined && (
        <span
          style={{ left: percent(hovered), translate: `-${percent(hovered)}` }}
          className="pointer-events-none absolute bottom-8 z-20 max-w-64 truncate rounded-md bg-ink px-2 py-1 text-xs text-page"
        >
          {nameOf(hovered)}
        </span>
      )}
      <input
        type="range"
        aria-label={t.computer.timeline}
        aria-valuetext={nameOf(position)}
        min={0}
        max={total}
        value={position}
        onChange={({ target }) => onSeek(Math.max(1, target.valueAsNumber))}
        onPointerMove={({ currentTarget, clientX, pointerType }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          const at = Math.round(((clientX - left - 8) / (width - 16)) * total);
          if (pointerType === "mouse") setHovered(Math.min(total, Math.max(1, at)));
        }}
        onPointerLeave={() => setHovered(undefined)}
        className="absolute inset-y-0 -left-2 h-full w-[calc(100%+16px)] cursor-pointer opacity-0"
      />
    </div>
  );
}
