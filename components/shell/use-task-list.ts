import { useCallback, useEffect, useMemo, useState } from "react";
import { get } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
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
  const [byId, setById] = useState<Map<string, TaskSummary>>();
  const [next, setNext] = useState<string | null>(null);
  const { error, run } = useAttempt();

  const merge = useCallback((...tasks: TaskSummary[]) => {
    setById((known) => {
      const merged = new Map(known);
      // A page can arrive after the socket has told of a later change.
      for (const task of tasks) if (task.updatedAt >= (merged.get(task.id)?.updatedAt ?? 0)) merged.set(task.id, task);
      return merged;
    });
  }, []);

  const load = useCallback(
    (before?: string) =>
      run(async () => {
        const page = await get<TaskPage>(before ? `/api/tasks?${new URLSearchParams({ before })}` : "/api/tasks");
        merge(...page.tasks);
        setNext(page.next);
      }),
    [merge, run],
  );

  useEffect(() => {
    const catchUp = (): void => void load();
    socket.on("task", merge).on("connect", catchUp);
    return () => void socket.off("task", merge).off("connect", catchUp);
  }, [load, merge]);

  const tasks = useMemo(() => byId && [...byId.values()].sort((a, b) => b.updatedAt - a.updatedAt), [byId]);
  return { tasks, error, loadMore: next ? () => void load(next) : undefined };
}
