import { ArrowDown, Square } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useState } from "react";
import { useStickToBottom } from "use-stick-to-bottom";
import { Composer } from "@/components/composer/composer";
import { useDraft } from "@/components/composer/use-draft";
import { t } from "@/components/text";
import { ThreadView } from "@/components/thread/thread-view";
import { IconButton } from "@/components/ui/button";
import { ErrorLine } from "@/components/ui/notice";
import type { Action, Call } from "@/protocol/action";
import type { Step } from "@/protocol/events";
import type { Thread } from "@/protocol/thread";
import { useTask } from "./context";
import type { Feed } from "./feed";
import { isWorking } from "./focus";
import { HaltNotice } from "./halt-notice";
import { Header } from "./header";
import { PlanBar } from "./plan-bar";
import type { Controls } from "./use-controls";

interface FooterProps {
  thread: Thread;
  controls: Controls;
  planBar: ReactNode;
  onSend(): void;
}

function TaskComposer({ thread, controls, planBar, onSend }: FooterProps): ReactNode {
  const draft = useDraft(useTask().api);
  const working = isWorking(thread);
  return (
    <Composer
      state={draft}
      placeholder={working ? t.task.working : thread.status === "waiting" ? t.task.waiting : t.task.idle}
      model={controls.model}
      onModel={controls.setModel}
      deliver={(message, uploads) => {
        onSend();
        return controls.deliver(message, uploads);
      }}
      header={planBar}
      stop={
        working && (
          <IconButton
            look="primary"
            icon={Square}
            label={t.task.stop}
            busy={controls.asked === "stop"}
            onClick={() => controls.control({ action: "stop" })}
            className="[&_.lucide-square]:size-3 [&_.lucide-square]:fill-current"
          />
        )
      }
    />
  );
}

interface Props {
  feed: Feed;
  /** Missing for whoever may only look. */
  controls?: Controls;
  coming: Call[];
  picked?: Action;
  /** As it stood at the picked action. */
  plan: Step[];
  onComputer?(): void;
}

export function Conversation({ feed, controls, coming, picked, plan, onComputer }: Props): ReactNode {
  const { thread } = feed;
  const { scrollRef, contentRef, isAtBottom, scrollToBottom, stopScroll, state } = useStickToBottom({
    initial: "instant",
    resize: "instant",
  });
  const working = isWorking(thread);

  const planBar = <PlanBar plan={plan} running={thread.status === "running" && !picked} />;
  // Long lists show a part of themselves, and go back to their ends when this changes.
  const [visit, setVisit] = useState(0);
  function toEnd(): void {
    setVisit(visit + 1);
    void scrollToBottom("instant");
  }

  const following = !picked;
  useLayoutEffect(
    () => void (following ? scrollToBottom("instant") : stopScroll()),
    [following, scrollToBottom, stopScroll],
  );

  // The hook would scroll a frame or two after new content is painted, which shows as a shiver.
  useLayoutEffect(() => {
    if (state.isAtBottom && !state.escapedFromLock) state.scrollTop = state.calculatedTargetScrollTop;
  });

  // The hook watches the content, but the room for it shrinks too, when the composer or the plan bar grows.
  useEffect(() => {
    const room = new ResizeObserver(() => scrollToBottom({ animation: "instant", preserveScrollPosition: true }));
    if (scrollRef.current) room.observe(scrollRef.current);
    return () => room.disconnect();
  }, [scrollRef, scrollToBottom]);

  return (
    <div className="flex h-full flex-col">
      <Header thread={thread} controls={controls} onComputer={onComputer} />
      <div className="pointer-events-none z-10 -mb-2 h-2 shrink-0 bg-linear-to-b from-page" />
      <section
        ref={scrollRef}
        aria-label={t.thread.label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
        tabIndex={0}
        // With a background of its own, it scrolls without being painted again.
        className="relative min-h-0 flex-1 overflow-y-auto bg-page -outline-offset-2"
        // What the user unfolds grows downwards, and should stay under the pointer.
        onClickCapture={({ target }) => {
          if (!working && target instanceof Element && target.closest("summary, [aria-expanded=false]")) stopScroll();
        }}
      >
        <div ref={contentRef} className="mx-auto flex max-w-195 flex-col gap-3 px-4 pt-2 pb-5 sm:px-5.5">
          <ThreadView
            feed={feed}
            coming={coming}
            sight={{ picked, atEnd: isAtBottom, visit }}
            pending={controls?.pending ?? []}
            onAnswer={controls?.answer}
          >
            {controls && <HaltNotice thread={thread} controls={controls} />}
          </ThreadView>
          <ErrorLine>{controls?.error}</ErrorLine>
        </div>
      </section>
      <div className="pointer-events-none z-10 -mt-3 h-3 shrink-0 bg-linear-to-t from-page" />
      <div className="relative mx-auto w-full max-w-195 px-3 pb-3 sm:px-5.5 sm:pb-4">
        {!isAtBottom && (
          <IconButton
            look="outline"
            icon={ArrowDown}
            label={t.thread.toEnd}
            onClick={toEnd}
            className="absolute inset-x-0 z-20 -top-11 mx-auto animate-appear shadow-md"
          />
        )}
        {controls ? (
          <TaskComposer thread={thread} controls={controls} planBar={planBar} onSend={toEnd} />
        ) : (
          <div className="rounded-2xl border bg-card shadow-float *:border-0 empty:hidden">{planBar}</div>
        )}
      </div>
    </div>
  );
}
