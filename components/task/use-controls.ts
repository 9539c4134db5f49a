import { useEffect, useState } from "react";
import { mutate } from "swr";
import { newId, send, taskApi, timeZone } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { chooseConnection, useConnections, useSummary } from "@/components/client/resources";
import type { Deliver } from "@/components/composer/use-send";
import type { Connection, Control, TaskSummary } from "@/protocol/api";
import type { QueuedMessage } from "@/protocol/live";
import type { Feed } from "./feed";

export interface Controls {
  summary?: TaskSummary;
  /** The model for the next message or retry. */
  model?: Connection;
  /** That model is not the one that the task last used. */
  modelChanged: boolean;
  setModel(id: string): void;
  /** Sent, and not yet in the log. */
  pending: QueuedMessage[];
  deliver: Deliver;
  /** Sends an option of the open question as a message. */
  answer(text: string): void;
  control(control: Control): void;
  /** Asked for, and not yet seen in the task's status. */
  asked?: Control["action"];
  error?: string;
}

export function useControls(id: string, { thread, live }: Feed, onDeliver: () => void): Controls {
  const path = taskApi(id);
  const summary = useSummary(id);
  const [picked, setModel] = useState<string>();
  const [outbox, setOutbox] = useState<QueuedMessage[]>([]);
  const [asked, setAsked] = useState<Control["action"]>();
  const { error, run } = useAttempt();
  const model = chooseConnection(useConnections(), picked ?? summary?.model);

  useEffect(() => setAsked(undefined), [thread.status, thread.cause]);

  async function post(to: string, body: object, undo: () => void): Promise<void> {
    try {
      await mutate(path, await send<TaskSummary>(`${path}/${to}`, body), { revalidate: false });
    } catch (cause) {
      undo();
      throw cause;
    }
  }

  const deliver: Deliver = (message, attachments) => {
    onDeliver();
    setOutbox((others) => [...others, { id: message.id, text: message.text, attachments }]);
    return post("messages", message, () => setOutbox((all) => all.filter((one) => one.id !== message.id)));
  };

  const unqueued = outbox.filter((message) => !live.queued.some((queued) => queued.id === message.id));
  return {
    summary,
    model,
    modelChanged: Boolean(summary?.model) && model?.id !== summary?.model,
    setModel,
    pending: [...live.queued, ...unqueued].filter((message) => !thread.messageIds.has(message.id)),
    deliver,
    answer: (text) => void run(() => deliver({ id: newId(), text, timeZone: timeZone(), model: model?.id }, [])),
    control(control) {
      setAsked(control.action);
      void run(() => post("control", control, () => setAsked(undefined)));
    },
    asked,
    error,
  };
}
