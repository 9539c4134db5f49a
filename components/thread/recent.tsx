import { type ReactNode, useState } from "react";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import type { Action } from "@/protocol/action";
import type { Block } from "@/protocol/thread";

const AT_ONCE = 60;
/** Blocks on each side of an action that is sought far from what is shown. */
const AROUND = 20;

/** Where the user is looking. */
export interface Sight {
  picked?: Action;
  atEnd: boolean;
  /** Counts the times that they asked for the end. */
  visit: number;
}

interface Props {
  blocks: Block[];
  sight: Sight;
  render(block: Block): ReactNode;
  /** What is being written. In one list with the blocks, it stays mounted when it becomes one of the same key. */
  tail: ReactNode[];
}

/** Shows a long list's end, or its part around the picked action, so that thousands of actions cost no more than a few. */
export function Recent({ blocks, sight: { picked, atEnd, visit }, render, tail }: Props): ReactNode {
  const end = { from: Math.max(0, blocks.length - AT_ONCE), to: Infinity, picked, visit };
  const holdsPicked = (block: Block): boolean =>
    block === picked || (block.kind === "step" && block.items.some((item) => item === picked));
  const [stored, setShown] = useState({ ...end, picked: undefined as Action | undefined });

  let shown = stored;
  if (picked !== shown.picked) {
    const index = picked ? blocks.findIndex(holdsPicked) : -1;
    const hidden = index >= 0 && (index < shown.from || index >= shown.to);
    if (hidden) shown = { ...end, from: Math.max(0, index - AROUND), to: index + AROUND };
    else shown = picked || shown.to === Infinity ? { ...shown, picked } : end;
  } else if (visit !== shown.visit || (atEnd && !picked && blocks.length - shown.from > 2 * AT_ONCE)) shown = end;
  if (shown !== stored) setShown(shown);

  const { from, to } = shown;
  const more = (label: string, change: Partial<typeof end>): ReactNode => (
    <Button key={label} look="quiet" className="self-start" onClick={() => setShown({ ...shown, ...change })}>
      {label}
    </Button>
  );
  return [
    from > 0 && more(t.thread.earlier, { from: Math.max(0, from - AT_ONCE) }),
    ...blocks.slice(from, to).map(render),
    to < blocks.length && more(t.thread.later, { to: to + AT_ONCE }),
    ...tail,
  ];
}
