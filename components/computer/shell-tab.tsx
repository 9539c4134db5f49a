import type { ITerminalOptions, Terminal as Xterm } from "@xterm/xterm";
import { RotateCw } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { errorFrom } from "@/components/client/api";
import { socket } from "@/components/client/socket";
import { t } from "@/components/text";
import { Button, Spinner } from "@/components/ui/button";
import { RESET, useXterm } from "@/components/viewers/xterm";
import type { ServerMessages, TerminalUpdate } from "@/protocol/socket";

const OPTIONS: ITerminalOptions = { cursorBlink: true };
/** Well under what the socket takes in one message. */
const INPUT_PIECE = /.{1,16384}/gsu;

type State = Exclude<TerminalUpdate, { kind: "output" }>;

/** Ties the screen to the task's shell until the function that it returns is called. */
function connect(xterm: Xterm, task: string, setState: (state: State) => void): () => void {
  let typing = false;
  let ended = false;

  const onUpdate: ServerMessages["terminal"] = (id, update, shown) => {
    if (id !== task) return shown();
    if (update.kind === "output") return xterm.write(update.data, shown);
    shown();
    setState(update);
    typing = false;
    ended = update.kind === "ended";
    // Old output may hold questions to the terminal, whose answers would reach the shell as if typed.
    if (update.kind === "open") xterm.write(RESET + update.recent, () => (typing = !ended));
  };
  function open(): void {
    if (ended) return;
    socket.emit("openTerminal", task, { cols: xterm.cols, rows: xterm.rows }, (answer) => {
      if (answer.error) setState({ kind: "ended", error: errorFrom(0, answer).message });
    });
  }
  const sendSize = (): void =>
    void (socket.connected && socket.emit("terminal", { cols: xterm.cols, rows: xterm.rows }));
  const listeners = [
    xterm.onData((text) => {
      if (typing && socket.connected)
        for (const [data] of text.matchAll(INPUT_PIECE)) socket.emit("terminal", { data });
    }),
    xterm.onResize(sendSize),
  ];
  // Tabs share the shell, so it takes the size of the one in use.
  xterm.textarea?.addEventListener("focus", sendSize);
  socket.on("terminal", onUpdate).on("connect", open);
  if (socket.connected) open();
  return () => {
    for (const listener of listeners) listener.dispose();
    xterm.textarea?.removeEventListener("focus", sendSize);
    socket.off("terminal", onUpdate).off("connect", open);
    if (socket.connected) socket.emit("closeTerminal");
  };
}

/** The user's own shell in the task's sandbox. */
export default function ShellTab({ task, shown }: { task: string; shown: boolean }): ReactNode {
  const { screen, xterm } = useXterm(t.terminal.label, OPTIONS);
  const [state, setState] = useState<State>({ kind: "waiting", for: "sandbox" });
  const [attempt, setAttempt] = useState(0);

  useEffect(() => xterm && connect(xterm, task, setState), [xterm, task, attempt]);
  useEffect(() => {
    // As in other terminals, Ctrl+C copies while text is selected and Ctrl+V pastes. Shift+Tab leaves.
    xterm?.attachCustomKeyEventHandler(
      ({ key, ctrlKey, shiftKey }) =>
        !(ctrlKey && (key === "v" || (key === "c" && xterm.hasSelection()))) && !(shiftKey && key === "Tab"),
    );
  }, [xterm]);
  useEffect(() => void (shown && state.kind === "open" && xterm?.focus()), [xterm, shown, state.kind]);

  return (
    <div data-own-keys className="relative size-full">
      {screen}
      {state.kind !== "open" && (
        <div
          role="status"
          className="absolute inset-x-3 bottom-4 z-10 mx-auto flex min-h-11 w-fit animate-appear-late flex-wrap items-center justify-center gap-2.5 rounded-xl border bg-card px-3.5 py-1.5 text-small shadow-lg"
        >
          {state.kind === "waiting" ? (
            <>
              <Spinner className="size-3.5" />
              {t.thread.wait[state.for]}
            </>
          ) : (
            <>
              {state.error ? t.server.cause({ kind: "no_sandbox", message: state.error }) : t.terminal.ended}
              <Button icon={RotateCw} className="-mr-2" onClick={() => setAttempt(attempt + 1)}>
                {t.terminal.restart}
              </Button>
            </>
          )}
        </div>
      )}
    </div>
  );
}
