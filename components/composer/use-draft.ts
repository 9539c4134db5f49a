import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { draftKey } from "@/components/client/kept";
import type { Upload } from "@/protocol/api";

export interface Draft {
  text: string;
  uploads: Upload[];
}
export type DraftState = [Draft, Dispatch<SetStateAction<Draft>>];

export const EMPTY_DRAFT: Draft = { text: "", uploads: [] };

/** An unsent message, which survives a reload. */
export function useDraft(name: string): DraftState {
  const key = draftKey(name);
  const state = useState<Draft>(() => ({ ...EMPTY_DRAFT, ...JSON.parse(localStorage.getItem(key) ?? "{}") }));
  const [draft] = state;

  useEffect(() => {
    if (draft.text === "" && draft.uploads.length === 0) return localStorage.removeItem(key);
    try {
      localStorage.setItem(key, JSON.stringify(draft));
    } catch {
      // Over the browser's quota: the text is still in the box, and can still be sent.
    }
  }, [key, draft]);

  return state;
}
