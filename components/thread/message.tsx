import clsx from "clsx";
import { Clock } from "lucide-react";
import type { ReactNode } from "react";
import { baseName } from "@/components/client/api";
import { FileLabel } from "@/components/files/file-label";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { pillClass } from "@/components/ui/pill";

interface Props {
  text: string;
  /** One that is not in the workspace yet has only a name. */
  attachments: (({ path: string } | { name: string }) & { size: number })[];
  queued?: boolean;
}

export function Message({ text, attachments, queued }: Props): ReactNode {
  const { find, showFile } = useTask();
  return (
    <div className="flex max-w-[88%] flex-col items-end gap-1 self-end not-first:mt-1">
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
}
