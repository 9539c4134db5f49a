import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { onlyPlans, readCall, splitPlanCommands } from "@/protocol/action";
import type { EventBody, Step, TaskEvent, TaskStatus } from "@/protocol/events";
import { type Block, emptyThread, foldThread, type Thread, workspaceAt } from "@/protocol/thread";

const agent = "lead";
const SEEDED = { seed: 20270102, numRuns: 200 };

const status = (to: TaskStatus): EventBody => ({ type: "status", status: to });
const message = (text: string): EventBody => ({
  type: "message",
  id: text,
  text,
  attachments: [],
  timeZone: "UTC",
  web: false,
});

function reply(text: string, command?: string): EventBody {
  const calls = command === undefined ? [] : [{ id: "call", name: "bash", arguments: JSON.stringify({ command }) }];
  return { type: "reply", agent, seen: 0, model: "m", text, reasoning: "", calls, cutOff: false };
}

const STATES: Record<string, Step["status"]> = { ">": "in_progress", x: "completed", "-": "skipped", "!": "blocked" };

/** One character for each step, as in TODO.md. */
function plan(states: string, firstId = 1): EventBody {
  const steps = [...states].map((state, index) => ({
    id: firstId + index,
    title: "",
    status: STATES[state] ?? "not_started",
  }));
  return { type: "plan", agent, steps };
}

function file(path: string, content: string | null): EventBody {
  const entry = content === null ? null : ({ kind: "file", blob: content, size: 1, mode: 0o644 } as const);
  return { type: "files", author: agent, changes: [{ path, entry }] };
}

interface Run {
  command: string;
  text?: string;
  during?: EventBody[];
  outcome?: "ok" | "failed";
}

function logOf(parts: (EventBody | Run)[]): TaskEvent[] {
  const bodies = parts.flatMap((part, action): EventBody[] => {
    if ("type" in part) return [part];
    return [
      reply(part.text ?? "", part.command),
      { type: "action_started", agent, action, call: "call" },
      ...(part.during ?? []).map((body) => ({ ...body, action })),
      { type: "action_finished", agent, action, outcome: part.outcome ?? "ok", text: "" },
    ];
  });
  return bodies.map((body, index) => ({ ...body, task: "task", seq: index + 1, at: index * 1000 }));
}

function foldAll(events: TaskEvent[]): Thread {
  const thread = emptyThread();
  for (const event of events) foldThread(thread, event);
  return thread;
}

function outline(block: Block): unknown {
  if (block.kind === "step") return { [block.id]: block.items.map(outline) };
  if (block.kind === "results") return block.files.map(({ path }) => path);
  if (block.kind === "action") return `$ ${block.call.command}`;
  if (block.kind === "retry") return `retry ${block.event.attempt}`;
  return block.kind === "mark" ? block.what : block.kind === "said" ? block.text : block.event.text;
}

const shown = (...parts: (EventBody | Run)[]): unknown[] => foldAll(logOf(parts)).blocks.map(outline);
const planned: Run = { command: "plan set a b c", during: [plan(">  ")] };

describe("the thread", () => {
  test("an action belongs to the step in progress after the plan commands that lead it", () => {
    expect(
      shown(
        { ...planned, text: "Here goes." },
        { command: "one && plan mark 1 completed", during: [plan("x> ")] },
        { command: "plan mark 2 completed; two; plan mark 3 completed", during: [plan("xx>"), plan("xxx")] },
        reply("Done."),
      ),
    ).toEqual([
      "Here goes.",
      { 1: ["$ one && plan mark 1 completed"] },
      { 2: [] },
      { 3: ["$ plan mark 2 completed; two; plan mark 3 completed"] },
      "Done.",
    ]);
  });

  test("a plan command gets a chip only if it fails", () => {
    expect(shown(planned, { command: "plan" }, { command: "plan mark 9", outcome: "failed" })).toEqual([
      { 1: ["$ plan mark 9"] },
    ]);
  });

  test("words that lead into the next step, and an answer, never fold away", () => {
    expect(
      shown(
        planned,
        { text: "Looking.", command: "ls" },
        { text: "Now the chart.", command: "plan mark 1 completed", during: [plan("x> ")] },
        reply("Which colour?"),
      ),
    ).toEqual([{ 1: ["Looking.", "$ ls"] }, "Now the chart.", { 2: [] }, "Which colour?"]);
  });

  test("a step goes on below a message, and a new plan leaves the old steps where they were", () => {
    const replanned = { command: "plan set d && three", during: [plan(">", 4)] };
    expect(shown(planned, { command: "one" }, message("Wait"), { command: "two" }, replanned)).toEqual([
      { 1: ["$ one"] },
      "Wait",
      { 1: ["$ two"] },
      { 4: ["$ plan set d && three"] },
    ]);
  });

  test("a step skipped ahead of time keeps its place", () => {
    expect(shown(planned, plan(">- "), { command: "one" }, plan("!->"))).toEqual([
      { 1: ["$ one"] },
      { 2: [] },
      { 3: [] },
    ]);
  });

  test("each turn delivers the results that it made or changed and that still exist", () => {
    expect(
      shown(
        ...[file("outputs/a", "1"), file("outputs/b", "1"), file("outputs/gone", "1"), file("temp/c", "1")],
        ...[file("outputs/gone", null), status("paused"), status("done")],
        ...[file("outputs/a", "1"), file("outputs/b", "2"), status("stopped"), status("running"), status("done")],
      ),
    ).toEqual([["outputs/a", "outputs/b"], "stopped", ["outputs/b"]]);
  });

  test("retries of one request share a line", () => {
    const retry = (attempt: number): EventBody => ({ type: "retry", agent, attempt, of: 5, waitMs: 1, reason: "" });
    expect(shown(retry(1), retry(2), reply("Hi"), retry(1))).toEqual(["retry 2", "Hi", "retry 1"]);
  });

  test("working time leaves out pauses and the time that a server was down", () => {
    const log = logOf([
      status("running"),
      reply("a"),
      status("paused"),
      status("running"),
      status("running"),
      status("done"),
    ]);
    expect(foldAll(log).workedMs).toBe(3000);
  });

  test("in any log, nothing is lost, repeated or reordered, and the past is a fold of its start", () => {
    const anyPlan = fc.tuple(fc.stringMatching(/^[x> !-]{1,4}$/), fc.constantFrom(1, 5)).map((args) => plan(...args));
    const anyFile = fc
      .tuple(fc.constantFrom("outputs/a", "temp/b"), fc.constantFrom("1", "2", null))
      .map((args) => file(...args));
    const anyPart = fc.oneof(
      anyFile.map((change) => ({ ...change, author: "user", via: "editor" as const })),
      fc.constantFrom(message("m"), reply("r"), status("running"), status("done"), status("stopped")),
      ...[1, 2].map(() =>
        fc.record({
          command: fc.constantFrom(
            "ls",
            "plan mark 1 completed",
            "plan set a; plan mark 1 skipped && ls",
            "ls; plan set a",
          ),
          text: fc.constantFrom("", "words"),
          during: fc.array(fc.oneof(anyPlan, anyFile), { maxLength: 3 }),
          outcome: fc.constantFrom("ok" as const, "failed" as const),
        }),
      ),
    );
    fc.assert(
      fc.property(fc.array(anyPart, { maxLength: 25, size: "max" }), fc.nat(), (parts, pick) => {
        const log = logOf(parts);
        const thread = foldAll(log);
        const flat = thread.blocks.flatMap((block): Block[] => (block.kind === "step" ? block.items : [block]));
        const seqs = (...kinds: string[]): number[] =>
          flat.filter(({ kind }) => kinds.includes(kind)).map(({ seq }) => seq);

        expect(seqs("said", "message")).toEqual(
          log
            .filter((event) => (event.type === "reply" || event.type === "message") && event.text)
            .map(({ seq }) => seq),
        );
        expect(seqs("action")).toEqual(thread.timeline.map(({ seq }) => seq));
        expect(thread.timeline.filter(({ byUser }) => !byUser).map(({ number }) => parts[number])).toEqual(
          parts.filter((part) => "command" in part && (part.command.includes("ls") || part.outcome === "failed")),
        );

        const seq = pick % (log.length + 1);
        const { tree, plan: steps } = foldAll(log.slice(0, seq));
        expect(workspaceAt(thread, seq)).toEqual({ tree, plan: steps });

        // What the computer shows on seeking to an action is what it showed when that action had just ended.
        for (const [index, action] of thread.timeline.entries()) {
          const then = foldAll(log.slice(0, action.end));
          expect(then.timeline[index]).toEqual(action);
          expect(workspaceAt(thread, action.end ?? 0)).toEqual({ tree: then.tree, plan: then.plan });
        }
      }),
      SEEDED,
    );
  });
});

describe("reading a call", () => {
  test.each([
    [`plan set "a && b" 'c; d' && ls`, 1, "ls"],
    ["plan set a \\\n b\nplan mark 1 completed >/dev/null 2>&1; cat <<E\nplan set\nE", 2, "cat <<E\nplan set\nE"],
    ["cd /workspace && plan mark 1 completed", 1, ""],
    ["plan; ls", 0, "ls"],
    ["plan | head", 0, "plan | head"],
    ["planet set", 0, "planet set"],
  ])("%j", (command, changes, rest) => {
    expect(splitPlanCommands(command)).toEqual({ changes, rest });
  });

  test("a plan command stays hidden at every point while it is typed", () => {
    const command = String.raw`plan set "Read \"it\" && think" 'Write; send'`;
    for (let end = "plan".length; end <= command.length; end++) {
      const call = readCall({ name: "bash", arguments: JSON.stringify({ command: command.slice(0, end) }) });
      expect(onlyPlans(call), call.command).toBe(true);
    }
  });

  test("a file that is being typed is always a start of the finished file", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary-ascii", size: "medium" }), fc.nat(), (content, cut) => {
        const json = JSON.stringify({ path: "/workspace/a.txt", content });
        expect(readCall({ name: "write", arguments: json })).toMatchObject({ path: "a.txt", content });
        const typed = readCall({ name: "write", arguments: json.slice(0, cut % json.length) }).content;
        expect(content.slice(0, typed.length)).toBe(typed);
      }),
      SEEDED,
    );
  });

  test.each(["", "null", "[1]", "nonsense", '{"command": 3}'])("the arguments %j read as empty", (json) => {
    expect(readCall({ name: "bash", arguments: json })).toMatchObject({ command: "", path: "", raw: json });
  });
});
