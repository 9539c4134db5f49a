import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { t } from "@/components/text";
import type { TaskSummary } from "@/protocol/api";
import type { TaskStatus } from "@/protocol/events";

const NOTIFY = "notify";
const MARKS: Partial<Record<TaskStatus, string>> = { done: "✓", waiting: "?", paused: "!", failed: "!" };

/** The task that finished or came to need the user while they were looking elsewhere. */
const Unseen = createContext<TaskSummary | undefined>(undefined);

export const notifies = (): boolean =>
  localStorage.getItem(NOTIFY) === "on" && globalThis.Notification?.permission === "granted";

/** Says whether the browser allowed it. */
export async function setNotifying(on: boolean): Promise<boolean> {
  localStorage.setItem(NOTIFY, on ? "on" : "off");
  return !on || (await globalThis.Notification?.requestPermission()) === "granted";
}

function notify({ id, title, status }: TaskSummary, open: () => void): void {
  try {
    // The tag makes one notification of those that several tabs raise.
    const notification = new Notification(t.status[status], { body: title, tag: id, icon: "/icon.svg" });
    notification.onclick = () => {
      window.focus();
      open();
    };
  } catch {
    // Phones allow notifications only from a service worker.
  }
}

export function Attention({ tasks, children }: { tasks?: TaskSummary[]; children: ReactNode }): ReactNode {
  const router = useRouter();
  const [known] = useState(new Map<string, TaskStatus>());
  const [unseen, setUnseen] = useState<string>();

  useEffect(() => {
    for (const task of tasks ?? []) {
      const before = known.get(task.id);
      known.set(task.id, task.status);
      if ((before !== "running" && before !== "queued") || !MARKS[task.status] || document.hasFocus()) continue;
      setUnseen(task.id);
      if (notifies()) notify(task, () => router.push(`/tasks/${task.id}`));
    }
  }, [tasks, known, router]);

  useEffect(() => {
    const seen = (): void => setUnseen(undefined);
    window.addEventListener("focus", seen);
    return () => window.removeEventListener("focus", seen);
  }, []);

  return <Unseen value={tasks?.find(({ id, status }) => id === unseen && MARKS[status])}>{children}</Unseen>;
}

/** The tab's title. With `status`, the page is a task's. */
export function Title({ page, status }: { page?: string; status?: TaskStatus }): ReactNode {
  const unseen = use(Unseen);
  const state = unseen?.status ?? (status === "done" ? undefined : status);
  const name = unseen?.title ?? page;
  const mark = state && MARKS[state];
  return (
    <title>
      {mark ? `${mark} ${t.app.aboutTask(t.status[state], name ?? "")}` : name ? t.app.title(name) : t.app.name}
    </title>
  );
}
