import { TerminalInput, type TerminalSize, type TerminalUpdate } from "@/protocol/socket";
import type { TerminalSession, TerminalViewer, WorkerApi } from "@/protocol/worker";
import type { Client } from "./socket";

/** How far the shell may run ahead of a screen. More would make Ctrl+C slow to show. */
const UNSHOWN_CHARACTERS = 128 * 1024;
/** A tab that has been frozen must not hold up the shell for the others. */
const PATIENCE_MS = 5000;

function viewerOf(socket: Client, task: string, onStuck: () => void): TerminalViewer {
  let unshown = 0;
  return (update: TerminalUpdate) => {
    const size = update.kind === "output" ? update.data.length : 0;
    unshown += size;
    const shown = new Promise<void>((resolve) => {
      socket.timeout(PATIENCE_MS).emit("terminal", task, update, (late) => {
        if (late && unshown > UNSHOWN_CHARACTERS) onStuck();
        unshown -= size;
        resolve();
      });
    });
    return unshown > UNSHOWN_CHARACTERS ? shown : undefined;
  };
}

/** Relays one terminal at a time. `allow` refuses a task that is not the caller's. */
export function serveTerminal(
  socket: Client,
  worker: WorkerApi,
  allow: (task: string) => Promise<unknown>,
): (task: string, size: TerminalSize) => Promise<void> {
  let current: { session?: TerminalSession } | undefined;
  function close(): void {
    current?.session?.close();
    current = undefined;
  }

  socket.on("terminal", (input) => {
    const parsed = TerminalInput.safeParse(input);
    if (parsed.success) current?.session?.send(parsed.data);
  });
  socket.on("closeTerminal", close).on("disconnect", close);

  return async (task, size) => {
    close();
    // Entered before the checks, so that a close that overtakes them still counts.
    const entry: typeof current = {};
    current = entry;
    await allow(task);
    // On reconnecting, the tab joins again and gets the screen as it then is.
    const viewer = viewerOf(socket, task, () => current === entry && socket.conn.close());
    entry.session = await worker.openTerminal(task, size, (update) => (current === entry ? viewer(update) : undefined));
    if (current !== entry) entry.session.close();
  };
}
