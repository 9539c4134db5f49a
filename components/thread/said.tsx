import { ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { t } from "@/components/text";
import { Markdown } from "./markdown";

interface Props {
  text: string;
  reasoning: string;
  streaming?: boolean;
}

/** What the agent wrote, whole or still streaming. */
export const Said = memo(function Said({ text, reasoning, streaming }: Props): ReactNode {
  return (
    <div className="flex flex-col gap-1.5 empty:hidden">
      {reasoning.trim() !== "" && (
        <details className="group text-small text-muted">
          <summary className="flex w-fit list-none items-center gap-1 rounded py-0.5 hover:text-ink">
            {t.thread.reasoning}
            <ChevronRight className="size-3.5 transition-transform group-open:rotate-90" />
          </summary>
          <p className="mt-1 border-l-2 pl-3 whitespace-pre-wrap wrap-anywhere">{reasoning.trim()}</p>
        </details>
      )}
      {text.trim() !== "" && <Markdown text={text} streaming={streaming} />}
    </div>
  );
});
