import clsx from "clsx";
import {
  CircleAlert,
  CirclePause,
  Clock,
  Ellipsis,
  GitFork,
  Library,
  type LucideIcon,
  MessageCircleQuestionMark,
  Search,
  Settings,
  SquarePen,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { type MouseEvent, type ReactNode, useState } from "react";
import { groupBy } from "@/components/client/group-by";
import { shortcutName } from "@/components/client/hooks";
import { t } from "@/components/text";
import { Button, IconButton } from "@/components/ui/button";
import { Logo } from "@/components/ui/logo";
import { ErrorLine } from "@/components/ui/notice";
import { Dot } from "@/components/ui/pill";
import { type Point, pointOf } from "@/components/ui/point";
import type { TaskSummary } from "@/protocol/api";
import type { TaskStatus } from "@/protocol/events";
import { dayName } from "./day-name";
import { TaskMenu } from "./lazy";
import type { TaskList } from "./use-task-list";

const MARKS: Partial<Record<TaskStatus, ReactNode>> = {
  queued: <Clock className="size-3.5 text-muted" />,
  running: <Dot pulsing />,
  waiting: <MessageCircleQuestionMark className="size-3.5 text-warn" />,
  paused: <CirclePause className="size-3.5 text-warn" />,
  failed: <CircleAlert className="size-3.5 text-danger" />,
};

const rowClass = (current = false): string =>
  clsx(
    "flex h-9 shrink-0 items-center gap-2 rounded-lg px-2.5 -outline-offset-2 transition-colors",
    current ? "bg-card" : "hover:bg-ink/5",
  );

interface Props {
  list: TaskList;
  onSearch(): void;
  onNavigate?(): void;
}

export function Sidebar({ list, onSearch, onNavigate }: Props): ReactNode {
  const here = usePathname();
  const [menu, setMenu] = useState<{ id: string; at: Point }>();
  const tasks = list.tasks ?? [];
  const menuTask = tasks.find(({ id }) => id === menu?.id);
  const groups = groupBy(
    tasks.toSorted((a, b) => Number(b.pinned) - Number(a.pinned)),
    ({ pinned, updatedAt }) => (pinned ? t.sidebar.pinned : dayName(updatedAt)),
  );
  const linkTo = (href: string) => ({
    href,
    onClick: onNavigate,
    "aria-current": href === here ? ("page" as const) : undefined,
  });

  const page = (href: string, Icon: LucideIcon, name: string): ReactNode => (
    <Link {...linkTo(href)} className={rowClass(href === here)}>
      <Icon />
      {name}
    </Link>
  );

  function taskRow({ id, title, status, forkedFrom }: TaskSummary): ReactNode {
    const href = `/tasks/${id}`;
    const openMenu = (event: MouseEvent): void => setMenu({ id, at: pointOf(event) });
    return (
      <div key={id} className="group relative">
        <Link
          {...linkTo(href)}
          prefetch={false}
          className={clsx(
            rowClass(href === here),
            "group-hover:pr-8 group-has-[button:focus-visible]:pr-8 pointer-coarse:pr-9",
          )}
        >
          {forkedFrom && <GitFork role="img" aria-label={t.sidebar.fork} className="size-3.5 text-muted" />}
          <span title={title} className="flex-1 truncate">
            {title}
          </span>
          {MARKS[status] && (
            <span role="img" aria-label={t.status[status]} className="grid w-3.5 place-items-center">
              {MARKS[status]}
            </span>
          )}
        </Link>
        <IconButton
          icon={Ellipsis}
          label={t.app.more(title)}
          aria-haspopup="menu"
          onClick={openMenu}
          className="absolute top-0.5 right-0.5 opacity-0 group-hover:opacity-100 focus-visible:opacity-100 pointer-coarse:opacity-100"
        />
      </div>
    );
  }

  return (
    <nav aria-label={t.sidebar.label} className="flex h-full flex-col gap-px bg-sidebar p-2.5">
      <div className="px-2 pt-2.5 pb-4">
        <Logo />
      </div>
      {page("/", SquarePen, t.sidebar.newTask)}
      <button type="button" onClick={onSearch} className={rowClass()}>
        <Search />
        {t.search.title}
        <span aria-hidden="true" className="ml-auto text-small text-muted pointer-coarse:hidden">
          {shortcutName("K")}
        </span>
      </button>
      {page("/library", Library, t.library.title)}
      <div className="-mx-2.5 my-1 flex min-h-0 flex-1 flex-col overflow-y-auto px-2.5">
        {list.tasks?.length === 0 && <p className="px-2.5 pt-4 text-small text-muted">{t.sidebar.empty}</p>}
        {[...groups].map(([heading, members]) => (
          <div key={heading} className="flex flex-col gap-px">
            <p className="px-2.5 pt-4 pb-1.5 text-small text-muted">{heading}</p>
            {members.map(taskRow)}
          </div>
        ))}
        <ErrorLine className="p-2.5">{list.error}</ErrorLine>
        {list.loadMore && (
          <Button look="quiet" className="my-1" onClick={list.loadMore}>
            {t.sidebar.more}
          </Button>
        )}
      </div>
      {page("/settings", Settings, t.settings.title)}
      {menu && menuTask && <TaskMenu key={menu.id} task={menuTask} at={menu.at} />}
    </nav>
  );
}
