import { useCallback, useEffect, useMemo, useState } from "react";
import { mutate } from "swr";
import { get, taskApi, withQuery } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { forgetTask } from "@/components/client/kept";
import { socket } from "@/components/client/socket";
import type { TaskPage, TaskSummary } from "@/protocol/api";

export interface TaskList {
  /** Most recently active first; undefined until the first page has come. */
  tasks?: TaskSummary[];
  error?: string;
  /** There while older tasks remain. */
  loadMore?(): void;
}

export function useTaskList(): TaskList {
  const [pages, setPages] = useState<TaskPage[]>();
  /** What the socket has said since it connected, which is newer than any page. Null is a deletion. */
  const [news, setNews] = useState(new Map<string, TaskSummary | null>());
  const { error, run } = useAttempt();

  const load = useCallback(
    (before?: string) =>
      run(async () => {
        const page = await get<TaskPage>(withQuery("/api/tasks", { before }));
        setPages((earlier = []) => (before ? [...earlier, page] : [page]));
      }),
    [run],
  );

  useEffect(() => {
    function onRemoved(id: string): void {
      setNews((known) => new Map(known).set(id, null));
      forgetTask(taskApi(id));
    }
    function onTask(task: TaskSummary): void {
      setNews((known) => new Map(known).set(task.id, task));
      void mutate(taskApi(task.id), task, { revalidate: false });
    }
    function onConnect(): void {
      setNews(new Map());
      void load();
    }
    socket.on("task", onTask).on("removed", onRemoved).on("connect", onConnect);
    return () => void socket.off("task", onTask).off("removed", onRemoved).off("connect", onConnect);
  }, [load]);

  const tasks = useMemo(() => {
    const listed = pages?.flatMap((page) => page.tasks.map((task) => [task.id, task] as const));
    return (
      listed &&
      [...new Map([...listed, ...news]).values()]
        .filter((task) => task !== null)
        .sort((a, b) => b.updatedAt - a.updatedAt)
    );
  }, [pages, news]);
  const next = pages?.at(-1)?.next;
  return { tasks, error, loadMore: next ? () => void load(next) : undefined };
}
