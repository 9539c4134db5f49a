import { type ReactNode, useState } from "react";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import type { Action } from "@/protocol/action";
import type { Block } from "@/protocol/thread";

const AT_ONCE = 150;

interface Props {
  blocks: Block[];
  /** Always shown, however early it is. */
  picked?: Action;
  render(block: Block): ReactNode;
}

/** A long list opens at its end, so that a task of thousands of actions opens as fast as a short one. */
export function Recent({ blocks, picked, render }: Props): ReactNode {
  const [from, setFrom] = useState(Math.max(0, blocks.length - AT_ONCE));
  const holdsPicked = (block: Block): boolean =>
    block === picked || (block.kind === "step" && block.items.some((item) => item === picked));
  const index = picked ? blocks.findIndex(holdsPicked) : -1;
  if (index >= 0 && index < from) setFrom(index);

  return (
    <>
      {from > 0 && (
        <Button look="quiet" className="self-start" onClick={() => setFrom(Math.max(0, from - AT_ONCE))}>
          {t.thread.earlier}
        </Button>
      )}
      {blocks.slice(from).map(render)}
    </>
  );
}
