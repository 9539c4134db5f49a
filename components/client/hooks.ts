import { useCallback, useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import { messageOf } from "@/protocol/format";

interface Attempt {
  busy: boolean;
  error?: string;
  /** Never rejects: a failure becomes `error`. */
  run(work: () => Promise<unknown>): Promise<void>;
}

/** The state of something that the user asked for. */
export function useAttempt(): Attempt {
  const [state, setState] = useState<Omit<Attempt, "run">>({ busy: false });
  const run = useCallback(async (work: () => Promise<unknown>) => {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    }
  }, []);
  return { ...state, run };
}

/** The time, kept current while `ticking`. */
export function useNow(ticking: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setTick((tick) => tick + 1), 250);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

export function useMediaQuery(query: string): boolean {
  const [media] = useState(() => matchMedia(query));
  const subscribe = useCallback(
    (notify: () => void) => {
      media.addEventListener("change", notify);
      return () => media.removeEventListener("change", notify);
    },
    [media],
  );
  return useSyncExternalStore(subscribe, () => media.matches);
}

/** The last value that was not undefined. */
export function useLast<Value>(value: Value | undefined): Value | undefined {
  const [box] = useState({ value });
  if (value !== undefined) box.value = value;
  return box.value;
}

/** The value, once it has stood for a moment. */
export function useSettled<Value>(value: Value, milliseconds: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/** Hears keys anywhere on the page, before an editor does. A terminal keeps its keys. Returning true takes the key. */
export function useKeys(handle: (event: KeyboardEvent, target: Element) => boolean): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { target } = event;
    if (!(target instanceof Element) || target.closest("[data-own-keys]") || !handle(event, target)) return;
    event.preventDefault();
    event.stopPropagation();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener, true);
    return () => window.removeEventListener("keydown", listener, true);
  }, []);
}

/** Ctrl, or Cmd on a Mac, with this letter. */
export const isShortcut = (event: KeyboardEvent, letter: string, shift = false): boolean =>
  (isMac() ? event.metaKey : event.ctrlKey) &&
  !event.altKey &&
  event.shiftKey === shift &&
  event.key.toLowerCase() === letter;

const isMac = (): boolean => /Mac|iPhone|iPad/.test(navigator.userAgent);
export const shortcutName = (letter: string): string => `${isMac() ? "⌘" : "Ctrl"} ${letter}`;
