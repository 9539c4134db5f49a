import { execFile, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { chown, mkdir, readdir, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Duplex } from "node:stream";
import { promisify } from "node:util";
import type { Problem } from "@/protocol/api";
import { HOME, RUNTIME, SANDBOXED_FLAG, TOOLKIT } from "@/protocol/link/places";
import { WORKSPACE } from "@/protocol/tree";
import { type DaemonProcess, type Driver, keepEnd, MAX_PROCESSES } from "./driver";

const run = promisify(execFile);
const isRoot = process.getuid?.() === 0;

/** Never all of /etc: it holds the host's secrets. */
const SHARED_FROM_HOST = [
  "/etc/alternatives",
  "/etc/chromium",
  "/etc/chromium.d",
  "/etc/fonts",
  "/etc/ld.so.cache",
  "/etc/matplotlibrc",
  "/etc/mime.types",
  "/etc/os-release",
  "/etc/ssl/certs",
  "/var/cache/fontconfig",
];

/** bubblewrap makes missing parents for their owner alone, who as root is not the agent. */
const PUBLIC_FOLDERS = [
  "/etc",
  "/etc/ssl",
  "/var",
  "/var/cache",
  "/home",
  "/run",
  "/opt",
  "/opt/node",
  "/opt/node/bin",
];

function systemMounts(hidden: string[]): string[][] {
  const roots = ["/bin", "/sbin", "/lib", "/lib64"].filter((path) => existsSync(path));
  // Node may live outside /usr, beside things that are not the sandbox's business.
  const node = realpathSync(process.execPath);
  const npm = join(dirname(node), "../lib/node_modules/npm");
  const npmMounts = [
    ["--ro-bind", npm, "/opt/node/npm"],
    ...["npm", "npx"].map((name) => ["--symlink", `../npm/bin/${name}-cli.js`, `/opt/node/bin/${name}`]),
  ];
  return [
    ["--ro-bind", "/usr", "/usr"],
    ...hidden.filter((path) => path.startsWith("/usr/")).map((path) => ["--tmpfs", path]),
    ...roots.map((path) =>
      lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
    ),
    ...PUBLIC_FOLDERS.map((path) => ["--perms", "0755", "--dir", path]),
    ...SHARED_FROM_HOST.map((path) => ["--ro-bind-try", path, path]),
    ["--ro-bind", node, "/opt/node/bin/node"],
    ...(existsSync(npm) ? npmMounts : []),
    ["--proc", "/proc", "--dev", "/dev"],
    ...["/dev/shm", RUNTIME].map((path) => ["--perms", "1777", "--tmpfs", path]),
  ];
}

/** Started by root, bubblewrap stays root behind a user namespace. So root uses none, and drops to a real uid inside. */
function identity(uid: number): { flags: string[]; drop: string[] } {
  if (!isRoot) return { flags: ["--unshare-user"], drop: [] };
  return {
    flags: ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"],
    drop: [
      "/usr/bin/setpriv",
      `--reuid=${uid}`,
      `--regid=${uid}`,
      "--clear-groups",
      "--inh-caps=-all",
      "--no-new-privs",
    ],
  };
}

/** With coreutils, which follow no link that an agent planted, and get past folders that it locked. */
async function remove(...paths: string[]): Promise<void> {
  const present = paths.filter((path) => existsSync(path));
  if (present.length === 0) return;
  if (!isRoot) await run("chmod", ["-R", "u+rwX", "--", ...present]);
  await run("rm", ["-rf", "--", ...present]);
}

/** As under Docker, only the workspace outlasts a sandbox. */
const removeScratch = (folder: string): Promise<void> => remove(join(folder, "tmp"), join(folder, "home"));

function restrictsUserNamespaces(): boolean {
  const setting = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
  return existsSync(setting) && readFileSync(setting, "utf8").trim() === "1";
}

export interface BubblewrapOptions {
  volumes: string;
  toolkit: string;
  /** Host folders that no sandbox may see, should they lie under /usr. */
  hidden: string[];
}

export class BubblewrapDriver implements Driver {
  readonly name = "bubblewrap";

  constructor(private readonly options: BubblewrapOptions) {}

  private async prepare(volume: string): Promise<{ folder: string; uid: number }> {
    const folder = join(this.options.volumes, volume);
    await removeScratch(folder);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await mkdir(join(folder, "workspace"), { recursive: true });
    const owner = await stat(join(folder, "workspace"));
    // A uid for each volume keeps process limits apart. The range is above those that systems hand out.
    const uid = owner.uid || randomInt(1_900_000_000, 2_000_000_000);
    for (const name of ["workspace", "tmp", "home"]) {
      await mkdir(join(folder, name), { recursive: true });
      if (isRoot) await chown(join(folder, name), uid, uid);
    }
    const files = {
      passwd: `agent:x:${uid}:${isRoot ? uid : owner.gid}::${HOME}:/bin/bash\n`,
      group: `agent:x:${isRoot ? uid : owner.gid}:\n`,
      hosts: "127.0.0.1 localhost sandbox\n::1 localhost\n",
    };
    await Promise.all(
      Object.entries(files).map(([name, text]) => writeFile(join(folder, name), text, { mode: 0o644 })),
    );
    return { folder, uid };
  }

  async start(volume: string): Promise<DaemonProcess> {
    const { folder, uid } = await this.prepare(volume);
    const { flags, drop } = identity(uid);
    const options = [
      ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"],
      ["--die-with-parent", "--new-session", "--hostname", "sandbox", "--chdir", "/", ...flags],
      ...systemMounts(this.options.hidden),
      ["--ro-bind", this.options.toolkit, TOOLKIT],
      ...["passwd", "group", "hosts"].map((name) => ["--ro-bind", join(folder, name), `/etc/${name}`]),
      ["--bind", join(folder, "workspace"), WORKSPACE],
      ["--bind", join(folder, "tmp"), "/tmp"],
      ["--bind", join(folder, "home"), HOME],
      ["--remount-ro", "/"],
    ].flat();
    const command = [
      ...drop,
      "/usr/bin/prlimit",
      `--nproc=${MAX_PROCESSES}`,
      "--core=0",
      `${TOOLKIT}/start`,
      SANDBOXED_FLAG,
    ];
    // Options go through a pipe and the environment stays empty: the sandbox can read both from its init process.
    // Detached, so that Ctrl+C reaches only the server, which saves the files first.
    const child = spawn("bwrap", ["--args", "3", "--", ...command], {
      env: { PATH: "/usr/bin:/bin:/usr/local/bin", NODE_ENV: "production" },
      stdio: ["pipe", "pipe", "pipe", "pipe"],
      detached: true,
    });
    const closed = new Promise((resolve) => child.on("close", resolve));
    await new Promise((resolve, reject) => child.on("spawn", resolve).on("error", reject));
    (child.stdio[3] as Duplex)
      .on("error", () => {})
      .resume()
      .end(`${options.join("\0")}\0`);
    return {
      pipe: Duplex.from({ readable: child.stdout, writable: child.stdin }),
      errors: keepEnd(child.stderr),
      async kill() {
        child.kill("SIGKILL");
        child.stdout.resume();
        await closed;
        await removeScratch(folder);
      },
    };
  }

  async hasVolume(volume: string): Promise<boolean> {
    const workspace = await stat(join(this.options.volumes, volume, "workspace")).catch(() => undefined);
    // A data folder that was copied, or that changed hands, has volumes that the sandbox could not write to.
    return workspace !== undefined && (isRoot ? workspace.uid !== 0 : workspace.uid === process.getuid?.());
  }

  removeVolume(volume: string): Promise<void> {
    return remove(join(this.options.volumes, volume));
  }

  async sweep(keep: ReadonlySet<string>): Promise<void> {
    await mkdir(this.options.volumes, { recursive: true, mode: 0o700 });
    for (const volume of await readdir(this.options.volumes)) if (!keep.has(volume)) await this.removeVolume(volume);
  }

  explain(failure: string): Problem {
    if (!/namespace|uid map|RTM_NEWADDR|not permitted|permission denied/i.test(failure)) {
      return {
        cause: `bubblewrap could not start a sandbox: ${failure}.`,
        fix: "Run `npm start` again, or install Docker.",
      };
    }
    if (restrictsUserNamespaces()) {
      return {
        cause: "AppArmor keeps bubblewrap from making user namespaces, as it does by default on Ubuntu 24.04.",
        fix: "Install Docker, or give /usr/bin/bwrap an AppArmor profile with the `userns` rule.",
      };
    }
    return {
      cause: `This system does not let bubblewrap make namespaces: ${failure}.`,
      fix: "Install Docker or set DOCKER_HOST, or allow user namespaces (sysctl user.max_user_namespaces). Most containers forbid them.",
    };
  }
}
