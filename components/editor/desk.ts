import { useSyncExternalStore } from "react";
import { taskApi } from "@/components/client/api";
import { deskKey } from "@/components/client/kept";
import { socket } from "@/components/client/socket";
import { isWithin, movedPath } from "@/protocol/tree";

/** Typing that is not saved. `base` is the blob that it began from, and `text` is as the editor holds it. */
export interface Unsaved {
  base: string;
  text: string;
}

interface State {
  tabs: string[];
  unsaved: ReadonlyMap<string, Unsaved>;
}

const STORE_AFTER_MS = 300;

/** A task's open files. It outlives the page's components, and a reload of this browser tab. */
export class Desk {
  state: State;
  private readonly listeners = new Set<() => void>();
  private timer?: ReturnType<typeof setTimeout>;

  private readonly key: string;

  constructor(api: string) {
    const key = deskKey(api);
    this.key = key;
    socket.on("removed", (task) => taskApi(task) === api && this.close(""));
    const { tabs = [], unsaved = [] } = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    this.state = { tabs, unsaved: new Map(unsaved) };
    window.addEventListener("beforeunload", (event) => {
      if (this.timer) this.store();
      if (this.state.unsaved.size > 0) event.preventDefault();
    });
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  private store(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      sessionStorage.setItem(this.key, JSON.stringify({ ...this.state, unsaved: [...this.state.unsaved] }));
    } catch {
      // Over the browser's quota. The text is still in memory, and leaving the page asks first.
    }
  }

  private set(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.timer ??= setTimeout(() => this.store(), STORE_AFTER_MS);
    for (const listener of this.listeners) listener();
  }

  open(path: string): void {
    if (!this.state.tabs.includes(path)) this.set({ tabs: [...this.state.tabs, path] });
  }

  /** Closes the file, or all under the folder, with whatever is unsaved there. */
  close(root: string): void {
    const { tabs, unsaved } = this.state;
    this.set({
      tabs: tabs.filter((path) => !isWithin(path, root)),
      unsaved: new Map([...unsaved].filter(([path]) => !isWithin(path, root))),
    });
  }

  keep(path: string, typing: Unsaved | undefined): void {
    const unsaved = new Map(this.state.unsaved);
    if (typing) unsaved.set(path, typing);
    else if (!unsaved.delete(path)) return;
    this.set({ unsaved });
    if (typing) this.open(path);
  }

  move(from: string, to: string): void {
    const { tabs, unsaved } = this.state;
    this.set({
      tabs: [...new Set(tabs.map((path) => movedPath(path, from, to)))],
      unsaved: new Map([...unsaved].map(([path, typing]) => [movedPath(path, from, to), typing])),
    });
  }
}

const desks = new Map<string, Desk>();

export function useDesk(api: string): [Desk, State] {
  const desk = desks.get(api) ?? new Desk(api);
  desks.set(api, desk);
  return [desk, useSyncExternalStore(desk.subscribe, () => desk.state)];
}
