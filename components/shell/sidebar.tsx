import clsx from "clsx";
import { CircleAlert, CirclePause, Clock, Settings, SquarePen } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { Logo } from "@/components/ui/logo";
import { ErrorLine } from "@/components/ui/notice";
import { Dot } from "@/components/ui/pill";
import type { TaskSummary } from "@/protocol/api";
import type { TaskStatus } from "@/protocol/events";
import type { TaskList } from "./use-task-list";

const MARKS: Partial<Record<TaskStatus, ReactNode>> = {
  queued: <Clock className="size-3.5 text-muted" />,
  running: <Dot pulsing />,
  paused: <CirclePause className="size-3.5 text-warn" />,
  failed: <CircleAlert className="size-3.5 text-danger" />,
};

function dayName(time: number): string {
  const [day, today] = [new Date(time), new Date()];
  const daysAgo = Math.round((today.setHours(0, 0, 0, 0) - day.setHours(0, 0, 0, 0)) / 86_400_000);
  if (daysAgo <= 0) return t.sidebar.today;
  if (daysAgo === 1) return t.sidebar.yesterday;
  const year = day.getFullYear() === today.getFullYear() ? undefined : "numeric";
  return day.toLocaleDateString(t.locale, { day: "numeric", month: "long", year });
}

function byDay(tasks: TaskSummary[]): [string, TaskSummary[]][] {
  const days = new Map<string, TaskSummary[]>();
  for (const task of tasks) {
    const day = dayName(task.updatedAt);
    days.set(day, [...(days.get(day) ?? []), task]);
  }
  return [...days];
}

export function Sidebar({ list, onNavigate }: { list: TaskList; onNavigate?(): void }): ReactNode {
  const here = usePathname();
  const row = (href: string, children: ReactNode): ReactNode => (
    <Link
      key={href}
      href={href}
      prefetch={!href.startsWith("/tasks/") && null}
      onClick={onNavigate}
      aria-current={href === here ? "page" : undefined}
      className={clsx(
        "flex h-9 shrink-0 items-center gap-2 rounded-lg px-2.5 -outline-offset-2 transition-colors",
        href === here ? "bg-card" : "hover:bg-ink/5",
      )}
    >
      {children}
    </Link>
  );

  return (
    <nav aria-label={t.sidebar.label} className="flex h-full flex-col bg-sidebar p-2.5">
      <div className="px-2 pt-2.5 pb-4">
        <Logo />
      </div>
      {row(
        "/",
        <>
          <SquarePen />
          {t.sidebar.newTask}
        </>,
      )}
      <div className="-mx-2.5 my-1 flex min-h-0 flex-1 flex-col overflow-y-auto px-2.5">
        {list.tasks?.length === 0 && <p className="px-2.5 pt-4 text-small text-muted">{t.sidebar.empty}</p>}
        {byDay(list.tasks ?? []).map(([day, tasks]) => (
          <div key={day} className="flex flex-col gap-px">
            <p className="px-2.5 pt-4 pb-1.5 text-small text-muted">{day}</p>
            {tasks.map(({ id, title, status }) =>
              row(
                `/tasks/${id}`,
                <>
                  <span title={title} className="flex-1 truncate">
                    {title}
                  </span>
                  {MARKS[status] && (
                    <span role="img" aria-label={t.status[status]} className="grid w-3.5 place-items-center">
                      {MARKS[status]}
                    </span>
                  )}
                </>,
              ),
            )}
          </div>
        ))}
        <ErrorLine className="p-2.5">{list.error}</ErrorLine>
        {list.loadMore && (
          <Button look="quiet" className="my-1" onClick={list.loadMore}>
            {t.sidebar.more}
          </Button>
        )}
      </div>
      {row(
        "/settings",
        <>
          <Settings />
          {t.settings.title}
        </>,
      )}
    </nav>
  );
}
