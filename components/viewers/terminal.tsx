import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { type ITheme, Terminal as Xterm } from "@xterm/xterm";
import { type ReactNode, useEffect, useRef, useState } from "react";
import useSWRImmutable from "swr/immutable";
import { t } from "@/components/text";
import { loadMonoFont, MONO_SIZE } from "./mono-font";

const THEME: ITheme = {
  background: "#161514",
  foreground: "#dedbd5",
  selectionBackground: "#fb923c55",
  red: "#f87171",
  green: "#4ade80",
  yellow: "#facc15",
  blue: "#7db1fb",
  magenta: "#d8a1f9",
  cyan: "#5fd7e6",
  brightBlack: "#a19d96",
  brightYellow: "#fb923c",
};
const RESET = "\x1bc";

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
    xterm.write(data, () => {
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
  const host = useRef<HTMLDivElement>(null);
  const { data: fontFamily } = useSWRImmutable("mono font", loadMonoFont);
  const [painter, setPainter] = useState<ReturnType<typeof createPainter>>();

  useEffect(() => {
    if (!host.current || !fontFamily) return;
    const xterm = new Xterm({
      fontFamily,
      fontSize: MONO_SIZE,
      lineHeight: 1.25,
      theme: THEME,
      convertEol: true,
      disableStdin: true,
      cursorInactiveStyle: "none",
      minimumContrastRatio: 4.5,
      scrollback: 10_000,
    });
    const fit = new FitAddon();
    xterm.loadAddon(fit);
    xterm.open(host.current);
    // Nothing is typed here, so keys keep their usual meaning: Tab leaves and Ctrl+C copies.
    xterm.attachCustomKeyEventHandler(({ type, key }) => {
      const lines = { ArrowUp: -1, ArrowDown: 1, PageUp: -xterm.rows, PageDown: xterm.rows }[key];
      if (type === "keydown" && lines) xterm.scrollLines(lines);
      return false;
    });
    xterm.textarea?.setAttribute("aria-label", t.computer.terminal);
    fit.fit();

    const made = createPainter(xterm);
    // xterm does not wrap the cursor's line again by itself.
    xterm.onResize(made.repaint);
    const resizes = new ResizeObserver(() => fit.fit());
    resizes.observe(host.current);
    setPainter(made);
    return () => {
      resizes.disconnect();
      xterm.dispose();
    };
  }, [fontFamily]);

  useEffect(() => painter?.paint(text), [painter, text]);

  return (
    <div className="size-full bg-terminal py-3 pl-3.5 [&_.xterm-viewport]:bg-transparent!">
      <div ref={host} className="size-full" />
    </div>
  );
}
