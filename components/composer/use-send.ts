import { useRef } from "react";
import { newId, timeZone } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import type { NewMessage, Upload } from "@/protocol/api";
import { type DraftState, EMPTY_DRAFT } from "./use-draft";

export type Deliver = (message: NewMessage & { id: string }, uploads: Upload[]) => Promise<void>;

/** Empties the draft at once, and gives it back if the message does not get through. */
export function useSend(
  [draft, setDraft]: DraftState,
  deliver: Deliver,
): { busy: boolean; error?: string; send(model: string): void } {
  const { busy, error, run } = useAttempt();
  // A request that seemed to fail may have arrived. Sent again under the same id, it counts once.
  const failed = useRef<{ id: string; content: string }>(undefined);

  async function send(model: string): Promise<void> {
    const { text, uploads } = draft;
    const content = JSON.stringify(draft);
    const id = failed.current?.content === content ? failed.current.id : newId();
    failed.current = undefined;
    setDraft(EMPTY_DRAFT);
    try {
      await deliver({ id, text, uploads: uploads.map((upload) => upload.id), timeZone: timeZone(), model }, uploads);
    } catch (cause) {
      failed.current = { id, content };
      setDraft((since) => ({
        text: since.text ? `${text}\n${since.text}` : text,
        uploads: [...uploads, ...since.uploads],
      }));
      throw cause;
    }
  }

  return { busy, error, send: (model) => void run(() => send(model)) };
}
