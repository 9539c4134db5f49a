import clsx from "clsx";
import { MessageCircleQuestionMark } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "@/components/text";
import type { EventOf } from "@/protocol/events";
import { Markdown } from "./markdown";

interface Props {
  question: EventOf<"question">;
  /** There while the question is the user's to answer. */
  onAnswer?(text: string): void;
}

export function Question({ question: { text, options }, onAnswer }: Props): ReactNode {
  return (
    <section
      aria-label={t.thread.question}
      className={clsx("flex gap-2.5 rounded-xl border bg-card p-3.5", onAnswer && "border-accent")}
    >
      <MessageCircleQuestionMark className={clsx("mt-[3px]", onAnswer ? "text-accent" : "text-muted")} />
      <div className="flex min-w-0 flex-1 flex-col gap-2.5">
        <Markdown text={text} />
        <div className="flex flex-col gap-1.5 empty:hidden">
          {options.map((option) => (
            <button
              key={option}
              type="button"
              disabled={!onAnswer}
              onClick={() => onAnswer?.(option)}
              className="rounded-lg border px-3 py-2 text-left text-small transition-colors wrap-anywhere enabled:hover:border-accent enabled:hover:bg-tint disabled:text-muted"
            >
              {option}
            </button>
          ))}
        </div>
      </div>
    </section>
  );
}
