import { messageOf } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { TerminalInput, TerminalSize, TerminalUpdate } from "@/protocol/socket";
import type { TerminalSession, TerminalViewer } from "@/protocol/worker";
import { type Shell, unlessLost } from "@/server/sandbox/sandbox";
import { abortable } from "./abortable";
import { type Claim, type Computer, type ComputerOptions, LONGEST_REST_MS } from "./computer";
import type { Workspace } from "./workspace";

/** For this long after it was used, a terminal keeps its sandbox from a task that is queueing. */
const IN_USE_MS = 60_000;
/** Files are saved when the shell has been quiet this long, and this often while the terminal is in use. */
const [QUIET_MS, SAVE_EVERY_MS] = [250, 3000];

/** The user's shell in a task's sandbox. Every tab sees the same one, and it outlives a reload. */
export class Terminal {
  private readonly viewers = new Set<TerminalViewer>();
  private running?: AbortController;
  private shell?: Shell;
  private waitingFor: "queued" | "sandbox" = "sandbox";
  private size: TerminalSize = { cols: 80, rows: 24 };
  private recent = "";
  private usedAt = 0;
  private claim?: Claim;
  private claimTimer?: NodeJS.Timeout;
  private saveTimer?: NodeJS.Timeout;
  private workspace?: Workspace;

  constructor(
    private readonly computer: Computer,
    private readonly options: ComputerOptions,
  ) {}

  attach(size: TerminalSize, viewer: TerminalViewer): TerminalSession {
    this.viewers.add(viewer);
    this.send(size);
    if (!this.running) void this.run();
    else void viewer(this.shell ? { kind: "open", recent: this.recent } : { kind: "waiting", for: this.waitingFor });
    return {
      send: (input) => this.viewers.has(viewer) && this.send(input),
      close: () => {
        if (!this.viewers.delete(viewer) || this.viewers.size > 0) return;
        // Nobody is left to wait in the queue for, or to keep the slot for.
        if (this.shell) this.release();
        else this.close();
      },
    };
  }

  close(): void {
    this.running?.abort();
    this.release();
  }

  private send(input: TerminalInput): void {
    if ("cols" in input) this.size = input;
    this.usedAt = Date.now();
    if (!this.shell) return;
    this.keepAwake();
    if ("data" in input && this.workspace) this.workspace.typedIn = true;
    this.shell.send(input);
  }

  private tell(update: TerminalUpdate): Promise<unknown> {
    return Promise.all([...this.viewers].map((viewer) => viewer(update)));
  }

  private waitFor(reason: "queued" | "sandbox"): void {
    this.waitingFor = reason;
    void this.tell({ kind: "waiting", for: reason });
  }

  private async run(): Promise<void> {
    const { computer } = this;
    this.running = new AbortController();
    const { signal } = this.running;
    const saving = setInterval(() => this.claim && this.save(), SAVE_EVERY_MS);
    let error: string | undefined;
    try {
      this.waitFor(computer.mustQueue ? "queued" : "sandbox");
      this.claim = computer.claim();
      await abortable(this.claim.admitted, signal);
      if (this.waitingFor === "queued") this.waitFor("sandbox");
      const workspace = await abortable(computer.open(), signal);
      await this.relay(await workspace.sandbox.openShell(this.size), workspace);
    } catch (cause) {
      if (!signal.aborted && !this.shell) error = messageOf(cause);
    }
    clearInterval(saving);
    this.release();
    this.running = this.shell = undefined;
    this.recent = "";
    void this.tell({ kind: "ended", error });
    this.viewers.clear();
  }

  private async relay(shell: Shell, workspace: Workspace): Promise<void> {
    this.shell = shell;
    this.workspace = workspace;
    this.send(this.size);
    void this.tell({ kind: "open", recent: "" });
    for await (const data of shell.output) {
      this.recent += data;
      if (this.recent.length > 2 * LIMITS.screenCharacters) this.recent = this.recent.slice(-LIMITS.screenCharacters);
      if (Date.now() - this.usedAt < LONGEST_REST_MS) this.keepAwake();
      this.saveSoon();
      await this.tell({ kind: "output", data });
    }
  }

  private keepAwake(): void {
    if (this.running?.signal.aborted || !this.computer.awake) return;
    this.claim ??= this.computer.claim();
    clearTimeout(this.claimTimer);
    this.claimTimer = setTimeout(
      () => this.release(),
      this.viewers.size > 0 ? Math.min(IN_USE_MS, this.options.idleMs) : 0,
    );
  }

  private release(): void {
    clearTimeout(this.claimTimer);
    this.claim?.release();
    this.claim = undefined;
  }

  private saveSoon(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.save(), QUIET_MS);
  }

  private save(): void {
    if (!this.computer.awake) return;
    this.workspace
      ?.commitFromTerminal()
      .catch(unlessLost)
      .catch((error) => this.options.logger.error({ err: error }, "could not save what a terminal changed"));
  }
}
