import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TestApp } from "@/tests/support/app";
import { shell } from "@/tests/support/scripted-model";

let app: TestApp;
beforeAll(async () => {
  app = await TestApp.start();
});
afterAll(() => app[Symbol.asyncDispose]());

describe("output is exact", () => {
  const cases: [name: string, command: string, told: string][] = [
    ["lines of digits", "echo 0; echo 127; echo 1", "0\n127\n1\n"],
    ["blank lines", "printf '\\n\\na\\n\\n\\n'", "\n\na\n\n\n"],
    ["no final newline", "printf '  a  '", "  a  "],
    ["a prompt in the output", "echo '$ ls'; echo 'agent@sandbox:~$ '", "$ ls\nagent@sandbox:~$ \n"],
    ["a heredoc", "cat <<'END'\n$HOME `x` \\n\n\ttab\nEND", "$HOME `x` \\n\n\ttab\n"],
    ["CJK split across chunks", "printf '\\xe4\\xb8'; sleep 0.1; printf '\\xad\\xe6\\x96\\x87'", "中文"],
    ["invalid UTF-8", "printf 'a\\xffb\\n'", "a\ufffdb\n[Bytes that are not UTF-8 show as \ufffd.]"],
    ["NUL bytes", "printf 'a\\0b'", "a\0b"],
    ["a byte order mark and carriage returns", "printf '\\xef\\xbb\\xbfa\\r\\nb\\r'", "\ufeffa\r\nb\r"],
    ["stdout and stderr in order", "echo 1; echo 2 >&2; echo 3; echo 4 >/dev/stderr; echo 5", "1\n2\n3\n4\n5\n"],
    ["exit 3", "echo before; exit 3; echo after", "before\n[exit code 3]"],
    ["a program that reads stdin", "cat; read -r line; echo $?", "1\n"],
    ["nothing", "true", "[no output]"],
    ["death by signal", "kill -TERM $$", "[exit code 143]"],
    ["an unknown command", "\nnope", "bash: line 2: nope: command not found\n[exit code 127]"],
    ["a closed pipe", "yes | head -2", "y\ny\n"],
    ["a process substitution", "echo late > >(cat)", "late\n"],
    ["its own descriptors", "exec 3>/tmp/three; echo x >&3; cat /tmp/three", "x\n"],
    ["pkill -f of its own words", "pkill -f some-server-name; echo alive", "alive\n"],
    ["a command longer than an argument may be", `wc -c <<'END'\n${"x".repeat(300_000)}\nEND`, "300001\n"],
  ];
  let results: string[];
  beforeAll(async () => {
    ({ results } = await app.play(cases.map(([, command]) => command)));
  });
  test.each(cases.map(([name, , told], index) => ({ name, told, index })))("$name", ({ told, index }) => {
    expect(results[index]).toBe(told);
  });
});

test("the end of the output is never lost", async () => {
  const { results } = await app.play(Array(25).fill("seq 1 4000"));
  expect(results).toEqual(Array(25).fill(`${Array.from({ length: 4000 }, (_, n) => n + 1).join("\n")}\n`));
});

test("the working directory carries over, and variables do not", async () => {
  const { results } = await app.play([
    "mkdir -p 'a b/中'; cd 'a b/中'; export KEPT=1; exit 1",
    'pwd; echo "[$KEPT]"',
    "trap 'echo bye' EXIT; cd ..",
    "rm -r '/workspace/a b'",
    "pwd",
  ]);
  expect(results).toEqual([
    "[exit code 1]\n[The working directory is now /workspace/a b/中]",
    "/workspace/a b/中\n[]\n",
    "bye\n[The working directory is now /workspace/a b]",
    "[The working directory is now /workspace]",
    "/workspace\n",
  ]);
});

test("50 MB of output reach the model as an excerpt and a path, and the daemon stays small", async () => {
  const { task, results } = await app.play([
    "echo first; yes 0123456789012345678901234567890123456789012345678 | head -c 50000000; echo last",
    "wc -c </tmp/handiwork/1.log",
    "awk '/VmHWM/ { print int($2 / 1024) }' /proc/$PPID/status",
  ]);
  const [excerpt = "", size, peakMb] = results;
  expect(excerpt.length).toBeLessThan(20_000);
  expect(excerpt).toMatch(
    /^first\n(\d{49}\n)+\[\.\.\. [\d,]+ bytes left out\..* \/tmp\/handiwork\/1\.log \.\.\.\]\n(\d{49}\n)+last\n$/,
  );
  expect(size).toBe("50000011\n");
  expect(Number(peakMb)).toBeLessThan(110);
  expect((await task.all("action_finished"))[0]?.detail).toMatchObject({ whole: { size: 50_000_011 } });
});

test("an excerpt never cuts a character in two", async () => {
  const { results } = await app.play(["python3 -c \"print('x' + '中' * 40000, end='')\""]);
  expect(results[0]).toMatch(/^x中+\n\[\.\.\..*\]\n中+$/);
});

test("`server &` returns at once, and the server goes on as a job", async () => {
  const { results } = await app.play([
    "python3 -m http.server 8123 --bind 127.0.0.1 -d /tmp &",
    "echo hi >/tmp/page; curl -s --retry 30 --retry-delay 1 --retry-connrefused localhost:8123/page",
    "job log 1; job",
    "job kill 1 >/dev/null; curl -s localhost:8123",
  ]);
  expect(results[0]).toContain("[Background processes go on as job 1: job wait|log|kill 1]");
  expect(results[1]).toBe("hi\n");
  expect(results[2]).toMatch(/GET \/page[\s\S]*\[job 1 still running: python3 -m http.server/);
  expect(results[3]).toBe("[exit code 7]");
});

test("a command that outlives its timeout becomes a job, whose files are saved when it ends", async () => {
  const { task, results } = await app.play([
    shell("echo early; until [ -e /tmp/go ]; do sleep 0.05; done; echo late; echo x >made; exit 4", 1),
    "job wait 1 --timeout 0.1",
    "touch /tmp/go; job wait 1",
    "job wait 9",
  ]);
  expect(results[0]).toBe("early\n[Still running after 1 s, as job 1: job wait|log|kill 1]");
  expect(results[1]).toMatch(/^\[job 1 still running: /);
  expect(results[2]).toMatch(/^late\n\[job 1 ended with exit code 4: .*\]\n\[exit code 4\]$/);
  expect(results[3]).toContain("there is no job 9");
  expect(await task.text("made")).toBe("x\n");
  expect(await task.all("job_ended")).toMatchObject([{ job: 1, exitCode: 4 }]);
});
