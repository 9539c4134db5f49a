import type { Duplex } from "node:stream";
import type { Problem } from "@/protocol/api";

export const MAX_PROCESSES = 512;

export interface DaemonProcess {
  /** The daemon's stdin and stdout. */
  pipe: Duplex;
  /** The end of its stderr, to explain a start that failed. */
  errors(): string;
  /** Resolves when the sandbox and all its processes are gone. */
  kill(): Promise<void>;
}

/** A driver keeps volumes and starts the daemon on one. Everything else goes over the link. */
export interface Driver {
  name: "docker" | "bubblewrap";
  /** Makes the volume if it is new. */
  start(volume: string): Promise<DaemonProcess>;
  hasVolume(volume: string): Promise<boolean>;
  removeVolume(volume: string): Promise<void>;
  /** Removes what an earlier run on this data folder left behind, except these volumes. */
  sweep(keep: ReadonlySet<string>): Promise<void>;
  /** Turns the words of a failed start into a cause and a fix. */
  explain(failure: string): Problem;
}

export class SandboxUnavailable extends Error {
  constructor(readonly problem: Problem) {
    super(`${problem.cause} ${problem.fix}`);
  }
}

export function keepEnd(stream: NodeJS.ReadableStream): () => string {
  let end = "";
  stream.on("data", (chunk) => {
    end = (end + chunk).slice(-2000);
  });
  return () => end.trim();
}
