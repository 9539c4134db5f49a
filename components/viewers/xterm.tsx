import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { type ITerminalOptions, type ITheme, Terminal as Xterm } from "@xterm/xterm";
import { type ReactNode, useEffect, useRef, useState } from "react";
import useSWRImmutable from "swr/immutable";
import { loadMonoFont, MONO_SIZE } from "./mono-font";

const THEME: ITheme = {
  background: "#161514",
  foreground: "#dedbd5",
  overviewRulerBorder: "#161514",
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
export const RESET = "\x1bc";

/** A terminal that fits its room. `xterm` is there once its font is, and `options` must stay the same object. */
export function useXterm(label: string, options: ITerminalOptions): { screen: ReactNode; xterm?: Xterm } {
  const host = useRef<HTMLDivElement>(null);
  const { data: fontFamily } = useSWRImmutable("mono font", loadMonoFont);
  const [xterm, setXterm] = useState<Xterm>();

  useEffect(() => {
    if (!host.current || !fontFamily) return;
    const look = { fontFamily, fontSize: MONO_SIZE, lineHeight: 1.25, theme: THEME, minimumContrastRatio: 4.5 };
    const made = new Xterm({ ...look, scrollback: 10_000, overviewRuler: { width: 8 }, ...options });
    const fit = new FitAddon();
    made.loadAddon(fit);
    made.open(host.current);
    made.textarea?.setAttribute("aria-label", label);
    fit.fit();
    const resizes = new ResizeObserver(() => fit.fit());
    resizes.observe(host.current);
    setXterm(made);
    return () => {
      resizes.disconnect();
      made.dispose();
    };
  }, [fontFamily, label, options]);

  const screen = (
    <div className="size-full bg-terminal py-3 pl-3.5 [&_.xterm-viewport]:bg-transparent!">
      <div ref={host} className="size-full" />
    </div>
  );
  return { screen, xterm };
}
