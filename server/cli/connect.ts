import { setTimeout as sleep } from "node:timers/promises";
import { FolderInUse, readAddress } from "@/server/store/folder";
import { Client } from "./client";
import type { Settings } from "./settings";

/** A server that holds the lock and does not answer is starting or stopping. */
const PATIENCE_MS = 20_000;
const POLL_MS = 100;

export interface Connection {
  client: Client;
  /** Resolves once no other command's task depends on this process. */
  drained(): Promise<void>;
  close(): Promise<void>;
}

const borrowed = (client: Client): Connection => ({ client, drained: async () => {}, close: async () => {} });

async function startOwn(settings: Settings): Promise<Connection> {
  const { startApp } = await import("./app");
  const own = { ...settings, host: "127.0.0.1", port: 0, sandbox: { ...settings.sandbox, warm: 0 } };
  const app = await startApp(own, { pages: false });
  return {
    client: new Client(app.address.url, app.address.token),
    async drained() {
      while (app.busy()) await sleep(POLL_MS);
    },
    close: app.close,
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The server that the environment names, else the one on the data folder, else one in this process. */
export async function connect(settings: Settings): Promise<Connection> {
  if (settings.remote) return borrowed(new Client(settings.remote.url, settings.remote.token));
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const address = readAddress(settings.dataDir);
    // After a crash the port may be another program's, which must not get the token.
    if (address && isRunning(address.pid)) {
      const client = new Client(address.url, address.token);
      if (await client.fetch("GET", "/models").catch(() => undefined)) return borrowed(client);
    }
    try {
      return await startOwn(settings);
    } catch (error) {
      if (!(error instanceof FolderInUse) || Date.now() > deadline) throw error;
      await sleep(POLL_MS);
    }
  }
}
