import { type Action, type Call, onlyPlans, readCall, splitPlanCommands } from "./action";
import type { Cause, Entry, EventOf, Step, TaskEvent, TaskStatus } from "./events";
import { currentStep } from "./plan";
import { blobOf, foldTree, isResult, type Tree } from "./tree";

export interface WorkspaceFile {
  path: string;
  entry: Entry;
}

/** What can stand under a step. `seq` is the event that made it. */
export type Item =
  | Action
  | { kind: "said"; seq: number; reply: number; text: string; reasoning: string }
  | { kind: "retry"; seq: number; event: EventOf<"retry"> }
  | { kind: "mark"; seq: number; what: "stopped" | "sandbox_lost" };

/** A step that is interrupted, by a message for one, goes on in a new block. */
export interface StepBlock {
  kind: "step";
  seq: number;
  id: number;
  items: Item[];
}

export type Block =
  | Item
  | StepBlock
  | { kind: "message"; seq: number; event: EventOf<"message"> }
  | { kind: "question"; seq: number; event: EventOf<"question"> }
  | { kind: "forked"; seq: number; from: string }
  | { kind: "results"; seq: number; files: WorkspaceFile[] };

/** What the screen shows of a task. */
export interface Thread {
  seq: number;
  /** When the last event was stored. */
  at: number;
  title: string;
  example?: string;
  status: TaskStatus;
  cause?: Cause;
  /** Time spent running, up to `at`. */
  workedMs: number;
  replies: number;
  blocks: Block[];
  /** The actions that have a chip, in the order in which they got it. */
  timeline: Action[];
  plan: Step[];
  /** Every step that has a block, as it last stood, with its latest block. */
  steps: Map<number, { step: Step; block: StepBlock }>;
  tree: Tree;
  /** The results of the last turn, until another begins. */
  delivered: WorkspaceFile[];
  messageIds: Set<string>;
  /** The calls of the last reply that have not started. */
  waitingCalls: { id: string; call: Call }[];
  /** The model is to be asked again. */
  retry?: EventOf<"retry">;
  /** Not answered yet. */
  question?: EventOf<"question">;
  actions: Map<number, Action>;
  running: Map<number, Placement>;
  /** The events that `workspaceAt` needs. */
  history: TaskEvent[];
  changedResults: Set<string>;
}

interface Placement {
  action: Action;
  /** The list that holds its chip, if it has one. */
  list?: Block[];
  /** Leading `plan` commands that have yet to take effect. */
  planChanges: number;
}

export function emptyThread(): Thread {
  return {
    seq: 0,
    at: 0,
    title: "",
    status: "queued",
    workedMs: 0,
    replies: 0,
    blocks: [],
    timeline: [],
    plan: [],
    steps: new Map(),
    tree: new Map(),
    delivered: [],
    messageIds: new Set(),
    waitingCalls: [],
    actions: new Map(),
    running: new Map(),
    history: [],
    changedResults: new Set(),
  };
}

function openStep(thread: Thread, step: Step): StepBlock {
  const block: StepBlock = { kind: "step", seq: thread.seq, id: step.id, items: [] };
  thread.blocks.push(block);
  thread.steps.set(step.id, { step, block });
  return block;
}

/** The block at the end of the thread, if it is that of the step in progress. */
export function activeBlock({ blocks, plan }: Thread): StepBlock | undefined {
  const last = blocks.at(-1);
  return last?.kind === "step" && last.id === currentStep(plan)?.id ? last : undefined;
}

/** Where new work goes: under the step in progress, or else at the top level. */
function workList(thread: Thread): Block[] {
  const step = currentStep(thread.plan);
  return step ? (activeBlock(thread) ?? openStep(thread, step)).items : thread.blocks;
}

function place(thread: Thread, placement: Placement): void {
  if (!placement.list) thread.timeline.push(placement.action);
  placement.list = workList(thread);
  placement.list.push(placement.action);
  placement.action.step = currentStep(thread.plan)?.id;
}

function foldPlan(thread: Thread, { steps, action }: EventOf<"plan">): void {
  const placement = action === undefined ? undefined : thread.running.get(action);
  const leads = placement && placement.planChanges-- > 0;
  const moves = leads && placement.list;
  if (moves) moves.splice(moves.lastIndexOf(placement.action), 1);

  const current = currentStep(steps);
  const left = activeBlock(thread);
  // Words that lead from one step to the next stand between them, or they would fold away before they were read.
  if (leads && left?.id !== current?.id && left?.items.at(-1)?.kind === "said")
    thread.blocks.push(...left.items.splice(-1));

  thread.plan = steps;
  // A later step that is skipped ahead of time waits for its turn, so that the thread keeps the plan's order.
  const reached = current ? steps.indexOf(current) : steps.length;
  for (const [index, step] of steps.entries()) {
    const known = thread.steps.get(step.id);
    if (known) known.step = step;
    else if (index <= reached && step.status !== "not_started") openStep(thread, step);
  }
  if (moves) place(thread, placement);
}

function newAction({ seq, at }: Thread, number: number, call = readCall({ name: "", arguments: "" })): Action {
  return { kind: "action", seq, revision: seq, at, number, call, commands: [], changes: new Map() };
}

/** A change of many files is several events in one write, and one point of the timeline. */
function userAction(thread: Thread, { seq, at, via }: EventOf<"files">): Action {
  const last = thread.timeline.at(-1);
  const goesOn = last && last.byUser === via && last.at === at && last.end === seq - 1;
  const action = goesOn ? last : newAction(thread, 0);
  if (!goesOn) {
    const within = thread.status === "running" ? activeBlock(thread) : undefined;
    action.step = within?.id;
    (within?.items ?? thread.blocks).push(action);
    thread.timeline.push(action);
  }
  return Object.assign(action, { byUser: via, end: seq, revision: seq });
}

function startAction(thread: Thread, { action: number, call: id }: EventOf<"action_started">): void {
  const index = thread.waitingCalls.findIndex((waiting) => waiting.id === id);
  const [waiting] = index < 0 ? [] : thread.waitingCalls.splice(index, 1);
  const action = newAction(thread, number, waiting?.call);
  const { call } = action;
  const placement = { action, planChanges: splitPlanCommands(call.command).changes };
  thread.actions.set(number, action);
  thread.running.set(number, placement);
  if (!onlyPlans(call)) place(thread, placement);
}

function finishAction(thread: Thread, event: EventOf<"action_finished">): void {
  const placement = thread.running.get(event.action);
  if (!placement) return;
  thread.running.delete(event.action);
  Object.assign(placement.action, { result: event, end: event.seq });
  if (!placement.list && event.outcome === "failed") place(thread, placement);
}

function noteChanges(thread: Thread, { changes }: EventOf<"files">, action?: Action): void {
  for (const { path, entry } of changes) {
    const before = thread.tree.get(path)?.entry;
    action?.changes.set(path, { before, ...action.changes.get(path), after: entry ?? undefined });
    const same = blobOf(entry) !== undefined && blobOf(entry) === blobOf(before);
    if (entry && isResult(path, entry) && !same && !action?.byUser) thread.changedResults.add(path);
  }
}

function foldStatus(thread: Thread, { seq, status, cause }: EventOf<"status">): void {
  Object.assign(thread, { status, cause, retry: undefined });
  if (status === "queued" || status === "running") thread.delivered = [];
  if (status === "queued" || status === "running" || status === "paused" || status === "waiting") return;

  thread.waitingCalls = [];
  if (status === "stopped") thread.blocks.push({ kind: "mark", seq, what: "stopped" });
  thread.delivered = [...thread.changedResults].flatMap((path) => {
    const entry = thread.tree.get(path)?.entry;
    return entry && isResult(path, entry) ? [{ path, entry }] : [];
  });
  thread.changedResults.clear();
  if (thread.delivered.length > 0) thread.blocks.push({ kind: "results", seq, files: thread.delivered });
}

/** Changes `thread` in place, so that a log folds in linear time. `seq` and `revision` tell a view what is new. */
export function foldThread(thread: Thread, event: TaskEvent): void {
  const { seq, at } = event;
  // A running task that starts again had lost its server, and did no work meanwhile.
  const restarts =
    event.type === "forked" || (event.type === "status" && (event.status === "running" || event.status === "queued"));
  if (thread.status === "running" && !restarts) thread.workedMs += Math.max(0, at - thread.at);
  Object.assign(thread, { seq, at });

  const number = event.type === "job_ended" ? event.job : "action" in event ? event.action : undefined;
  const action = number === undefined ? undefined : thread.actions.get(number);
  if (action) action.revision = seq;
  if (event.type === "message" || event.type === "files" || event.type === "plan") thread.history.push(event);

  switch (event.type) {
    case "created":
      thread.title = event.title;
      thread.example = event.example;
      break;
    case "titled":
      thread.title = event.title;
      break;
    case "forked":
      thread.title = event.title;
      if (thread.blocks.length === 0) thread.example = undefined;
      thread.blocks.push({ kind: "forked", seq, from: event.from });
      break;
    case "question":
      thread.question = event;
      thread.blocks.push({ kind: "question", seq, event });
      break;
    case "status":
      foldStatus(thread, event);
      break;
    case "message":
      thread.question = undefined;
      thread.messageIds.add(event.id);
      thread.blocks.push({ kind: "message", seq, event });
      break;
    case "reply": {
      const { text, reasoning, calls } = event;
      thread.replies++;
      thread.retry = undefined;
      thread.waitingCalls = calls.map((call) => ({ id: call.id, call: readCall(call) }));
      if (text.trim() === "" && reasoning.trim() === "") break;
      // An answer is never folded away inside a step.
      (calls.length > 0 ? workList(thread) : thread.blocks).push({
        kind: "said",
        seq,
        reply: thread.replies,
        text,
        reasoning,
      });
      break;
    }
    case "retry": {
      const list = workList(thread);
      if (thread.retry && list.at(-1)?.kind === "retry") list.pop();
      list.push({ kind: "retry", seq, event });
      thread.retry = event;
      break;
    }
    case "action_started":
      startAction(thread, event);
      break;
    case "action_finished":
      finishAction(thread, event);
      break;
    case "command":
      action?.commands.push({ name: event.name, report: event.report });
      break;
    case "plan":
      foldPlan(thread, event);
      break;
    case "files":
      noteChanges(thread, event, event.via && !action ? userAction(thread, event) : action);
      break;
    case "job_ended":
      if (action) action.jobEnd = { exitCode: event.exitCode };
      break;
    case "sandbox":
      if (event.state === "lost" && thread.status === "running") {
        workList(thread).push({ kind: "mark", seq, what: "sandbox_lost" });
      }
      break;
  }
  foldTree(thread.tree, event);
}

export interface Workspace {
  tree: Tree;
  plan: Step[];
}

/** The files and the plan just after event `seq`. */
export function workspaceAt({ history }: Thread, seq: number): Workspace {
  const workspace: Workspace = { tree: new Map(), plan: [] };
  for (const event of history) {
    if (event.seq > seq) break;
    if (event.type === "plan") workspace.plan = event.steps;
    foldTree(workspace.tree, event);
  }
  return workspace;
}
