import { expect } from "@playwright/test";
import { startCli } from "@/tests/support/cli";
import { gate } from "@/tests/support/gate";
import { call, held, httpError, say, shell, together } from "@/tests/support/scripted-model";
import { ask, button, computer, editor, expectAccessible, KEY, pane, terminal, test, thread } from "./fixtures";

test("a bad key pauses the task, and Retry goes on once it is mended", async ({ home: page, connect, model }) => {
  await connect("sk-wrong-key");
  await ask(page, "Say hello");
  await expect(thread(page).getByRole("status").filter({ hasText: "The task is paused" })).toContainText(/key/i);
  await expect(page.getByRole("navigation").getByRole("img", { name: "Paused" })).toBeVisible();

  await page.getByRole("link", { name: "Model settings" }).click();
  await button(page, "Test connection").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/key/i);
  await expectAccessible(page);
  await button(page, "Edit Scripted").click();
  await expect(page.getByLabel("API key")).toHaveValue("");
  await page.getByLabel("API key").fill(KEY);
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  model.push(httpError(429, { error: { message: "Slow down" } }, { "retry-after": "3" }), say("Hello there."));
  await page.goBack();
  await button(page, "Retry").click();
  await expect(thread(page)).toContainText(/Retrying in \d s/);
  await expect(thread(page)).toContainText("Hello there.");
  await expect(thread(page)).toContainText("Retried once.");
});

test("output streams, the view follows until an action is picked, and Stop ends it", async ({
  home: page,
  connect,
  model,
}) => {
  await connect();
  model.push(shell("seq 200000"), shell('for n in $(seq 600); do printf "\\e[32mtick $n\\e[0m\\n"; sleep 0.1; done'));
  await ask(page, "Count");
  await expect(terminal(page)).toContainText(/tick \d\d/);
  await expect(terminal(page).locator(".xterm-fg-2").first()).toContainText("tick");
  const screen = await terminal(page).elementHandle();

  await button(page, "Previous action").click();
  await expect(terminal(page)).toContainText("200000");
  await expect(page.getByRole("link", { name: "Whole output (1.2 MB)" })).toBeVisible();
  await button(page, "Back to live").click();
  await expect(terminal(page)).toContainText("tick");
  await expect(computer(page)).toContainText("2 of 2");
  expect(await screen.evaluate((element) => element.isConnected)).toBe(true);

  const before = await computer(page).boundingBox();
  const divider = await page.getByRole("separator", { name: "Resize the panes" }).boundingBox();
  await page.mouse.move((divider?.x ?? 0) + 1, 400);
  await page.mouse.down();
  await page.mouse.move((divider?.x ?? 0) + 101, 400, { steps: 4 });
  await page.mouse.up();
  await expect
    .poll(async () => (await computer(page).boundingBox())?.width)
    .toBeCloseTo((before?.width ?? 0) - 100, -1);

  await button(page, "Stop").click();
  await expect(thread(page)).toContainText("Stopped");
  await expect(button(thread(page), /interrupted/)).toBeVisible();
  model.push(say("Going on."));
  await button(page, "Resume").click();
  await expect(thread(page)).toContainText("Going on.");
});

test("a message waits its turn, and a paused task outlives the server", async ({
  home: page,
  connect,
  model,
  served,
}) => {
  const reply = gate();
  await connect();
  model.push(held(together(say("Writing the first version of the notes now."), shell("true")), reply.opened));
  await ask(page, "Take notes");
  await expect(thread(page)).toContainText("Writing the first");
  await ask(page, "In French, please");
  await expect(thread(page)).toContainText(/In French, please\s*Queued/);

  const pausing = page.waitForResponse(/control/);
  await button(page, "Pause").click();
  await pausing;
  reply.open();
  await expect(button(page, "Resume")).toBeVisible();

  // A working task fetches the editor, and a server that dies halfway through that is another case.
  await page.waitForFunction(() => "monaco" in window);
  served.child.kill("SIGKILL");
  await served.ended;
  await expect(page.getByText("Connection lost")).toBeVisible();
  const again = await startCli({ HANDIWORK_DATA_DIR: served.dataDir, PORT: new URL(served.url).port });
  try {
    model.push(call("write", { path: "notes.txt", content: "Bonjour" }), say("Voilà."));
    await button(page, "Resume").click();
    await expect(thread(page)).toContainText("Voilà.");
    await expect(editor(page, "Activity")).toHaveText("Bonjour");
    await expect(thread(page).getByText("In French, please")).toHaveCount(1);
    await expect(page.getByText("Connection lost")).toBeHidden();
  } finally {
    // First, or what the page is still fetching would fail.
    await page.close();
    await again.stop();
  }
});

test("what a model writes stays text, and odd files get a download", async ({ home: page, connect, model }) => {
  await connect();
  model.push(
    shell("printf 'a\\0b' > outputs/raw.bin; echo nonsense > outputs/broken.pdf"),
    call("bash", '{"command": '),
    say(
      `![secret](${model.url}/leak.png) <img src="${model.url}/tag.png"> [run](javascript:alert(1)) [raw](outputs/raw.bin)`,
    ),
  );
  await ask(page, "Go");
  await expect(thread(page).getByRole("link", { name: "Image: secret" })).toBeVisible();
  await expect(thread(page).locator("img, a[href^=javascript]")).toHaveCount(0);
  await expect(button(thread(page), /Tried to run/)).toBeVisible();
  await expect(pane(page, "Results")).toContainText("This file could not be shown");
  await button(thread(page), "raw").click();
  await expect(pane(page, "Results")).toContainText("This file has no preview");
  await expect(pane(page, "Results").getByRole("link", { name: "Download", exact: true })).toBeVisible();
});

test("a long thread opens at its end, sticks there, and lets go when the user scrolls up", async ({
  home: page,
  connect,
  model,
}) => {
  const rest = gate();
  const writes = Array.from({ length: 90 }, (_, index) => call("write", { path: `data/${index}.txt`, content: "x" }));
  await connect();
  model.push(together(...writes), held(say(`${"A line.\n\n".repeat(40)}The end.`), rest.opened));
  await ask(page, "Write many files");
  await expect(thread(page).getByText("A line.").nth(15)).toBeInViewport();
  await page.reload();
  await expect(thread(page).getByText("A line.").nth(15)).toBeInViewport();
  await expect(thread(page).getByText("Write many files")).toHaveCount(0);

  await thread(page).hover();
  await page.mouse.wheel(0, -20_000);
  await expect(button(page, "Show earlier")).toBeInViewport();
  rest.open();
  await expect(thread(page)).toContainText("The end.");
  await expect(button(page, "Show earlier")).toBeInViewport();
  await button(page, "Show earlier").click();
  await expect(thread(page)).toContainText("Write many files");
  await button(page, "Scroll to the end").click();
  await expect(thread(page).getByText("The end.")).toBeInViewport();
});
