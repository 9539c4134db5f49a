import type { ClientHttp2Session } from "node:http2";
import { PassThrough, Readable } from "node:stream";
import { z } from "zod";
import type { Move } from "@/protocol/events";
import { messageOf } from "@/protocol/format";
import type {
  Answer,
  DerivedRequest,
  ExecRequest,
  FileToolRequest,
  PushRequest,
  RemoveRequest,
} from "@/protocol/link/messages";
import { ExecFrame, type ExecResult, FileToolResult, HostCall, ScanResult } from "@/protocol/link/messages";
import { connectOver, RemoteError, readText, request, serveOver } from "@/protocol/link/transport";
import type { TerminalInput, TerminalSize } from "@/protocol/socket";
import { type DaemonProcess, type Driver, SandboxUnavailable } from "./driver";

const START_TIMEOUT_MS = 60_000;
const PING_EVERY_MS = 5_000;
const MISSED_PINGS = 4;
const MESSAGE_BYTES = 1024 * 1024;
const UNREAD_INPUT_BYTES = 16 * 1024 * 1024;
const SCAN_BYTES = 64 * 1024 * 1024;

export class SandboxLost extends Error {
  constructor() {
    super("The sandbox stopped unexpectedly.");
  }
}

export function unlessLost(error: unknown): void {
  if (!(error instanceof SandboxLost)) throw error;
}

export interface Shell {
  /** Ends with the shell or the sandbox. Reading it slowly slows the shell down. */
  output: AsyncIterable<string>;
  send(input: TerminalInput): void;
}

/** The host's end of the link to one daemon. Nothing that comes up it is trusted. */
export class Sandbox {
  /** Set by whoever owns the sandbox. */
  onCall: (call: HostCall) => Promise<Answer> = async () => ({ error: "This sandbox belongs to no task." });
  /** Resolves when the sandbox is gone, for whatever reason. */
  readonly ended: Promise<void>;
  alive = true;
  private readonly session: ClientHttp2Session;

  private constructor(
    readonly volume: string,
    private readonly daemon: DaemonProcess,
  ) {
    this.session = connectOver(daemon.pipe);
    daemon.pipe.on("error", () => this.end()).on("end", () => this.end());
    // Counted in ticks and not in time, so that a host that slept does not blame the daemon.
    let missed = 0;
    const pinger = setInterval(() => {
      if (++missed > MISSED_PINGS) return this.end();
      this.call("ping", null, z.null()).then(() => (missed = 0), ignore);
    }, PING_EVERY_MS).unref();
    this.ended = new Promise((resolve) => this.session.on("close", resolve)).then(() => {
      this.alive = false;
      clearInterval(pinger);
      // If the engine has gone too, the sweep at the next start removes what is left.
      return daemon.kill().catch(ignore);
    });
  }

  private end(): void {
    this.alive = false;
    this.session.destroy();
    this.daemon.pipe.destroy();
  }

  static async start(driver: Driver, volume: string): Promise<Sandbox> {
    let daemon: DaemonProcess | undefined;
    let sandbox: Sandbox | undefined;
    const timer = setTimeout(() => sandbox?.end(), START_TIMEOUT_MS);
    try {
      daemon = await driver.start(volume);
      sandbox = new Sandbox(volume, daemon);
      await sandbox.openReverse();
      return sandbox;
    } catch (error) {
      await sandbox?.stop();
      throw new SandboxUnavailable(driver.explain(daemon?.errors() || messageOf(error)));
    } finally {
      clearTimeout(timer);
    }
  }

  /** A second session inside one stream, on which the daemon is the client. */
  private async openReverse(): Promise<void> {
    const stream = await request(this.session, "reverse", null, new PassThrough());
    serveOver(stream, {
      call: async (incoming) => this.onCall(HostCall.parse(JSON.parse(await readText(incoming, MESSAGE_BYTES)))),
    });
  }

  /** Any failure but the daemon's own refusal means that the link is broken, or the daemon no longer ours. */
  private async guarded<Value>(work: () => Promise<Value>): Promise<Value> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof RemoteError) throw error;
      this.end();
      throw new SandboxLost();
    }
  }

  private call<Value>(
    route: string,
    input: unknown,
    schema: z.ZodType<Value>,
    maxBytes = MESSAGE_BYTES,
  ): Promise<Value> {
    return this.guarded(async () =>
      schema.parse(JSON.parse(await readText(await request(this.session, route, input), maxBytes))),
    );
  }

  exec(input: ExecRequest, onOutput: (text: string) => void): Promise<ExecResult> {
    return this.guarded(async () => {
      const stream = await request(this.session, "exec", input);
      let result: ExecResult | undefined;
      let partial = "";
      for await (const chunk of stream.setEncoding("utf8")) {
        const lines = (partial + chunk).split("\n");
        partial = lines.pop() ?? "";
        if (partial.length > MESSAGE_BYTES) break;
        for (const frame of lines.map((line) => ExecFrame.parse(JSON.parse(line)))) {
          if ("text" in frame) onOutput(frame.text);
          else result = frame.result;
        }
      }
      if (!result) throw new SandboxLost();
      return result;
    });
  }

  /** Ends the wait for a running command, which goes on as a job. */
  async detach(action: number): Promise<void> {
    await this.call("detach", action, z.null());
  }

  useFileTool(input: FileToolRequest): Promise<FileToolResult> {
    return this.call("tool", input, FileToolResult);
  }

  scan(): Promise<ScanResult> {
    return this.call("scan", null, ScanResult, SCAN_BYTES);
  }

  /** Rejects with a RemoteError if the file cannot be read or is longer than `maxBytes`. */
  async *pull(path: string, maxBytes: number): AsyncGenerator<Buffer> {
    const stream = await this.guarded(() => request(this.session, "pull", path));
    const chunks: AsyncIterator<Buffer> = stream[Symbol.asyncIterator]();
    try {
      for (let size = 0; ; ) {
        const { done, value } = await this.guarded(() => chunks.next());
        // A link that closes looks like the end of the file.
        if (!this.alive) throw new SandboxLost();
        if (done) return;
        size += value.length;
        if (size > maxBytes) throw new RemoteError(`${path} is over ${maxBytes} bytes`);
        yield value;
      }
    } finally {
      stream.destroy();
    }
  }

  async push(input: PushRequest, bytes: Readable = Readable.from([])): Promise<void> {
    await this.guarded(async () => readText(await request(this.session, "push", input, bytes), MESSAGE_BYTES));
  }

  async remove(removals: RemoveRequest[]): Promise<void> {
    if (removals.length > 0) await this.call("remove", removals, z.null());
  }

  async move({ from, to }: Move): Promise<void> {
    await this.call("move", { from, to }, z.null());
  }

  async openShell(size: TerminalSize): Promise<Shell> {
    const inputs = new PassThrough();
    const stream = await this.guarded(() => request(this.session, "terminal", size, inputs));
    return {
      output: stream.setEncoding("utf8"),
      send(input) {
        // A daemon that has stopped reading must not make the host hoard what is typed.
        if (inputs.writable && inputs.writableLength < UNREAD_INPUT_BYTES) inputs.write(`${JSON.stringify(input)}\n`);
      },
    };
  }

  /** Makes the standard folders of a new workspace. */
  async layOut(): Promise<void> {
    await this.call("layOut", null, z.null());
  }

  async writeDerived(files: DerivedRequest[]): Promise<void> {
    await this.call("derived", files, z.null());
  }

  /** Ends every process but the daemon and, if asked, those in the user's terminal. */
  async clear(spareTerminal: boolean): Promise<void> {
    await this.call("clear", spareTerminal, z.null());
  }

  stop(): Promise<void> {
    this.end();
    return this.ended;
  }
}

function ignore(): void {}
