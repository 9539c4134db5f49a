import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { findEngine } from "@/scripts/setup/engine.mjs";
import { inPackage } from "@/server/paths";

type Settings = Record<string, string>;
type Outcome = { code: unknown; stdout: string; stderr: string };

const scratch = mkdtempSync(join(tmpdir(), "handiwork-setup-"));
const template = join(scratch, "template");
const NO_ENGINE = { HANDIWORK_SANDBOX: "docker", DOCKER_HOST: `unix://${scratch}/none.sock` };

/** The real set-up is run on the smallest sources that it can build. */
const SOURCES = {
  "server/cli/main.ts": 'import { word } from "@/protocol/word"; console.log(word, process.argv[2], process.umask());',
  "protocol/word.ts": 'export const word: string = "first";',
  "protocol/commands/index.ts": 'export const COMMANDS = [{ name: "plan" }, { name: "job" }];',
  "prisma/schema.prisma":
    'generator c {\nprovider = "prisma-client"\noutput = "../server/store/generated"\n}\ndatasource d {\nprovider = "sqlite"\n}\n',
  "sandbox-images/package.json": '{ "dependencies": {} }',
  "sandbox-images/package-lock.json": '{ "lockfileVersion": 3, "packages": { "": {} } }',
  "sandbox-images/daemon/main.ts": 'console.log("daemon");',
  "sandbox-images/commands/launcher.ts":
    'console.log((await import("./old.cjs")).default, process.argv[2]); export {};',
  "sandbox-images/commands/old.cjs": 'module.exports = require("node:path").basename("/commonjs");',
  "sandbox-images/static/start": "#!/bin/sh\n",
};

function write(root: string, files: Settings): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode: content.startsWith("#!") ? 0o700 : 0o600 });
  }
}

async function shell(cwd: string, line: string, settings: Settings = {}): Promise<Outcome> {
  const env = { PATH: process.env.PATH, HOME: scratch, NODE_ENV: "production" as const, ...NO_ENGINE, ...settings };
  const child = spawn("sh", ["-c", `umask 077; ${line}`], { cwd, env });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

const handiwork = (root: string, args: string, settings?: Settings): Promise<Outcome> =>
  shell(root, `node bin/handiwork.mjs ${args}`, settings);

function checkout(): string {
  const root = mkdtempSync(join(scratch, "checkout-"));
  cpSync(template, root, { recursive: true, verbatimSymlinks: true });
  return root;
}

async function listen(handler: RequestListener): Promise<string> {
  const socketPath = join(mkdtempSync(join(scratch, "engine-")), "sock");
  const server = createServer(handler).listen(socketPath);
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return socketPath;
}

/** Answers the few calls of the Docker API that set-up makes. The sandbox suite runs the image on a real engine. */
async function scriptedEngine(
  failure?: string,
): Promise<{ settings: Settings; tags: Set<string>; builds: Settings[] }> {
  const tags = new Set<string>();
  const builds: Settings[] = [];
  const socketPath = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://engine");
    await once(request.resume(), "end");
    if (pathname === "/build") {
      builds.push(Object.fromEntries(searchParams));
      if (!failure) tags.add(searchParams.get("t") ?? "");
      response.end(`{"stream":"Step 1/2\\n"}\n${JSON.stringify(failure ? { error: failure } : { stream: "Done" })}\n`);
    } else {
      const known = ["/_ping", "/images/json", ...[...tags].map((tag) => `/images/${tag}/json`)];
      response.writeHead(known.includes(pathname) ? 200 : 404).end("[]");
    }
  });
  return { settings: { DOCKER_HOST: `unix://${socketPath}` }, tags, builds };
}

function recordedTag(root: string): string {
  return z.object({ tag: z.string() }).parse(JSON.parse(readFileSync(join(root, "dist/image.json"), "utf8"))).tag;
}

beforeAll(async () => {
  for (const path of ["bin", "scripts", "package.json", "sandbox-images/Dockerfile", "sandbox-images/packages.txt"]) {
    cpSync(inPackage(path), join(template, path), { recursive: true });
  }
  // With no lockfile beside it, set-up takes the packages as they are and never runs npm on them.
  symlinkSync(inPackage("node_modules"), join(template, "node_modules"));
  write(template, SOURCES);
  expect(await handiwork(template, "doctor")).toMatchObject({ code: 0 });
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe("starting", () => {
  test("rebuilds for a change of content alone, and leaves stdout and the umask to the command", async () => {
    const root = checkout();
    utimesSync(join(root, "protocol/word.ts"), 1, 1);
    expect(await handiwork(root, "doctor")).toEqual({ code: 0, stdout: `first doctor ${0o077}\n`, stderr: "" });
    write(root, { "protocol/word.ts": 'export const word = "second";' });
    const { stdout, stderr } = await handiwork(root, "doctor");
    expect(stdout).toBe(`second doctor ${0o077}\n`);
    expect(stderr).toContain("✓ Server");
  });

  test("rebuilds a product that was deleted", async () => {
    const root = checkout();
    rmSync(join(root, "dist/server"), { recursive: true });
    expect((await handiwork(root, "doctor")).stdout).toContain("first");
  });

  test("shows a failed step's output and fix each time, and keeps the last good build", async () => {
    const root = checkout();
    write(root, { "protocol/word.ts": "export const = ;" });
    for (const { code, stdout, stderr } of [await handiwork(root, "doctor"), await handiwork(root, "doctor")]) {
      expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
      expect(stderr).toMatch(/✗ Server.*protocol\/word\.ts:1.*Fix: /s);
    }
    expect((await shell(root, "node dist/server/main.js")).stdout).toContain("first");
  });

  test("several at once all get a whole build, past the lock of a process that died", async () => {
    const root = checkout();
    const dead = (await shell(root, "echo $$")).stdout.trim();
    write(root, { "protocol/word.ts": 'export const word = "second";', [`dist/locks/server/${dead}-0`]: "" });
    const outcomes = await Promise.all([1, 2, 3, 4].map(() => handiwork(root, "doctor")));
    for (const outcome of outcomes)
      expect(outcome).toMatchObject({ code: 0, stdout: expect.stringMatching(/^second/) });
    expect(readdirSync(join(root, "dist/locks/server"))).toEqual([]);
  });

  test.for([
    ["serve --help", {}],
    ["run task", { HANDIWORK_URL: "http://unused.invalid" }],
  ] as const)("`%s` with %j sets up nothing but the command line", async ([args, settings]) => {
    expect(await handiwork(checkout(), args, settings)).toMatchObject({ code: 0, stderr: "" });
  });

  test("goes on, and says why, when no driver can work", async () => {
    const { code, stdout, stderr } = await handiwork(checkout(), "run task");
    expect(code).toBe(0);
    expect(stdout).toContain("first run");
    expect(stderr).toContain("No Docker engine answers at DOCKER_HOST");
  });
});

test("npm packages are installed when they differ from the lockfile, and only then", async () => {
  const root = mkdtempSync(join(scratch, "npm-"));
  cpSync(inPackage("scripts"), join(root, "scripts"), { recursive: true });
  write(root, {
    "package.json": '{ "name": "app" }',
    "step.mjs": `import { packages } from "./scripts/setup/packages.mjs";
      await (await import("./scripts/setup/steps.mjs")).setUp([packages]);`,
  });
  for (const version of ["1.0.0", "2.0.0"]) {
    write(root, { "package/package.json": JSON.stringify({ name: "tiny", version }) });
    const lock = `tar czf ${version}.tgz package && npm i --offline --no-audit --package-lock-only ./${version}.tgz`;
    // Locking alone also rewrites npm's record of what is installed, which a `git pull` would not.
    await shell(root, `mv node_modules kept; ${lock}; rm -rf node_modules; mv kept node_modules`);
    expect((await shell(root, "node step.mjs")).stderr).toContain("✓ npm packages");
    expect(readFileSync(join(root, "node_modules/tiny/package.json"), "utf8")).toContain(version);
    expect((await shell(root, "node step.mjs")).stderr).toBe("");
  }
});

test("the toolkit runs, is readable by all whatever the umask, and is rebuilt inside the folder that sandboxes mount", async () => {
  const root = checkout();
  const toolkit = join(root, "dist/toolkit");
  expect(await shell(root, "node scripts/build.mjs toolkit")).toMatchObject({ code: 0 });
  expect((await shell(toolkit, "node daemon.cjs; node commands/launcher.mjs plan")).stdout).toBe(
    "daemon\ncommonjs plan\n",
  );
  expect((await shell(toolkit, "find . ! -perm -004 -o -type d ! -perm -001")).stdout).toBe("");
  expect((await shell(toolkit, "find . -type f -perm -001 | sort")).stdout).toBe("./bin/job\n./bin/plan\n./start\n");
  expect(readFileSync(join(toolkit, "bin/job"), "utf8")).toContain('/opt/handiwork/commands/launcher.mjs job "$@"');

  const mounted = statSync(toolkit).ino;
  write(root, { "protocol/commands/index.ts": 'export const COMMANDS = [{ name: "plan" }];' });
  await shell(root, "node scripts/build.mjs toolkit");
  expect(readdirSync(join(toolkit, "bin"))).toEqual(["plan"]);
  expect(statSync(toolkit).ino).toBe(mounted);
  expect(existsSync(join(toolkit, "node_modules"))).toBe(true);
});

describe("the image", () => {
  test("is tagged by content, and skipped only while the engine has it", async () => {
    const root = checkout();
    const engine = await scriptedEngine();
    const settings = { ...engine.settings, HANDIWORK_BASE_IMAGE: "own-base", no_proxy: "inside", SECRET: "no" };
    await handiwork(root, "run task", settings);
    const tag = recordedTag(root);
    expect(engine.builds).toMatchObject([{ target: "packages" }, { t: tag, networkmode: "host" }]);
    expect(JSON.parse(engine.builds[0]?.buildargs ?? "")).toEqual({ BASE: "own-base", no_proxy: "inside" });
    expect((await handiwork(root, "run task", settings)).stderr).toBe("");

    engine.tags.delete(tag);
    await handiwork(root, "run task", settings);
    write(root, { "sandbox-images/daemon/main.ts": 'console.log("newer");' });
    await handiwork(root, "run task", settings);
    expect(recordedTag(root)).not.toBe(tag);
    expect(engine.builds.slice(2).map(({ t }) => t)).toEqual([tag, recordedTag(root)]);
  });

  test("that fails to build is explained, leaves no older tag in use, and does not stop the app", async () => {
    const root = checkout();
    write(root, { "dist/image.json": '{"tag":"older"}' });
    const { stdout, stderr } = await handiwork(root, "run task", (await scriptedEngine("pull access denied")).settings);
    expect(stderr).toMatch(/Step 1\/2\s+pull access denied\s+Fix: .*HANDIWORK_BASE_IMAGE/);
    expect(stdout).toContain("first run");
    expect(existsSync(join(root, "dist/image.json"))).toBe(false);
  });
});

describe("findEngine", () => {
  test("finds the engine that DOCKER_HOST names, but does not look when bubblewrap is chosen", async () => {
    let asked = 0;
    const socketPath = await listen((_request, response) => response.end(`${++asked}`));
    expect(await findEngine({ DOCKER_HOST: `unix://${socketPath}` })).toEqual({ socketPath });
    expect(await findEngine({ DOCKER_HOST: `unix://${socketPath}`, HANDIWORK_SANDBOX: "bubblewrap" })).toBeUndefined();
    expect(asked).toBe(1);
  });

  test("finds one over TCP", async () => {
    const server = createServer((_request, response) => response.end("OK")).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = z.object({ port: z.number() }).parse(server.address());
    expect(await findEngine({ DOCKER_HOST: `tcp://127.0.0.1:${port}` })).toEqual({ host: "127.0.0.1", port });
  });

  test("gives up on one that hangs or fails, and on an address that it cannot use", async () => {
    const sockets = [await listen(() => {}), await listen((_request, response) => response.writeHead(500).end())];
    for (const DOCKER_HOST of [...sockets.map((path) => `unix://${path}`), "tcp://", "unix://", "not an address"]) {
      expect(await findEngine({ DOCKER_HOST })).toBeUndefined();
    }
  });
});
