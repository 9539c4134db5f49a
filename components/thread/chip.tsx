import clsx from "clsx";
import { memo, type ReactNode, useEffect, useRef } from "react";
import { useTask } from "@/components/task/context";
import { Spinner } from "@/components/ui/button";
import { pillClass } from "@/components/ui/pill";
import type { Action, Call } from "@/protocol/action";
import { type Description, describe } from "./describe";

export function ActionLabel({
  icon: Icon,
  verb,
  subject,
  note,
  failed,
  busy,
}: Description & { busy: boolean }): ReactNode {
  return (
    <>
      {busy ? <Spinner className="text-accent" /> : <Icon className={failed ? "text-danger" : "text-muted"} />}
      <span className="shrink-0">{verb}</span>{" "}
      <span className="truncate font-mono text-xs text-muted empty:hidden">{subject}</span>{" "}
      {note && (
        <span className={clsx("shrink-0 font-mono text-xs", failed ? "text-danger" : "text-muted")}>{note}</span>
      )}
    </>
  );
}

interface Props {
  action: Action;
  /** Actions change in place, so this is what tells the chip to render again. */
  revision: number;
  picked: boolean;
  running: boolean;
}

export const Chip = memo(function Chip({ action, picked, running }: Props): ReactNode {
  const { showAction, owner } = useTask();
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (picked) button.current?.scrollIntoView({ block: "nearest" });
  }, [picked]);

  return (
    <button
      ref={button}
      type="button"
      aria-current={picked}
      onClick={() => showAction(action)}
      className={clsx(pillClass(picked || running), "scroll-my-24")}
    >
      <ActionLabel {...describe(action.call, action, Boolean(owner))} busy={running} />
    </button>
  );
});

export function ComingChip({ call }: { call: Call }): ReactNode {
  return (
    <p className={pillClass(true)}>
      <ActionLabel {...describe(call)} busy />
    </p>
  );
}
