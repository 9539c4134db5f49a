import type { SystemState } from "@/protocol/api";
import { messageOf } from "@/protocol/format";
import { type Driver, SandboxUnavailable } from "@/server/sandbox/driver";
import { Pool } from "@/server/sandbox/pool";
import { chooseDriver, packagesProblem } from "./driver";
import type { Settings } from "./settings";

export interface Sandboxes {
  pool: Pool;
  /** Starts a sandbox to find out. While that fails it tries again each time, so a fix needs no restart. */
  state(): Promise<SystemState["sandbox"]>;
}

/** Keeps a result, and forgets a failure. */
function untilItWorks<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make().catch((error) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

export function openSandboxes(settings: Settings, volumesInUse: () => Promise<Set<string>>): Sandboxes {
  const driver = untilItWorks(async (): Promise<Driver> => {
    const chosen = await chooseDriver(settings);
    await chosen.sweep(await volumesInUse()).catch((error) => {
      throw new SandboxUnavailable(chosen.explain(messageOf(error)));
    });
    return chosen;
  });
  const pool = new Pool({ ...settings.sandbox, driver });
  const check = untilItWorks(() => pool.check());
  return {
    pool,
    async state() {
      try {
        await check();
        const { name } = await driver();
        return { driver: name, problem: name === "bubblewrap" ? packagesProblem() : null };
      } catch (error) {
        if (error instanceof SandboxUnavailable) return { driver: null, problem: error.problem };
        throw error;
      }
    },
  };
}
