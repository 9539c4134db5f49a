import { isIPv6 } from "node:net";
import { destination, pino } from "pino";
import type { SystemState } from "@/protocol/api";
import { type Address, lockFolder } from "@/server/store/folder";
import { openStore } from "@/server/store/store";
import { startWeb } from "@/server/web/server";
import { Worker } from "@/server/worker/worker";
import { modelFor } from "./models";
import { openSandboxes } from "./sandboxes";
import type { Settings } from "./settings";

export interface App {
  address: Address;
  /** A task is running, or a client is connected. */
  busy(): boolean;
  /** Undefined once the owner has an account. */
  setupCode(): Promise<string | undefined>;
  sandboxState(): Promise<SystemState["sandbox"]>;
  /** Warms the pool and goes on with unfinished tasks. */
  beginServing(): Promise<void>;
  close(): Promise<void>;
}

function localUrl(host: string, port: number): string {
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

/** Wires one process together: store, sandboxes, worker and web. */
export async function startApp(settings: Settings, { pages }: { pages: boolean }): Promise<App> {
  const lock = lockFolder(settings.dataDir);
  try {
    const logger = pino({ base: undefined }, destination({ fd: 2, sync: true }));
    const store = await openStore(settings);
    const { pool, state } = openSandboxes(settings, () => store.tasks.volumes());
    const { idleMs } = settings.sandbox;
    const worker = new Worker({
      store,
      pool,
      logger,
      idleMs,
      modelFor: (task, messages) => modelFor(store, task, messages),
    });
    const web = await startWeb({ store, worker, sandboxState: state }, { ...settings, pages, logger });
    const address = { url: localUrl(settings.host, web.port), token: web.access.localToken, pid: process.pid };
    lock.announce(address);
    return {
      address,
      busy: () => worker.working || web.clients() > 0,
      setupCode: async () => ((await web.access.needsSetup()) ? web.access.setupCode : undefined),
      sandboxState: state,
      async beginServing() {
        await worker.recover();
        if (!(await state()).problem) await pool.refill();
      },
      async close() {
        await worker.close();
        await Promise.all([web.close(), pool.close()]);
        await store.db.$disconnect();
        lock.release();
      },
    };
  } catch (error) {
    lock.release();
    throw error;
  }
}
