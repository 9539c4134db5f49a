import { execFileSync } from "node:child_process";
import { constants, existsSync, openSync, readSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { RUNTIME } from "@/protocol/link/places";

const CHUNK_BYTES = 64 * 1024;
/** Linux lets a pipe grow to 1 MB. The bound keeps a background flood from holding `drain` for ever. */
const DRAIN_CHUNKS = 16;

const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
const free: string[] = [];
let made = 0;

function takeFifo(): string {
  const reused = free.pop();
  if (reused && existsSync(reused)) return reused;
  const path = `${RUNTIME}/${made++}.fifo`;
  execFileSync("/usr/bin/mkfifo", [path]);
  return path;
}

/**
 * A real pipe for a command's stdout and stderr. Node's own "pipes" are sockets, on which `> /dev/stderr` fails, and
 * with a plain file that same redirection would truncate the output.
 */
export class Pipe {
  readonly writeEnd: number;
  readonly closed: Promise<void>;
  onData: (chunk: Buffer) => void = () => {};
  private readonly readEnd: number;
  private readonly socket: Socket;

  constructor() {
    const path = takeFifo();
    this.readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    this.writeEnd = openSync(path, constants.O_WRONLY);
    const onread = { buffer, callback: (size: number) => this.onData(buffer.subarray(0, size)) };
    this.socket = new Socket({ fd: this.readEnd, readable: true, writable: false, onread } as SocketConstructorOpts);
    this.socket.on("error", () => {}).resume();
    this.closed = new Promise((resolve) => this.socket.on("close", () => resolve()));
    void this.closed.then(() => free.push(path));
  }

  /** Reads what is in the pipe now: after a process has exited, that is all it wrote. Says whether writers remain. */
  drain(): boolean {
    for (let chunks = 0; chunks < DRAIN_CHUNKS; chunks++) {
      if (this.socket.destroyed) return false;
      try {
        const size = readSync(this.readEnd, buffer);
        if (size === 0) return false;
        this.onData(buffer.subarray(0, size));
      } catch {
        return true;
      }
    }
    return true;
  }
}
