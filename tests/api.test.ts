import { readdirSync, readFileSync, statSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { io } from "socket.io-client";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { Connection, ProbeResult, TaskPage } from "@/protocol/api";
import type { TaskEvent } from "@/protocol/events";
import { LIMITS } from "@/protocol/limits";
import { foldLive, NOTHING_LIVE } from "@/protocol/live";
import { SOCKET_PATH } from "@/protocol/socket";
import { TestApp, until } from "./support/app";
import { call, hang, say, shell, startModel } from "./support/scripted-model";

let app: TestApp;
beforeAll(async () => {
  app = await TestApp.start();
});
afterAll(() => app[Symbol.asyncDispose]());

const ACCOUNT = { name: "Owner", email: "owner@example.com", password: "a long password" };

function send(
  method: string,
  path: string,
  body?: object,
  headers: Record<string, string> = {},
  server = app,
): Promise<Response> {
  return fetch(server.app.address.url + path, {
    method,
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
}

/** For headers that fetch will not send. Sends no body. */
function sendRaw(method: string, path: string, headers: Record<string, string>): Promise<IncomingMessage> {
  return new Promise((resolve, reject) =>
    request(app.app.address.url + path, { method, headers, agent: false }, resolve)
      .on("error", reject)
      .flushHeaders(),
  );
}

const cookieOf = (response: Response): string => response.headers.getSetCookie()[0]?.split(";")[0] ?? "";

function connects(extraHeaders: Record<string, string>): Promise<boolean> {
  const socket = io(app.app.address.url, {
    path: SOCKET_PATH,
    transports: ["websocket"],
    extraHeaders,
    forceNew: true,
  });
  return new Promise<boolean>((resolve) =>
    socket.on("connect", () => resolve(true)).on("connect_error", () => resolve(false)),
  ).finally(() => socket.close());
}

describe("access", () => {
  test("the first account needs the code, and there is no second", async () => {
    const code = await app.app.setupCode();
    expect((await send("POST", "/api/setup", { ...ACCOUNT, code: "guess" })).status).toBe(403);
    expect((await send("POST", "/api/auth/sign-up/email", ACCOUNT)).status).toBe(401);
    const { task } = await app.play([]);
    const created = await send("POST", "/api/setup", { ...ACCOUNT, code });
    expect((await send("GET", `/api/tasks/${task.id}`, undefined, { cookie: cookieOf(created) })).status).toBe(200);
    expect((await send("POST", "/api/setup", { ...ACCOUNT, email: "second@example.com", code })).status).toBe(409);

    const origin = app.app.address.url;
    expect(
      (await send("POST", "/api/auth/sign-in/email", { ...ACCOUNT, password: "the wrong one" }, { origin })).status,
    ).toBe(401);
    const cookie = cookieOf(await send("POST", "/api/auth/sign-in/email", ACCOUNT, { origin }));
    expect(await connects({ cookie, origin })).toBe(true);
    expect(await connects({ cookie, origin: "http://other.example" })).toBe(false);
    expect((await send("POST", "/api/tasks", { text: "x" }, { cookie, origin: "http://other.example" })).status).toBe(
      403,
    );
    await send("POST", "/api/auth/sign-out", {}, { cookie, origin });
    expect((await send("GET", "/api/tasks", undefined, { cookie })).status).toBe(401);
  });

  test("over HTTPS the cookie is bound to its host", async () => {
    await using hosted = await TestApp.start([], { PUBLIC_URL: "https://agent.example" });
    const created = await send("POST", "/api/setup", { ...ACCOUNT, code: await hosted.app.setupCode() }, {}, hosted);
    expect(created.headers.getSetCookie()[0]).toMatch(/^__Host-.*HttpOnly.*Secure/);
    expect((await send("GET", "/api/tasks", undefined, { cookie: cookieOf(created) }, hosted)).status).toBe(200);
  });

  test("every documented route but those for signing in and for shared links needs a user", async () => {
    const document = z.object({ paths: z.record(z.string(), z.record(z.string(), z.unknown())) });
    const { paths } = document.parse(await (await send("GET", "/api/openapi.json")).json());
    const open = [];
    for (const [path, methods] of Object.entries(paths)) {
      for (const method of Object.keys(methods)) {
        const response = await send(method.toUpperCase(), path, undefined, { authorization: "Bearer wrong" });
        if (response.status !== 401 && !(path.startsWith("/api/shared/") && !response.ok)) open.push(path);
      }
    }
    expect(Object.keys(paths)).toContain("/api/tasks/{id}/blobs/{blob}");
    expect(open).toEqual(["/api/session", "/api/setup"]);
    expect(await connects({})).toBe(false);
    expect((await send("GET", "/healthz")).status).toBe(200);
  });

  test("a host name that is not ours is refused", async () => {
    expect((await sendRaw("GET", "/healthz", { host: "rebound.example" })).statusCode).toBe(403);
  });
});

describe("model connections", () => {
  const KEY = "sk-secret-0123456789";

  test("a key is used, and is neither readable at rest nor sent back or to another host", async () => {
    await using host = await startModel([say("Hello")], { apiKey: KEY });
    const settings = { label: "Mine", baseUrl: host.url, model: "scripted", contextWindow: null, vision: false };
    const saved = await app.client.post("/models", { ...settings, apiKey: ` ${KEY}\n` }, Connection.strict());
    await app.client.fetch("PUT", `/models/${saved.id}`, { ...settings, label: "Renamed" });
    expect(await app.client.post("/models/test", { ...settings, id: saved.id }, ProbeResult)).toMatchObject({
      ok: true,
    });
    expect(await app.client.post("/models/test", { ...settings, apiKey: "wrong" }, ProbeResult)).toMatchObject({
      ok: false,
    });
    const moved = { ...settings, id: saved.id, baseUrl: app.model.url };
    await expect(app.client.fetch("POST", "/models/test", moved)).rejects.toThrow("enter the API key again");
    await expect(app.client.fetch("PUT", `/models/${saved.id}`, moved)).rejects.toThrow("enter the API key again");

    const task = await (await app.begin("Hi", { model: saved.id })).settled();
    expect(await (await app.client.fetch("GET", "/models")).text()).not.toMatch(/sk-secret|key-from/);
    const files = readdirSync(app.dataDir)
      .map((name) => join(app.dataDir, name))
      .filter((path) => /\.db|secret|json/.test(path));
    for (const path of files) {
      expect(readFileSync(path, "latin1")).not.toContain(KEY);
      expect(statSync(path).mode & 0o077).toBe(0);
    }

    await app.client.fetch("DELETE", `/models/${saved.id}`);
    await task.send("More");
    await task.settled("paused");
    app.model.push(say("From the other model"));
    await task.control("resume", "environment");
    await task.settled();
  });
});

describe("files", () => {
  test("are served only through their task, by range, and never as a page", async () => {
    const { task } = await app.play([call("write", { path: 'outputs/页 "1".html', content: "<script>1</script>" })]);
    const { task: other } = await app.play([]);
    const entry = (await task.files()).get('outputs/页 "1".html');
    const query = `blobs/${entry?.kind === "file" && entry.blob}?name=${encodeURIComponent('页 "1".html')}&download=1`;
    await expect(app.client.fetch("GET", `/tasks/${other.id}/${query}`)).rejects.toThrow("no such file");
    const response = await send("GET", `/api/tasks/${task.id}/${query}`, undefined, {
      authorization: `Bearer ${app.app.address.token}`,
      range: "bytes=-9",
    });
    expect([response.status, await response.text()]).toEqual([206, "</script>"]);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-type": "text/plain; charset=utf-8",
      "content-security-policy": expect.stringMatching(/^sandbox/),
      "content-disposition": expect.stringContaining("filename*=UTF-8''%E9%A1%B5%20%221%22.html"),
      "x-content-type-options": "nosniff",
    });
  });

  test("an upload over the limit is refused before it is sent, and odd names stay in uploads/", async () => {
    const headers = {
      authorization: `Bearer ${app.app.address.token}`,
      "content-length": String(LIMITS.fileBytes + 1),
    };
    expect((await sendRaw("POST", "/api/uploads?name=big", headers)).statusCode).toBe(413);
    await expect(app.upload("..", "x")).rejects.toThrow("needs a name");
    const uploads = [await app.upload("../../a\nb.csv", ""), await app.upload(`${"长".repeat(200)}.csv`, "x")];
    const { results } = await app.play(["ls uploads"], undefined, { uploads });
    expect(results).toEqual([`a b.csv\n${"长".repeat(78)}.csv\n`]);
  });
});

describe("tasks", () => {
  test("a retried request makes one task, and bad input names its cause", async () => {
    app.model.push(say("Once"));
    const [task] = await Promise.all([
      app.begin("Hi\0 there", { id: "same-task" }),
      app.begin("Hi\0 there", { id: "same-task" }),
    ]);
    expect(await (await task.settled()).all("message")).toMatchObject([{ text: "Hi\0 there" }]);
    const { tasks } = await app.client.get("/tasks", TaskPage);
    expect(tasks[0]).toMatchObject({ id: "same-task", title: "Hi there" });
    const older = await app.client.get(`/tasks?before=${tasks[0]?.updatedAt}.same-task`, TaskPage);
    expect(older.tasks).toEqual(tasks.slice(1));
    await expect(app.begin(" ")).rejects.toThrow("Write a message or attach a file");
    await expect(app.begin("x", { timeZone: "Mars" })).rejects.toThrow("timeZone");
    await expect(app.begin("x", { uploads: ["gone"] })).rejects.toThrow("Attach it again");
    await expect(app.begin("x".repeat(3_000_000))).rejects.toThrow("Attach long text as a file");
  });
});

describe("the socket", () => {
  test("gives each event once and in order, whenever a viewer joins", async () => {
    app.model.push(...Array.from({ length: 60 }, (_, n) => shell(`echo ${n} >f`)), say("Done."));
    const task = await app.begin("Work");
    const viewers = [];
    for (const after of [0, 3, 0, 20, 0]) {
      const socket = app.client.socket();
      const events: TaskEvent[] = [];
      socket.on("events", (_task, more) => events.push(...more));
      expect(await socket.emitWithAck("subscribe", { task: task.id, after })).toEqual({});
      viewers.push({ socket, events, after });
      await until(() => events.length > 10);
    }
    const stored = await (await task.settled()).events();
    for (const { socket, events, after } of viewers) {
      await until(() => events.at(-1)?.seq === stored.length);
      expect(events).toEqual(stored.slice(after));
      expect(await socket.emitWithAck("subscribe", { task: "nobody's", after: 0 })).toEqual({
        error: "There is no such task.",
        code: "noTask",
      });
      socket.close();
    }
  });

  test("gives a late joiner the reply and the message that are in flight", async () => {
    const asked = app.model.requests.length;
    app.model.push(hang(say("Half a thought")));
    const task = await app.begin("Work");
    await until(() => app.model.requests.length > asked);
    await task.send("Also this");
    const joinNow = async (): Promise<boolean> => {
      const socket = app.client.socket();
      let live = NOTHING_LIVE;
      socket.once("live", (_task, updates) => (live = updates.reduce(foldLive, live)));
      await socket.emitWithAck("subscribe", { task: task.id, after: 0 });
      socket.close();
      return Boolean(live.drafts.lead?.text.startsWith("Half")) && live.queued[0]?.text === "Also this";
    };
    expect(await until(joinNow, 10_000)).toBe(true);
    await task.control("stop");
  });
});
