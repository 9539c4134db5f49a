"use client";

import { Library, SearchX } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import useSWRInfinite from "swr/infinite";
import { get, taskApi, withQuery } from "@/components/client/api";
import { groupBy } from "@/components/client/group-by";
import { useSettled } from "@/components/client/hooks";
import { socket } from "@/components/client/socket";
import { asFile, ResultCard } from "@/components/results/result-cards";
import { Title } from "@/components/shell/attention";
import { dayName } from "@/components/shell/day-name";
import { MenuButton } from "@/components/shell/shell";
import { resultsOnly, TaskContext } from "@/components/task/context";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { SearchField } from "@/components/ui/field";
import { ErrorLine, Placeholder } from "@/components/ui/notice";
import type { LibraryPage as Page } from "@/protocol/api";

export function LibraryPage(): ReactNode {
  const router = useRouter();
  const [query, setQuery] = useState("");
  const q = useSettled(query.trim(), 120);
  const { data, error, size, setSize, mutate } = useSWRInfinite<Page, Error>(
    (_index, previous: Page | null) =>
      previous?.next === null ? null : withQuery("/api/library", { q, before: previous?.next }),
    get,
    { keepPreviousData: true, revalidateOnMount: true, revalidateAll: true },
  );

  useEffect(() => {
    const refresh = (): void => void mutate();
    socket.on("task", refresh).on("removed", refresh);
    return () => void socket.off("task", refresh).off("removed", refresh);
  }, [mutate]);

  const results = data?.flatMap((page) => page.results);
  return (
    <div className="h-full overflow-y-auto">
      <Title page={t.library.title} />
      <MenuButton className="m-2.5" />
      <div className="mx-auto flex max-w-260 flex-col gap-6 px-5 pb-12 md:pt-20">
        <div className="flex flex-wrap items-center justify-between gap-3">
          <h1 className="font-serif text-3xl">{t.library.title}</h1>
          <SearchField label={t.library.filter} value={query} onChange={setQuery} className="h-9 w-full sm:w-64" />
        </div>
        <ErrorLine>{error?.message}</ErrorLine>
        {results?.length === 0 && (
          <div className="pt-12">
            {q ? (
              <Placeholder icon={SearchX} title={t.app.noMatches} />
            ) : (
              <Placeholder icon={Library} title={t.library.empty} body={t.library.emptyBody} />
            )}
          </div>
        )}
        {[...groupBy(results ?? [], ({ at }) => dayName(at))].map(([day, members]) => (
          <section key={day}>
            <h2 className="mb-2 text-small text-muted">{day}</h2>
            <ul
              className={
                "grid grid-cols-2 gap-2.5 *:col-span-1! *:*:first:h-28! sm:grid-cols-[repeat(auto-fill,minmax(230px,1fr))] sm:gap-3.5 sm:*:*:first:h-36!"
              }
            >
              {members.map(({ task, title, ...result }) => (
                <TaskContext key={task + result.path + result.blob} value={resultsOnly(taskApi(task))}>
                  <ResultCard
                    file={asFile(result)}
                    caption={title}
                    onOpen={({ path }) => router.push(withQuery(`/tasks/${task}`, { result: path }))}
                  />
                </TaskContext>
              ))}
            </ul>
          </section>
        ))}
        {data?.at(-1)?.next && (
          <Button className="self-center" onClick={() => setSize(size + 1)}>
            {t.library.more}
          </Button>
        )}
      </div>
    </div>
  );
}
