import type { Server as HttpServer } from "node:http";
import { Server, type Socket } from "socket.io";
import type { z } from "zod";
import type { ApiError } from "@/protocol/api";
import { refuse } from "@/protocol/refusals";
import { type ClientMessages, type ServerMessages, SOCKET_PATH, Subscription, TerminalSize } from "@/protocol/socket";
import type { Access } from "./access";
import { foreignReason } from "./origin";
import { redact, redactLive } from "./redact";
import { ownTask, refusalFor, type Services } from "./route";
import { subscribe, type Viewer } from "./subscription";
import { serveTerminal } from "./terminal-socket";

/** Packets that may wait for a slow connection before it counts as behind. */
const BACKLOG_PACKETS = 32;

/** A user, or whoever has a link to a replay. */
type Caller = { user: string; share?: undefined } | { user?: undefined; share: string };
export type Client = Socket<ClientMessages, ServerMessages, object, Caller>;

const roomOf = ({ user, share }: Caller): string => (share ? `share ${share}` : `user ${user}`);

function viewerOf(socket: Client): Viewer {
  let waiting = 0;
  let backlog: Promise<void> | undefined;
  let clear = (): void => {};
  const flushed = (): void => {
    waiting = 0;
    backlog = undefined;
    clear();
  };
  socket.conn
    .on("packetCreate", () => waiting++)
    .on("flush", flushed)
    .on("close", flushed);
  const { share } = socket.data;
  return {
    events: (task, events) =>
      socket.emit("events", share ?? task, share ? events.map((event) => redact(event, share)) : events),
    live: (task, updates) => socket.emit("live", share ?? task, share ? updates.map(redactLive) : updates),
    backlog() {
      if (waiting > BACKLOG_PACKETS) backlog ??= new Promise((resolve) => (clear = resolve));
      return backlog;
    },
  };
}

function parse<Value>(schema: z.ZodType<Value>, input: unknown, usage: string): Value {
  return schema.safeParse(input).data ?? refuse(400, "invalid", usage);
}

async function answer(done: unknown, work: () => Promise<void>): Promise<void> {
  const outcome: Partial<ApiError> = await work().then(
    () => ({}),
    (error) => refusalFor(error).toJSON(),
  );
  if (typeof done === "function") done(outcome);
}

function serve(socket: Client, { store, worker }: Services, access: Access): void {
  const { user, share } = socket.data;
  const viewer = viewerOf(socket);
  const subscriptions = new Map<string, { cancel?(): void }>();
  const unsubscribe = (task: string): void => {
    subscriptions.get(task)?.cancel?.();
    subscriptions.delete(task);
  };

  async function own(task: string): Promise<string> {
    // The session may have ended since the socket connected.
    if (!user || (await access.userOf(socket.request.headers)) !== user) refuse(401, "signIn");
    return (await ownTask(store, user, task)).id;
  }

  async function sharedAs(token: string): Promise<string> {
    const { task, scope } = await store.shares.open(token);
    return token === share && scope === "replay" ? task.id : refuse(404, "noShare");
  }

  async function open({ task: name, after }: Subscription): Promise<void> {
    // Entered before the checks, so that an unsubscribe that overtakes them still counts.
    const entry: { cancel?(): void } = {};
    unsubscribe(name);
    subscriptions.set(name, entry);
    const task = await (share ? sharedAs(name) : own(name));
    if (subscriptions.get(name) !== entry) return;
    const { ready, cancel } = subscribe(store, { task, after }, viewer);
    entry.cancel = cancel;
    await ready;
  }

  const openTerminal = serveTerminal(socket, worker, own);
  void socket.join(roomOf(socket.data));
  socket.on("subscribe", (input, done) =>
    answer(done, async () => open(parse(Subscription, input, "subscribe takes {task, after}."))),
  );
  socket.on("openTerminal", (task, size, done) =>
    answer(done, async () =>
      openTerminal(String(task), parse(TerminalSize, size, "openTerminal takes a task and {cols, rows}.")),
    ),
  );
  socket.on("unsubscribe", unsubscribe);
  socket.on("disconnect", () => {
    for (const task of subscriptions.keys()) unsubscribe(task);
  });
}

export function attachSocket(http: HttpServer, services: Services, access: Access, publicUrl: URL | undefined): Server {
  const { feed, shares } = services.store;
  const io = new Server<ClientMessages, ServerMessages, object, Caller>(http, {
    path: SOCKET_PATH,
    transports: ["websocket"],
    serveClient: false,
    allowRequest(request, answer) {
      const reason = foreignReason(request, publicUrl);
      answer(reason, !reason);
    },
  });

  async function identify({ handshake, request }: Client): Promise<Caller> {
    const { share } = handshake.auth;
    if (typeof share === "string") return shares.open(share).then(() => ({ share }));
    return { user: (await access.userOf(request.headers)) ?? refuse(401, "signIn") };
  }

  io.use((socket, next) => {
    identify(socket).then(
      (caller) => {
        socket.data = caller;
        next();
      },
      (error) => next(refusalFor(error)),
    );
  });
  io.on("connection", (socket) => serve(socket, services, access));
  feed.onTask = (user, summary) => io.to(roomOf({ user })).emit("task", summary);
  feed.onRemoved = (user, task) => io.to(roomOf({ user })).emit("removed", task);
  feed.onUnshared = (share) => io.in(roomOf({ share })).disconnectSockets(true);
  return io;
}
