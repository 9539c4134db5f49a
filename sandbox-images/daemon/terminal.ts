import type { ServerHttp2Stream } from "node:http2";
import { createInterface } from "node:readline";
import { COMMAND_ENVIRONMENT, TOOLKIT } from "@/protocol/link/places";
import type { TerminalInput, TerminalSize } from "@/protocol/socket";
import { WORKSPACE } from "@/protocol/tree";
import { yieldToDaemon } from "./processes";

let session: number | undefined;

/** The id that the processes in the user's terminal share, while it is open. */
export const terminalSession = (): number | undefined => session;

/** The user's own shell. The request is a line of JSON for each input, and the response is what the shell prints. */
export async function openTerminal(stream: ServerHttp2Stream, size: TerminalSize): Promise<void> {
  // Loaded on use, so that a sandbox without a terminal does not pay for it.
  const { spawn } = await import("@lydell/node-pty");
  const { PAGER: _pager, GIT_TERMINAL_PROMPT: _prompt, ...env } = COMMAND_ENVIRONMENT;
  const shell = spawn("/bin/bash", ["--rcfile", `${TOOLKIT}/bashrc`], {
    ...size,
    name: "xterm-256color",
    cwd: WORKSPACE,
    env: { ...env, COLORTERM: "truecolor" },
  });
  yieldToDaemon(shell.pid);

  stream.respond();
  shell.onData((data) => stream.writable && !stream.write(data) && shell.pause());
  stream.on("drain", () => shell.resume());
  session = shell.pid;
  shell.onExit(() => {
    if (session === shell.pid) session = undefined;
    stream.end();
  });
  stream.on("close", () => shell.kill());
  createInterface({ input: stream })
    .on("error", () => {})
    .on("line", (line) => {
      try {
        const input: TerminalInput = JSON.parse(line);
        if ("data" in input) shell.write(input.data);
        else shell.resize(input.cols, input.rows);
      } catch {
        // The shell has just ended.
      }
    });
}
