import { expect } from "@playwright/test";
import { gate } from "@/tests/support/gate";
import { held, say, shell } from "@/tests/support/scripted-model";
import { button, choose, composer, editor, expectAccessible, openTab, pane, terminal, test, thread } from "./fixtures";

const REPORT = [
  "echo 'Tulips lead' >outputs/flowers.md; echo hush-$((2+3)) | tee temp/notes.txt",
  say("The tulips have it."),
];

test("a question waits, calls the user back, and is answered with a click", async ({ page, begin, model }) => {
  await page.getByRole("link", { name: "Settings" }).click();
  // A browser that is driven always counts as looked at, and has nowhere to show a notification.
  await page.evaluate(() => {
    document.hasFocus = () => false;
    Object.assign(window, {
      Notification: class extends EventTarget {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title: string, { body }: NotificationOptions) {
          super();
          document.body.dataset.notified = `${title}: ${body}`;
        }
      },
    });
  });
  await page.getByLabel("Notify me").check();

  const rest = gate();
  await begin("Pick a colour", held(shell('ask "Which **colour**?" --option Red --option Blue'), rest.opened));
  await expect(button(page, "Stop")).toBeVisible();
  await page.getByRole("link", { name: "Library" }).click();
  rest.open();
  await expect(page).toHaveTitle("? Needs your answer: Pick a colour");
  await expect(page.locator("body")).toHaveAttribute("data-notified", "Needs your answer: Pick a colour");

  await page.getByRole("link", { name: "Pick a colour Needs your answer" }).click();
  await expect(button(thread(page), "Blue")).toBeEnabled();
  await expectAccessible(page);
  model.push(say("Blue it is."));
  await button(thread(page), "Blue").click();
  await expect(thread(page)).toContainText("Blue it is.");
  await expect(button(thread(page), "Red")).toBeDisabled();
  await expect(page).toHaveTitle("✓ Done: Pick a colour");
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect(page).toHaveTitle("Pick a colour · Handiwork");
});

test("a task is shared, renamed, pinned, found and deleted", async ({ page, begin, browser }) => {
  await begin("Flower report", ...REPORT);
  await expect(thread(page)).toContainText("The tulips have it.");

  await test.step("links show what they say to a stranger, until they are turned off", async () => {
    await using outside = await browser.newContext({ viewport: { width: 1440, height: 900 } });
    const stranger = await outside.newPage();
    await button(page, "Share").click();
    async function visit(scope: string): Promise<void> {
      await button(page.getByRole("region", { name: scope }), "Create link").click();
      await stranger.goto(await page.getByLabel(`Link: ${scope}`).inputValue());
    }
    await visit("Results only");
    await expect(stranger.getByRole("article")).toHaveText("Tulips lead");
    await visit("Full replay");
    await expectAccessible(page);
    await button(thread(stranger), /^Ran echo/).click();
    await expect(terminal(stranger)).toContainText("hush-5");
    await openTab(stranger, "Files");
    await expect(editor(stranger, "Files")).toContainText("Tulips");
    for (const control of [
      composer(stranger),
      button(stranger, "Fork from here"),
      stranger.getByRole("tab", { name: "Terminal" }),
    ])
      await expect(control).toHaveCount(0);
    await button(page.getByRole("region", { name: "Full replay" }), "Turn off").click();
    await expect(stranger.getByText("its owner has turned it off")).toBeVisible();
    await page.keyboard.press("Escape");
  });

  const more = page.getByRole("navigation").getByRole("button", { name: /^More for/ });
  await more.click();
  await choose(page, "Rename");
  await page.keyboard.type("Spring numbers\n");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Spring numbers");
  await more.click();
  await choose(page, "Pin");
  await expect(page.getByRole("navigation")).toContainText("PinnedSpring numbers");

  await page.getByRole("link", { name: "Library" }).click();
  await expect(button(page, "View flowers.md")).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("tulips");
  await expect(page.getByRole("option")).toContainText("The tulips have it.");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(thread(page)).toBeVisible();
  await page.goBack();
  await button(page, "View flowers.md").click();
  await expect(pane(page, "Results")).toContainText("Tulips lead");

  await more.click();
  await choose(page, "Delete");
  await button(page, "Delete").click();
  await expect(page.getByText("Your tasks will be listed here.")).toBeVisible();
  await expect(page.getByText("What should we get done?")).toBeVisible();
});

test("Chinese, on a phone, from the server's refusals to the editor's own words", async ({ page, begin }) => {
  const task = await begin("花卉报告", ...REPORT);
  await task.settled();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("简体中文").click();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await page.setViewportSize({ width: 390, height: 800 });
  await button(page, "打开菜单").click();
  await page.getByRole("link", { name: "花卉报告" }).click();
  await button(page, "打开电脑").click();
  await openTab(page, "文件");
  await editor(page, "文件").click();
  await page.keyboard.press("Control+f");
  await expect(page.getByPlaceholder("查找")).toBeVisible();
  await button(page, "工作区 的更多操作").click();
  await choose(page, "新建文件夹");
  await page.keyboard.type("outputs\n");
  await expect(page.getByRole("alert").filter({ hasText: "outputs 已存在。" })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
