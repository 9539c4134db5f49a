import type { Server as HttpServer } from "node:http";
import { Server, type Socket } from "socket.io";
import { type ClientMessages, type ServerMessages, SOCKET_PATH, Subscription } from "@/protocol/api";
import { messageOf } from "@/protocol/format";
import type { Store } from "@/server/store/store";
import type { Access } from "./access";
import { foreignReason } from "./origin";
import { ownTask } from "./route";
import { subscribe, type Viewer } from "./subscription";

/** Packets that may wait for a slow connection before it counts as behind. */
const BACKLOG_PACKETS = 32;
const SIGN_IN = "Sign in, or send a valid token.";

type Client = Socket<ClientMessages, ServerMessages, object, { user: string }>;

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
  return {
    events: (task, events) => socket.emit("events", task, events),
    live: (task, updates) => socket.emit("live", task, updates),
    backlog() {
      if (waiting > BACKLOG_PACKETS) backlog ??= new Promise((resolve) => (clear = resolve));
      return backlog;
    },
  };
}

function serve(socket: Client, store: Store, access: Access): void {
  const { user } = socket.data;
  const viewer = viewerOf(socket);
  const subscriptions = new Map<string, { cancel?(): void }>();
  const unsubscribe = (task: string): void => {
    subscriptions.get(task)?.cancel?.();
    subscriptions.delete(task);
  };

  async function open(subscription: Subscription): Promise<void> {
    const { task } = subscription;
    // Entered before the checks, so that an unsubscribe that overtakes them still counts.
    const entry: { cancel?(): void } = {};
    unsubscribe(task);
    subscriptions.set(task, entry);
    // The session may have ended since the socket connected.
    if ((await access.userOf(socket.request.headers)) !== user) throw new Error(SIGN_IN);
    await ownTask(store, user, task);
    if (subscriptions.get(task) !== entry) return;
    const { ready, cancel } = subscribe(store, subscription, viewer);
    entry.cancel = cancel;
    await ready;
  }

  void socket.join(user);
  socket.on("subscribe", async (input, done) => {
    const parsed = Subscription.safeParse(input);
    const error = parsed.success
      ? await open(parsed.data).then(() => undefined, messageOf)
      : "subscribe takes {task, after}.";
    if (typeof done === "function") done({ error });
  });
  socket.on("unsubscribe", unsubscribe);
  socket.on("disconnect", () => {
    for (const task of subscriptions.keys()) unsubscribe(task);
  });
}

export function attachSocket(http: HttpServer, store: Store, access: Access, publicUrl: URL | undefined): Server {
  const io = new Server<ClientMessages, ServerMessages, object, { user: string }>(http, {
    path: SOCKET_PATH,
    transports: ["websocket"],
    serveClient: false,
    allowRequest(request, answer) {
      const reason = foreignReason(request, publicUrl);
      answer(reason, !reason);
    },
  });
  io.use(async (socket, next) => {
    const user = await access.userOf(socket.request.headers).catch(() => undefined);
    if (!user) return next(new Error(SIGN_IN));
    socket.data.user = user;
    next();
  });
  io.on("connection", (socket) => serve(socket, store, access));
  store.feed.onTask = (owner, summary) => io.to(owner).emit("task", summary);
  return io;
}
