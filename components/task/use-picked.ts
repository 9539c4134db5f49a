import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { withQuery } from "@/components/client/api";
import type { Action } from "@/protocol/action";
import type { Thread } from "@/protocol/thread";
import type { Picked } from "./focus";

/** Browsers limit how often an address may change, and dragging the timeline would pass that. */
const ADDRESS_DELAY_MS = 250;

export const linkTo = ({ timeline }: Thread, action?: Action): string =>
  withQuery(location.origin + location.pathname, { action: action && timeline.indexOf(action) + 1 });

function fromAddress({ timeline, tree }: Thread): Picked {
  const query = new URLSearchParams(location.search);
  const action = timeline[Number(query.get("action")) - 1];
  if (action) return { action, tab: "activity" };
  const path = query.get("result") ?? "";
  const entry = tree.get(path)?.entry;
  return entry ? { tab: "results", result: { path, entry } } : {};
}

/** What the user has picked. The page's address names the action, so a reload or a link comes back to it. */
export function usePicked(thread: Thread): [Picked, Dispatch<SetStateAction<Picked>>] {
  const state = useState(() => fromAddress(thread));
  const [{ action }] = state;
  useEffect(() => {
    const timer = setTimeout(() => {
      const link = linkTo(thread, action);
      // With the state kept, the router does not take this for a navigation and drop one that is under way.
      if (link !== location.href) history.replaceState(history.state, "", link);
    }, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [thread, action]);
  return state;
}
