import { io, type Socket } from "socket.io-client";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Shared, ShareList, type ShareScope } from "@/protocol/api";
import type { TaskEvent } from "@/protocol/events";
import { type ClientMessages, type ServerMessages, SOCKET_PATH } from "@/protocol/socket";
import { blobOf } from "@/protocol/tree";
import { type TaskHandle, TestApp, until } from "./support/app";
import { httpError } from "./support/scripted-model";

let app: TestApp;
let task: TaskHandle;
beforeAll(async () => {
  app = await TestApp.start();
  const limited = httpError(429, { error: { message: "Rate limit for org-private" } }, { "retry-after": "0" });
  ({ task } = await app.play(
    [limited, "echo draft >outputs/r.txt; echo notes >temp/n.txt", "echo final >outputs/r.txt"],
    undefined,
    { timeZone: "Asia/Tokyo" },
  ));
});
afterAll(() => app[Symbol.asyncDispose]());

async function change(method: "PUT" | "DELETE", scope: ShareScope, of = task): Promise<string> {
  const { shares } = ShareList.parse(await (await app.client.fetch(method, `/tasks/${of.id}/shares/${scope}`)).json());
  return shares.find((share) => share.scope === scope)?.token ?? "";
}

const visit = (path: string): Promise<Response> => fetch(`${app.app.address.url}/api/shared/${path}`);
const statusOf = async (path: string): Promise<number> => (await visit(path)).status;
const blob = async (path: string, at?: number): Promise<string | undefined> => blobOf((await task.files(at)).get(path));

function viewer(share: string): Socket<ServerMessages, ClientMessages> {
  const socket = io(app.app.address.url, {
    path: SOCKET_PATH,
    transports: ["websocket"],
    forceNew: true,
    auth: { share },
  });
  onTestFinished(() => void socket.close());
  return socket;
}

test("a link to the results opens those, and nothing else of the task", async () => {
  const token = await change("PUT", "results");
  expect(await change("PUT", "results")).toBe(token);
  expect(Shared.strict().parse(await (await visit(token)).json()).results).toMatchObject([{ path: "outputs/r.txt" }]);
  expect(await (await visit(`${token}/blobs/${await blob("outputs/r.txt")}`)).text()).toBe("final\n");

  await change("PUT", "replay");
  const draft = await blob("outputs/r.txt", (await task.all("action_finished"))[0]?.seq);
  for (const path of [`blobs/${draft}`, `blobs/${await blob("temp/n.txt")}`, "files", "archive", "search?q=notes"])
    expect(await statusOf(`${token}/${path}`), path).toBe(404);
  expect(await viewer(token).emitWithAck("subscribe", { task: token, after: 0 })).toMatchObject({ code: "noShare" });

  await change("DELETE", "results");
  expect(await statusOf(token)).toBe(404);
  expect(await change("PUT", "results")).not.toBe(token);
});

test("a link to the replay follows that task alone, can change nothing, and ends when it is revoked", async () => {
  const token = await change("PUT", "replay");
  const socket = viewer(token);
  const events: TaskEvent[] = [];
  const heard: string[] = [];
  socket.on("events", (_task, page) => events.push(...page)).onAny((name) => heard.push(name));
  expect(await socket.emitWithAck("subscribe", { task: token, after: 0 })).toEqual({});
  await app.play(["echo live"], task);
  const stored = await task.events();
  await until(() => events.length === stored.length);
  expect(events.map(({ type }) => type)).toEqual(stored.map(({ type }) => type));
  expect(await (await visit(`${token}/blobs/${await blob("temp/n.txt")}`)).text()).toBe("notes\n");
  expect(new Set(heard)).toEqual(new Set(["events", "live"]));
  for (const secret of [task.id, "org-private", "Asia/Tokyo", "127.0.0.1"]) {
    expect(JSON.stringify(stored)).toContain(secret);
    expect(JSON.stringify(events)).not.toContain(secret);
  }

  expect(await socket.emitWithAck("subscribe", { task: task.id, after: 0 })).toMatchObject({ code: "noShare" });
  expect(await socket.emitWithAck("openTerminal", task.id, { cols: 80, rows: 24 })).toMatchObject({ code: "signIn" });
  const asUser = await fetch(`${app.app.address.url}/api/tasks/${task.id}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(asUser.status).toBe(401);

  await change("DELETE", "replay");
  await until(() => socket.disconnected);
  expect(await statusOf(`${token}/blobs/${await blob("temp/n.txt")}`)).toBe(404);
  await new Promise((resolve) => viewer(token).on("connect_error", resolve));
});

test("a fork does not inherit links, and deleting a task ends them", async () => {
  await change("PUT", "replay");
  const fork = await task.fork({});
  expect(await app.client.get(`/tasks/${fork.id}/shares`, ShareList)).toEqual({ shares: [] });
  const token = await change("PUT", "replay", fork);
  await fork.remove();
  expect(await statusOf(token)).toBe(404);
});
