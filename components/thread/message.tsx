import clsx from "clsx";
import { Clock, Pencil } from "lucide-react";
import { memo, type ReactNode } from "react";
import { FileLabel } from "@/components/files/file-label";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { IconButton } from "@/components/ui/button";
import { pillClass } from "@/components/ui/pill";
import type { EventOf } from "@/protocol/events";
import { baseName } from "@/protocol/tree";

interface Props {
  text: string;
  /** One that is not in the workspace yet has only a name. */
  attachments: (({ path: string } | { name: string }) & { size: number })[];
  queued?: boolean;
  /** There once it is in the log. */
  event?: EventOf<"message">;
}

export const Message = memo(function Message({ text, attachments, queued, event }: Props): ReactNode {
  const { find, showFile, owner } = useTask();
  return (
    <div className="group relative flex max-w-[88%] flex-col items-end gap-1 self-end not-first:mt-1">
      {owner && event && (
        <IconButton
          icon={Pencil}
          label={t.fork.edit}
          onClick={() => owner.fork({ message: event })}
          className="absolute top-1.5 right-full opacity-0 group-hover:opacity-100 focus-visible:opacity-100 pointer-coarse:opacity-100 [&_svg]:size-3.5"
        />
      )}
      <div
        className={clsx(
          "flex max-w-full flex-col gap-1.5 rounded-2xl border bg-card px-3.5 py-2.5",
          queued && "border-dashed",
        )}
      >
        {text && <p className="whitespace-pre-wrap wrap-anywhere">{text}</p>}
        <div className="flex flex-wrap gap-1.5 empty:hidden">
          {attachments.map((attachment, index) => {
            const path = "path" in attachment ? attachment.path : attachment.name;
            const entry = "path" in attachment ? find(path) : undefined;
            return (
              <button
                key={index}
                type="button"
                disabled={!entry}
                onClick={entry && (() => showFile({ path, entry }))}
                className={pillClass()}
              >
                <FileLabel name={baseName(path)} size={attachment.size} />
              </button>
            );
          })}
        </div>
      </div>
      {queued && (
        <p className="flex animate-appear-late items-center gap-1 text-xs text-muted">
          <Clock className="size-3" />
          {t.thread.queued}
        </p>
      )}
    </div>
  );
});
