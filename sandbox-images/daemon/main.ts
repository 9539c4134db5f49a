import { mkdirSync } from "node:fs";
import type { ClientHttp2Session } from "node:http2";
import { createServer, Socket } from "node:net";
import { Duplex, type Readable } from "node:stream";
import { messageOf } from "@/protocol/format";
import type {
  Answer,
  DerivedRequest,
  ExecFrame,
  ExecRequest,
  FileToolRequest,
  HostCall,
  JobCall,
  PushRequest,
  RemoveRequest,
  ScanResult,
} from "@/protocol/link/messages";
import { DAEMON_SOCKET, SANDBOXED_FLAG } from "@/protocol/link/places";
import { connectOver, readText, request, serveOver } from "@/protocol/link/transport";
import type { TerminalSize } from "@/protocol/socket";
import { STANDARD_FOLDERS, WORKSPACE } from "@/protocol/tree";
import { restoreDerived, writeDerived } from "./derived";
import { detach, exec } from "./exec";
import { useFileTool } from "./file-tools";
import { Jobs } from "./jobs";
import { killEverythingElse } from "./processes";
import { Scanner } from "./scanner";
import { forgetSpareShell, prepareShell } from "./shell";
import { openTerminal, terminalSession } from "./terminal";
import { move, pull, push, remove } from "./transfer";

const SHRINK_AFTER_MS = 3000;

if (!process.argv.includes(SANDBOXED_FLAG)) throw new Error("The daemon runs only inside a sandbox.");
// Out of reach of an agent's `pkill node`, and of polite signals. Unheard, SIGUSR1 would open Node's inspector.
process.title = "handiwork-daemon";
for (const name of ["SIGTERM", "SIGINT", "SIGHUP", "SIGUSR1"]) process.on(name, () => {});

const readJson = async <Value>(stream: Readable): Promise<Value> =>
  JSON.parse(await readText(stream, 64 * 1024 * 1024));

let host: ClientHttp2Session | undefined;
async function callHost(call: HostCall): Promise<Answer> {
  if (!host) throw new Error("the host has not connected");
  return readJson(await request(host, "call", call));
}

const jobs = new Jobs((call) => void callHost(call).catch(() => {}));
const scanner = new Scanner();

// An idle process never collects its garbage, so it would keep the size of its busiest moment.
const shrink = setTimeout(() => globalThis.gc?.(), SHRINK_AFTER_MS);

/** Commands reach the daemon here: one JSON call and one JSON answer for each connection. */
const commandServer = createServer({ allowHalfOpen: true }, async (socket) => {
  socket.on("error", () => {});
  const answer = await readJson<HostCall | JobCall>(socket)
    .then(async (call) => (call.kind === "job" ? { report: await jobs.answer(call) } : callHost(call)))
    .catch((error) => ({ error: messageOf(error) }));
  socket.end(JSON.stringify(answer));
});
commandServer.listen(DAEMON_SOCKET);

// Not process.stdout: on a pipe it writes synchronously, and a full pipe would freeze the daemon.
const link = Duplex.from({
  readable: process.stdin,
  writable: new Socket({ fd: 1, readable: false, writable: true }),
});
// The sandbox lives as long as its link, so a host that dies leaves nothing behind.
process.stdin.on("close", () => process.exit(0));
link.on("error", () => process.exit(0));

serveOver(link, {
  async reverse(stream) {
    stream.respond();
    host = connectOver(stream);
    prepareShell();
  },
  async ping() {},
  async exec(stream) {
    const input = await readJson<ExecRequest>(stream);
    stream.respond();
    const result = await exec(input, stream, jobs).catch((error) => {
      return { output: `${messageOf(error)}\n`, exitCode: 126, validText: true, cwd: input.cwd };
    });
    stream.end(`${JSON.stringify({ result } satisfies ExecFrame)}\n`);
  },
  detach: async (stream) => detach(await readJson(stream)),
  tool: async (stream) => useFileTool(await readJson<FileToolRequest>(stream)),
  async scan(stream): Promise<ScanResult> {
    const restored = restoreDerived();
    const result = await scanner.scan();
    // A scan ends each action, so the fork happens while the host and the model are busy.
    stream.once("close", prepareShell);
    shrink.refresh();
    return { ...result, restored };
  },
  pull: async (stream) => pull(await readJson(stream), stream),
  push: (stream, input) => push(input as PushRequest, stream),
  async remove(stream) {
    for (const removal of await readJson<RemoveRequest[]>(stream)) remove(removal);
  },
  move: async (stream) => move(await readJson(stream)),
  terminal: (stream, size) => openTerminal(stream, size as TerminalSize),
  async layOut() {
    for (const folder of STANDARD_FOLDERS) mkdirSync(`${WORKSPACE}/${folder}`, { recursive: true });
  },
  async derived(stream) {
    for (const { name, text } of await readJson<DerivedRequest[]>(stream)) writeDerived(name, text);
  },
  async clear(stream) {
    const spareTerminal = await readJson<boolean>(stream);
    jobs.forgetAll();
    forgetSpareShell();
    await killEverythingElse(spareTerminal ? terminalSession() : undefined);
  },
});
