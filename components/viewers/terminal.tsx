import type { ITerminalOptions, Terminal as Xterm } from "@xterm/xterm";
import { type ReactNode, useEffect, useState } from "react";
import { t } from "@/components/text";
import { RESET, useXterm } from "./xterm";

const OPTIONS: ITerminalOptions = { convertEol: true, disableStdin: true, cursorInactiveStyle: "none" };

const PIECE_CHARACTERS = 4096;

/**
 * Makes the screen show a text, writing only what is new where it can. While xterm is busy, texts are skipped but for
 * the latest, so a flood of output builds no backlog.
 */
function createPainter(xterm: Xterm): { paint(text: string): void; repaint(): void } {
  let wanted = "";
  let shown: string | undefined;
  let busy = false;

  function flush(): void {
    if (busy || shown === wanted) return;
    const data = shown !== undefined && wanted.startsWith(shown) ? wanted.slice(shown.length) : RESET + wanted;
    shown = wanted;
    busy = true;
    // xterm pauses between writes, and never within one.
    for (let at = 0; at < data.length; at += PIECE_CHARACTERS) xterm.write(data.slice(at, at + PIECE_CHARACTERS));
    xterm.write("", () => {
      busy = false;
      requestAnimationFrame(flush);
    });
  }
  return {
    paint(text) {
      wanted = text;
      flush();
    },
    repaint() {
      shown = undefined;
      flush();
    },
  };
}

export default function Terminal({ text }: { text: string }): ReactNode {
  const { screen, xterm } = useXterm(t.computer.terminal, OPTIONS);
  const [painter, setPainter] = useState<ReturnType<typeof createPainter>>();

  useEffect(() => {
    if (!xterm) return;
    // Nothing is typed here, so keys keep their usual meaning: Tab leaves and Ctrl+C copies.
    xterm.attachCustomKeyEventHandler(({ type, key }) => {
      const lines = { ArrowUp: -1, ArrowDown: 1, PageUp: -xterm.rows, PageDown: xterm.rows }[key];
      if (type === "keydown" && lines) xterm.scrollLines(lines);
      return false;
    });
    const made = createPainter(xterm);
    // xterm does not wrap the cursor's line again by itself.
    xterm.onResize(made.repaint);
    setPainter(made);
  }, [xterm]);

  useEffect(() => painter?.paint(text), [painter, text]);
  return screen;
}
