import { expect } from "@playwright/test";
import { gate } from "@/tests/support/gate";
import { call, held, say, shell, together } from "@/tests/support/scripted-model";
import { button, computer, editor, expectAccessible, file, openTab, pane, terminal, test, thread } from "./fixtures";

const WORK = [
  "plan set Gather Revise && echo first-draft >outputs/a.md && echo scrap >temp/b.txt",
  "sed -i s/first/second/ outputs/a.md; echo sed-$((1+1))",
  "plan mark 1 completed && rm temp/b.txt",
  call("edit", { path: "outputs/a.md", old: "second", new: "third" }),
  "plan mark 2 completed",
  say("All done."),
];

test("replay, time travel, restore and fork", async ({ home: page, begin, model }) => {
  const task = await begin("Draft it", ...WORK);
  await expect(thread(page)).toContainText("All done.");
  const slider = page.getByRole("slider", { name: "Timeline" });

  await test.step("the scrubber has a segment for each step, and the keys and the address follow it", async () => {
    await expect(computer(page).locator("[data-segment]")).toHaveCount(2);
    await slider.fill("1");
    await page.keyboard.press("ArrowRight");
    await expect(terminal(page)).toContainText("sed-2");
    await expect(slider).toHaveAttribute("aria-valuetext", "2 of 4 · Gather");
    await expect(page.locator("summary", { hasText: "Plan" })).toContainText("Gather1 of 2");
    await expect(page).toHaveURL(/\?action=2$/);
    await page.reload();
    await expect(terminal(page)).toContainText("sed-2");
    await expect(button(thread(page), /^Ran sed/)).toHaveAttribute("aria-current", "true");
  });

  await test.step("play goes through each action to the result", async () => {
    await button(page, "Speed: 1×").click();
    const seen = await slider.evaluateHandle((input) => {
      const values: unknown[] = [];
      new MutationObserver(() => values.push(input.ariaValueText)).observe(input, {
        attributeFilter: ["aria-valuetext"],
      });
      return values;
    });
    await slider.press("Space");
    await expect(pane(page, "Results")).toContainText("third-draft");
    expect(await seen.jsonValue()).toEqual(["3 of 4 · Revise", "4 of 4 · Revise"]);
    await expect(button(page, "Play")).toBeVisible();
  });

  await test.step("files are as each action left them, and can be brought back", async () => {
    await openTab(page, "Files");
    await slider.fill("2");
    await expect(pane(page, "Files")).toContainText("Files as they were at action 2.");
    await expect(editor(page, "Files")).toContainText(/first-draft.*second-draft/);
    await button(page, "Compare with now").click();
    await expect(editor(page, "Files")).toContainText(/second-draft.*third-draft/);
    await expectAccessible(page);
    await slider.fill("3");
    await expect(file(page, "b.txt").getByRole("img")).toHaveAccessibleName("Deleted by this action");
    await button(page, "Restore this file").click();
    await expect(button(thread(page), "You added temp/b.txt")).toBeVisible();
    expect(await task.text("temp/b.txt")).toBe("scrap\n");
  });

  await test.step("a fork goes on from the picked action", async () => {
    model.push(shell("cat outputs/a.md"), shell("plan mark 1 skipped; plan mark 2 skipped"), say("Another way."));
    await slider.fill("1");
    await button(page, "Fork from here").click();
    await page.getByRole("dialog").getByRole("textbox").fill("Keep the first");
    await expectAccessible(page);
    await page.keyboard.press("Enter");
    await expect(thread(page)).toContainText(/Forked here.*Keep the first.*Another way/);
    await expect(pane(page, "Results")).toContainText("first-draft");
    await thread(page).getByRole("link", { name: "Open the original" }).click();
    await expect(thread(page)).toContainText("All done.");
  });

  await test.step("editing a message is a fork", async () => {
    model.push(say("Sketched."));
    await button(page, "Edit this message").click();
    await page.getByRole("dialog").getByRole("textbox").fill("Sketch it");
    await button(page, "Fork").click();
    await expect(thread(page)).toHaveText(/^Forked hereOpen the originalSketch itSketched.$/);
  });
});

test("two tabs agree, running tasks never mix, and a tab that was offline catches up exactly", async ({
  home: page,
  begin,
  context,
  served,
  model,
}) => {
  const [first, second] = [gate(), gate()];
  const writes = Array.from({ length: 700 }, (_, index) => call("write", { path: `data/${index}`, content: "x" }));
  const apples = await begin("Apples", held(together(say("apple ".repeat(4000)), ...writes), first.opened));
  await expect(thread(page)).toContainText("apple apple");
  await begin("Pears", held(say("pear ".repeat(40)), second.opened));
  for (const [name, own, foreign] of [
    ["Pears", "pear pear", "apple"],
    ["Apples", "apple apple", "pear"],
    ["Pears", "pear pear", "apple"],
    ["Apples", "apple apple", "pear"],
  ] as const) {
    await page.getByRole("link", { name }).click();
    await expect(thread(page)).toContainText(own);
    await expect(thread(page)).not.toContainText(foreign);
  }

  const offline = await context.newPage();
  let online = Promise.resolve();
  let cutOff = async (): Promise<void> => {};
  const received: number[] = [];
  await offline.routeWebSocket(/socket/, async (socket) => {
    await online;
    const server = socket.connectToServer();
    cutOff = () => server.close().then(() => socket.close());
    server.onMessage((message) => {
      if (String(message).startsWith('42["events"'))
        received.push(...JSON.parse(String(message).slice(2))[2].map(({ seq }: { seq: number }) => seq));
      socket.send(message);
    });
  });
  await offline.goto(`${served.url}/tasks/${apples.id}`);
  await expect(thread(offline)).toContainText("apple apple");
  const network = gate();
  online = network.opened;
  await cutOff();
  const before = received.length;

  model.push(say("All written."));
  second.open();
  first.open();
  await expect(thread(page)).toContainText("All written.", { timeout: 90_000 });
  await apples.settled();
  await expect(thread(page)).not.toContainText("pear");
  await expect(offline.getByText("Connection lost")).toBeVisible();
  network.open();
  await expect(thread(offline)).toContainText("All written.");
  const stored = (await apples.events()).map(({ seq }) => seq);
  expect(stored.length - before).toBeGreaterThan(2000);
  expect(received).toEqual(stored);
  for (const tab of [page, offline]) {
    await expect(computer(tab)).toContainText("700 of 700");
    await tab.getByRole("slider").fill("300");
    await expect(button(thread(tab), "Wrote data/299 +1")).toHaveAttribute("aria-current", "true");
  }
});
