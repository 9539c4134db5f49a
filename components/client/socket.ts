import { useSyncExternalStore } from "react";
import { io, type Socket } from "socket.io-client";
import type { ClientMessages, ServerMessages, SOCKET_PATH } from "@/protocol/socket";

// Checked against the protocol by type: importing the value would bring zod into every page.
const path: typeof SOCKET_PATH = "/api/socket";

/** Connected by the shell once there is a signed-in user, or by the page of a shared link. */
export const socket: Socket<ServerMessages, ClientMessages> = io({
  path,
  transports: ["websocket"],
  autoConnect: false,
  reconnectionDelay: 300,
  reconnectionDelayMax: 3000,
});

function watchConnection(notify: () => void): () => void {
  socket.on("connect", notify).on("disconnect", notify);
  return () => socket.off("connect", notify).off("disconnect", notify);
}

export const useConnected = (): boolean => useSyncExternalStore(watchConnection, () => socket.connected);
