import { useEffect, useState } from "react";
import useSWR from "swr";
import { get, send } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { chooseConnection, useConnections } from "@/components/client/resources";
import type { Deliver } from "@/components/composer/use-send";
import type { Connection, Control, TaskSummary } from "@/protocol/api";
import type { QueuedMessage } from "@/protocol/live";
import type { Feed } from "./feed";

export interface Controls {
  /** The model for the next message or retry. */
  model?: Connection;
  /** That model is not the one that the task last used. */
  modelChanged: boolean;
  setModel(id: string): void;
  /** Sent, and not yet in the log. */
  pending: QueuedMessage[];
  deliver: Deliver;
  control(control: Control): void;
  /** Asked for, and not yet seen in the task's status. */
  asked?: Control["action"];
  error?: string;
}

export function useControls(id: string, { thread, live }: Feed): Controls {
  const path = `/api/tasks/${id}`;
  const { data: summary, mutate } = useSWR(path, get<TaskSummary>, { shouldRetryOnError: false });
  const [picked, setModel] = useState<string>();
  const [outbox, setOutbox] = useState<QueuedMessage[]>([]);
  const [asked, setAsked] = useState<Control["action"]>();
  const { error, run } = useAttempt();
  const model = chooseConnection(useConnections(), picked ?? summary?.model);

  useEffect(() => setAsked(undefined), [thread.status, thread.cause]);

  async function post(to: string, body: object, undo: () => void): Promise<void> {
    try {
      await mutate(await send<TaskSummary>(`${path}/${to}`, body), { revalidate: false });
    } catch (cause) {
      undo();
      throw cause;
    }
  }

  const unqueued = outbox.filter((message) => !live.queued.some((queued) => queued.id === message.id));
  return {
    model,
    modelChanged: Boolean(summary?.model) && model?.id !== summary?.model,
    setModel,
    pending: [...live.queued, ...unqueued].filter((message) => !thread.messageIds.has(message.id)),
    deliver(message, attachments) {
      setOutbox((others) => [...others, { id: message.id, text: message.text, attachments }]);
      return post("messages", message, () => setOutbox((all) => all.filter((one) => one.id !== message.id)));
    },
    control(control) {
      setAsked(control.action);
      void run(() => post("control", control, () => setAsked(undefined)));
    },
    asked,
    error,
  };
}
