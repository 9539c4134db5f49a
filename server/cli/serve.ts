import { hostname, userInfo } from "node:os";
import { startApp } from "./app";
import type { Settings } from "./settings";
import { nextSignal } from "./signals";

function sshLine({ environment }: Settings, port: string): string | undefined {
  if (!environment.SSH_CONNECTION) return undefined;
  const [, , address = hostname(), sshPort = "22"] = environment.SSH_CONNECTION.split(" ");
  return `ssh -N -L ${port}:127.0.0.1:${port} ${sshPort === "22" ? "" : `-p ${sshPort} `}${userInfo().username}@${address}`;
}

export async function serve(settings: Settings): Promise<number> {
  const stopRequested = nextSignal();
  const app = await startApp(settings, { pages: true });
  const local = new URL(app.address.url.replace("//127.0.0.1:", "//localhost:"));
  const base = (settings.publicUrl ?? local).origin;
  const code = await app.setupCode();
  console.log(
    code
      ? `\nHandiwork is ready. Create your account:\n\n  ${base}/setup#${code}\n`
      : `\nHandiwork is ready:\n\n  ${base}\n`,
  );
  const tunnel = settings.publicUrl ? undefined : sshLine(settings, local.port || "80");
  if (tunnel) console.log(`You are on SSH, so first run this on your own computer:\n\n  ${tunnel}\n`);

  await app.beginServing();
  const { problem } = await app.sandboxState();
  if (problem) console.error(`${problem.cause}\n${problem.fix}\n`);

  await stopRequested;
  console.error("Stopping. Unfinished tasks go on at the next start.");
  await app.close();
  return 0;
}
