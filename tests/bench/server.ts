import { setTimeout as sleep } from "node:timers/promises";
import { TaskSummary } from "@/protocol/api";
import { Client } from "@/server/cli/client";
import { readAddress } from "@/server/store/folder";
import { modelEnvironment, TaskHandle } from "@/tests/support/app";
import { type Environment, startCli } from "@/tests/support/cli";
import { say, shell, startModel, type Turn, textOf } from "@/tests/support/scripted-model";

const ACTIONS = 510;
const SUBMITS = 11;
/** Time for the pool to warm another sandbox. */
const REWARM_MS = 2500;
const THOUSAND_FILES =
  "for d in $(seq 40); do mkdir data/$d; for f in $(seq 25); do echo $d $f >data/$d/$f.txt; done; done";
/** The shell that runs this stands in for the spare shell of an idle sandbox. */
const RESIDENT_KB =
  'for status in /proc/[0-9]*/status; do while read -r name kb _; do [ "$name" = VmRSS: ] && ((sum += kb)); done <$status; done; echo $sum';

export interface Measures {
  /** From the end of each model reply to the next request, in milliseconds. */
  gaps: number[];
  firstOutput: number[];
  /** From asking to stop a command with 50 processes to the answer that the task has stopped. */
  stops: number[];
  promptCharacters: number;
  idleMb: number;
}

/** Drives a real server process through its API, with a viewer on the socket and a model that answers at once. */
export async function measureServer(environment: Environment): Promise<Measures> {
  await using model = await startModel([]);
  const server = await startCli({ ...modelEnvironment(model), ...environment });
  const client = new Client(server.url, readAddress(server.dataDir)?.token ?? "");
  const socket = client.socket();

  /** Resolves, when the task is done, with the time from submitting it to seeing output. */
  async function play(...turns: Turn[]): Promise<number> {
    model.push(...turns, say("Done."));
    await sleep(REWARM_MS);
    let outputAt: number | undefined;
    socket.on("live", (_task, updates) => {
      if (updates.some(({ kind }) => kind === "output")) outputAt ??= performance.now();
    });
    const done = new Promise<void>((resolve, reject) => {
      socket.on("events", (_task, events) => {
        for (const event of events) {
          if (event.type === "action_finished") outputAt ??= performance.now();
          if (event.type === "action_finished" && event.outcome !== "ok") reject(new Error(event.text));
          if (event.type === "status" && event.cause) reject(new Error(event.cause.message));
          if (event.type === "status" && event.status === "done") resolve();
        }
      });
    });
    const submittedAt = performance.now();
    const { id } = await client.post("/tasks", { text: "Go" }, TaskSummary);
    socket.emit("subscribe", { task: id, after: 0 }, () => {});
    await done;
    socket.off("live").off("events").emit("unsubscribe", id);
    return (outputAt ?? Number.NaN) - submittedAt;
  }

  try {
    const firstOutput = [];
    for (let submit = 0; submit < SUBMITS; submit++) firstOutput.push(await play(shell("echo hi")));
    const stops = [];
    for (let stop = 0; stop < 5; stop++) {
      model.push(shell("for n in $(seq 50); do setsid sleep 600 & done; echo started; while :; do :; done"));
      const task = new TaskHandle(() => client, (await client.post("/tasks", { text: "Go" }, TaskSummary)).id);
      await task.printed("started");
      const askedAt = performance.now();
      await task.control("stop");
      stops.push(performance.now() - askedAt);
    }
    // The first action makes the files, and the last weighs the sandbox after all that work.
    const first = model.timings.length + 1;
    await play(
      shell(THOUSAND_FILES),
      ...Array.from({ length: ACTIONS }, (_, n) => shell(`echo ${n}`)),
      shell(RESIDENT_KB),
    );
    const timings = model.timings.slice(first, first + ACTIONS + 1);
    const { messages = [], tools } = model.requests[0] ?? {};
    return {
      gaps: timings.slice(1).map(({ receivedAt }, index) => receivedAt - (timings[index]?.endedAt ?? Number.NaN)),
      firstOutput,
      stops,
      promptCharacters: textOf(messages[0]).length + JSON.stringify(tools).length,
      idleMb: Number(model.toolResults().at(-1)) / 1024,
    };
  } finally {
    socket.close();
    await server.stop();
  }
}
