import { CircleStop, Clapperboard, GitFork, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Feed } from "@/components/task/feed";
import { isWorking } from "@/components/task/focus";
import { t } from "@/components/text";
import { lazy } from "@/components/ui/lazy";
import { type Call, onlyPlans } from "@/protocol/action";
import type { QueuedMessage } from "@/protocol/live";
import { activeBlock, type Block, type StepBlock } from "@/protocol/thread";
import { Chip, ComingChip } from "./chip";
import { Line, RetryLine, Wait } from "./lines";
import { Message } from "./message";
import { Question } from "./question";
import { Recent, type Sight } from "./recent";
import { Said } from "./said";
import { StepView } from "./step";

const ResultCards = lazy(async () => ({ default: (await import("@/components/results/result-cards")).ResultCards }));
const RESULT_CARDS = 4;

/** What the task is waiting for, unless a chip, a countdown or streaming text already says so. */
function waitingFor({ thread, live }: Feed, coming: Call[]): keyof typeof t.thread.wait | undefined {
  if (thread.status === "queued") return "queued";
  if (thread.status !== "running") return undefined;
  if (live.startingSandbox) return "sandbox";
  const running = [...thread.running.values()];
  if (running.length > 0) return running.every(({ action }) => onlyPlans(action.call)) ? "planning" : undefined;
  if (coming.length > 0 || thread.retry) return undefined;
  return Object.values(live.drafts).some(({ text, calls }) => text !== "" && calls.length === 0)
    ? undefined
    : "thinking";
}

interface Props {
  feed: Feed;
  coming: Call[];
  sight: Sight;
  pending: QueuedMessage[];
  onAnswer?(text: string): void;
  /** Stands after the agent's work, and before messages that it has not read. */
  children: ReactNode;
}

export function ThreadView({ feed, coming, sight, pending, onAnswer, children }: Props): ReactNode {
  const { thread, live } = feed;
  const { picked } = sight;
  const running = thread.status === "running";
  const active = activeBlock(thread);
  const wait = waitingFor(feed, coming);

  const inFlight = [
    ...Object.values(live.drafts).map(({ text, reasoning }, index) => (
      <Said key={`reply ${thread.replies + 1 + index}`} text={text} reasoning={reasoning} streaming />
    )),
    ...coming.map((call, index) => <ComingChip key={`coming ${index}`} call={call} />),
    wait && <Wait key="wait" reason={wait} />,
  ];

  function renderStep(block: StepBlock): ReactNode {
    const known = thread.steps.get(block.id);
    if (!known || (known.block !== block && block.items.length === 0)) return null;
    const here = block === active && isWorking(thread);
    const body = (): ReactNode => (
      <Recent blocks={block.items} sight={sight} render={render} tail={here ? inFlight : []} />
    );
    return (
      <StepView
        key={`step ${block.id} ${block.seq}`}
        step={known.block === block ? known.step : { ...known.step, note: undefined }}
        actions={block.items.filter(({ kind }) => kind === "action").length}
        spinning={here && running}
        picked={picked && block.items.includes(picked) ? picked.seq : undefined}
      >
        {here || block.items.length > 0 ? body : undefined}
      </StepView>
    );
  }

  function render(block: Block): ReactNode {
    const key = block.seq;
    switch (block.kind) {
      case "message":
        return <Message key={key} text={block.event.text} attachments={block.event.attachments} event={block.event} />;
      case "question": {
        const open = block.event === thread.question && !isWorking(thread) && pending.length === 0;
        return <Question key={key} question={block.event} onAnswer={open ? onAnswer : undefined} />;
      }
      case "forked":
        return (
          <Line key={key} icon={<GitFork />}>
            {t.fork.mark}
            {block.from && (
              <Link
                href={`/tasks/${block.from}`}
                prefetch={false}
                className="ml-2 underline underline-offset-2 hover:text-ink"
              >
                {t.fork.original}
              </Link>
            )}
          </Line>
        );
      case "said":
        return <Said key={`reply ${block.reply}`} text={block.text} reasoning={block.reasoning} />;
      case "action":
        return (
          <Chip
            key={key}
            action={block}
            revision={block.revision}
            picked={block === picked}
            running={running && block.end === undefined}
          />
        );
      case "retry":
        return <RetryLine key={key} event={block.event} current={block.event === thread.retry} />;
      case "mark":
        return (
          <Line key={key} icon={block.what === "stopped" ? <CircleStop /> : <TriangleAlert />}>
            {t.thread.mark[block.what]}
          </Line>
        );
      case "results":
        return <ResultCards key={`results ${key}`} files={block.files} limit={RESULT_CARDS} />;
      case "step":
        return renderStep(block);
    }
  }

  const upcoming = isWorking(thread) ? thread.plan.filter(({ id }) => !thread.steps.has(id)) : [];
  const hasBegun = thread.messageIds.size > 0 && isWorking(thread);
  const unread = pending.map(({ id, ...message }) => <Message key={id} {...message} queued={hasBegun} />);
  return (
    <>
      {thread.example && <Line icon={<Clapperboard />}>{t.home.recorded}</Line>}
      {thread.messageIds.size === 0 && unread}
      <Recent blocks={thread.blocks} sight={sight} render={render} tail={active ? [] : inFlight} />
      {upcoming.map((step) => (
        <StepView key={step.id} step={step} />
      ))}
      {children}
      {thread.messageIds.size > 0 && unread}
    </>
  );
}
