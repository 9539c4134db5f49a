import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { say, shell } from "@/tests/support/scripted-model";
import { button, choose, editor, expectAccessible, file, openTab, pane, test, thread } from "./fixtures";

const FILES = String.raw`printf '\xef\xbb\xbfone\r\ntwo\nthree\r\nfour' >data/mixed.txt; printf 'caf\xe9\n' >data/latin.txt
printf 'a\0b' >data/blob.bin; seq 900000 >data/huge.txt`;

async function typeAtStart(page: Page, text: string): Promise<void> {
  await editor(page, "Files").click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.type(text);
}

test("the editor saves exactly, follows the agent, and loses neither side's work", async ({
  home: page,
  begin,
  model,
}) => {
  const task = await begin("Make files", FILES, say("Made."));
  const files = pane(page, "Files");
  async function agentRuns(command: string): Promise<void> {
    model.push(shell(command), say("Done."));
    await task.send("Go on");
    await task.settled();
  }
  await expect(thread(page)).toContainText("Made.");
  await openTab(page, "Files");

  await test.step("files that saving would damage cannot be edited", async () => {
    for (const [name, words] of [
      ["latin.txt", "not UTF-8"],
      ["huge.txt", "only its start is shown"],
    ] as const) {
      await file(page, name).click();
      await expect(files).toContainText(words);
      await typeAtStart(page, "x");
      await page.keyboard.press("Control+s");
      await expect(editor(page, "Files")).not.toContainText("x");
    }
    await file(page, "blob.bin").click();
    await expect(files).toContainText("no preview");
  });

  await test.step("a save changes only what was typed", async () => {
    await page.keyboard.press("Control+p");
    await page.getByRole("combobox").fill("dmix");
    await page.keyboard.press("Enter");
    await expect(editor(page, "Files")).toContainText("three");
    await typeAtStart(page, "1 ");
    await page.keyboard.press("Control+s");
    await expect(button(thread(page), "You edited data/mixed.txt")).toBeVisible();
    await expect(files.getByRole("img", { name: "Not saved" })).toBeHidden();
    expect(await task.text("data/mixed.txt")).toBe("\ufeff1 one\r\ntwo\nthree\r\nfour");
    expect((await task.all("files")).filter(({ via }) => via)).toHaveLength(1);
  });

  await test.step("the agent's change shows, unless it meets unsaved typing", async () => {
    await page.keyboard.press("Control+Home");
    for (const key of ["ArrowDown", "ArrowDown", "End"]) await page.keyboard.press(key);
    await agentRuns("sed -i 's/two/TWO/; s/four/four!/' data/mixed.txt");
    await expect(editor(page, "Files")).toContainText("TWO");
    await page.keyboard.type("+");
    await expect(editor(page, "Files")).toContainText("three+");
    await page.keyboard.press("Backspace");
    await typeAtStart(page, "mine-");
    await agentRuns("sed -i s/four!/FOUR/ data/mixed.txt");
    await expect(files).toContainText("This file changed while you were editing it.");
    await page.keyboard.press("Control+s");
    page.once("dialog", (dialog) => void dialog.accept());
    await page.reload();
    await openTab(page, "Files");
    await expect(editor(page, "Files")).toContainText(/mine-1.*four/);
    expect(await task.text("data/mixed.txt")).not.toContain("mine");
    await expectAccessible(page);
    await button(files, "Compare").click();
    await button(files, "Merge").click();
    await expect(files.getByRole("textbox", { name: "data/mixed.txt" })).toBeFocused();
    await button(files, "Save").click();
    await expect.poll(() => task.text("data/mixed.txt")).toBe("\ufeffmine-1 one\r\nTWO\nthree\r\nFOUR");
  });

  await test.step("typing in a file that the agent has deleted lands nowhere else", async () => {
    await agentRuns("mv data/mixed.txt data/moved.txt");
    await expect(files).toContainText("This file has been deleted or moved.");
    await page.keyboard.type("late ");
    await button(files, "Save mine").click();
    await expect(button(thread(page), "You added data/mixed.txt")).toBeVisible();
    expect(
      [await task.text("data/mixed.txt"), await task.text("data/moved.txt")].map((text) => text.includes("late ")),
    ).toEqual([true, false]);
  });

  await test.step("create, rename, search, upload, download and delete", async () => {
    await button(files, "More for Workspace").click();
    await choose(page, "New file");
    await page.getByLabel("Path").fill("notes/新.md");
    await page.keyboard.press("Enter");
    await expect(files.getByRole("textbox", { name: "notes/新.md" })).toBeFocused();
    await page.keyboard.type("a needle");
    await file(page, "notes").click({ button: "right" });
    await choose(page, "Rename");
    await page.getByLabel("Path").fill("data");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toContainText("data exists already.");
    await page.getByLabel("Path").fill("ideas");
    await page.keyboard.press("Enter");
    await button(files, "Save").click();
    await expect(button(thread(page), "You edited ideas/新.md")).toBeVisible();

    await file(page, "mixed.txt").click();
    await files.getByRole("textbox", { name: "Search in files" }).fill("NEEDLE");
    await button(files, /a ?needle/).click();
    await expect(editor(page, "Files")).toContainText("needle");
    await files.getByRole("textbox", { name: "Search in files" }).press("Escape");

    const bytes = Buffer.from([0, 255, 13, 10]);
    const chooser = page.waitForEvent("filechooser");
    await file(page, "data").click({ button: "right" });
    await choose(page, "Upload files");
    await (await chooser).setFiles({ name: "blob.bin", mimeType: "application/octet-stream", buffer: bytes });
    await button(page, "Replace").click();
    await expect(button(thread(page), "You edited data/blob.bin")).toBeVisible();
    const download = page.waitForEvent("download");
    await files.getByRole("link", { name: "Download blob.bin" }).click();
    expect(readFileSync(await (await download).path())).toEqual(bytes);

    await file(page, "ideas").click({ button: "right" });
    await choose(page, "Delete");
    await button(page, "Delete").click();
    await expect(file(page, "ideas")).toBeHidden();
  });

  await test.step("the terminal is a shell in the same workspace, and outlives a reload", async () => {
    const screen = pane(page, "Terminal").locator(".xterm-rows");
    await openTab(page, "Terminal");
    await expect(screen).toContainText("/workspace $");
    await page.keyboard.type("N=7; grep -c mine data/mixed.txt >data/count\n");
    await expect(button(thread(page), "You added data/count")).toBeVisible();
    expect(await task.text("data/count")).toBe("1\n");
    await page.reload();
    await openTab(page, "Terminal");
    await expect(screen).toContainText("N=7");
    await page.keyboard.type("echo n-$N; exit\n");
    await expect(screen).toContainText("n-7");
    await button(page, "Start a new shell").click();
    await expect(screen).toHaveText(/^\/workspace \$\s*$/);
  });
});
