import type { ReactNode } from "react";
import useSWR from "swr";
import { get, withQuery } from "@/components/client/api";
import { groupBy } from "@/components/client/group-by";
import { useSettled } from "@/components/client/hooks";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { ErrorLine, Loading } from "@/components/ui/notice";
import type { Spot } from "@/components/viewers/content";
import type { FileMatches } from "@/protocol/api";
import { formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import { baseName } from "@/protocol/tree";
import { FileIcon } from "./file-label";

interface Props {
  query: string;
  /** The event as of which files are searched. */
  at: number;
  onOpen(path: string, spot: Spot): void;
}

export function FileSearch({ query, at, onOpen }: Props): ReactNode {
  const { api } = useTask();
  const [q, seq] = [useSettled(query, 150), useSettled(at, 300)];
  const { data, error } = useSWR<FileMatches & { length: number }, Error>(
    withQuery(`${api}/search`, { q, at: seq }),
    async (url: string) => ({ ...(await get<FileMatches>(url)), length: q.length }),
    { keepPreviousData: true, revalidateOnFocus: false },
  );
  if (error) return <ErrorLine className="p-2.5">{error.message}</ErrorLine>;
  if (!data) return <Loading />;

  const { matches, more, skipped, length } = data;
  const notes = [
    matches.length === 0 && t.app.noMatches,
    more && t.files.searchStopped,
    skipped > 0 && t.files.searchSkipped(skipped, formatBytes(LIMITS.textBytes)),
  ];
  return (
    <section aria-label={t.files.search} className="min-h-0 flex-1 overflow-y-auto p-1.5 text-small">
      {[...groupBy(matches, ({ path }) => path)].map(([path, found]) => (
        <div key={path} className="mb-1">
          <p title={path} className="flex h-6.5 items-center gap-2 px-2 font-medium">
            <FileIcon path={path} className="size-3.5 text-muted" />
            <span className="truncate">{baseName(path)}</span>
          </p>
          {found.map(({ line, column, text, offset }) => (
            <button
              key={line}
              type="button"
              title={`${path}:${line}`}
              onClick={() => onOpen(path, { line, column, length })}
              className="flex h-6 w-full items-center rounded-md px-2 text-left font-mono text-xs whitespace-pre text-muted -outline-offset-2 hover:bg-ink/4"
            >
              {/* Cut at its start, so that the match stays in sight in a narrow pane. */}
              <span dir="rtl" className="max-w-[30%] shrink-0 overflow-hidden text-ellipsis">
                <bdi dir="ltr">{text.slice(0, offset)}</bdi>
              </span>
              <mark className="max-w-[70%] shrink-0 overflow-hidden rounded-xs bg-accent/20 text-ink">
                {text.slice(offset, offset + length)}
              </mark>
              <span className="overflow-hidden text-ellipsis">{text.slice(offset + length)}</span>
            </button>
          ))}
        </div>
      ))}
      <p role="status" className="px-2 py-1 text-muted">
        {notes.filter(Boolean).join(" ")}
      </p>
    </section>
  );
}
