import { expect, type Page } from "@playwright/test";
import { LIMITS } from "@/protocol/limits";
import { say, shell } from "@/tests/support/scripted-model";
import { ask, button, composer, computer, expectAccessible, OWNER, pane, test, thread } from "./fixtures";

function hand(page: Page, how: "drop" | "paste", name: string, size: number): Promise<void> {
  return composer(page).evaluate(
    (target, file) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(file.size)], file.name));
      target.dispatchEvent(
        file.how === "drop"
          ? new DragEvent("drop", { dataTransfer: data, bubbles: true })
          : new ClipboardEvent("paste", { clipboardData: data, bubbles: true }),
      );
    },
    { how, name, size },
  );
}

test("with no model, the example runs on a phone in the dark, and a follow-up asks for one", async ({ home: page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.getByText("No model is connected yet")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Sales file to PDF report").click();
  await expect(thread(page)).toContainText("The model's side is recorded; the commands really run");

  await button(thread(page), /View .*\.pdf/).click({ timeout: 100_000 });
  await expect(pane(page, "Results").getByRole("figure", { name: "Page 1" })).toContainText("2025");
  expect(await computer(page).boundingBox()).toMatchObject({ width: 390, height: 844 });
  await button(page, "Close").click();

  await ask(page, "And for 2026?");
  await expect(button(page, "Connect a model")).toBeVisible();
  await expect(composer(page)).toHaveValue("And for 2026?");
  await expectAccessible(page);
  await button(page, "Open the menu").click();
  await page.getByRole("link", { name: "New task" }).click();
  await expect(page.getByRole("heading", { name: "What should we get done?" })).toBeVisible();
});

test("files come by drop and paste, and nothing typed is lost on the way", async ({ home: page, connect, model }) => {
  await connect();
  await composer(page).fill("これを見て");
  await hand(page, "drop", "dropped 数据.bin", 3000);
  await hand(page, "paste", "pasted.bin", 5);
  await expect(page.getByRole("listitem").filter({ hasText: / K?B/ })).toHaveCount(2);
  await hand(page, "drop", "huge.bin", LIMITS.fileBytes + 1);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("A file can be up to 200 MB");

  await composer(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await page.reload();
  await expect(composer(page)).toHaveValue("これを見て");

  await page.route("**/api/tasks", (route) => (route.request().method() === "POST" ? route.abort() : route.continue()));
  await composer(page).press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("not answering");
  await expect(composer(page)).toHaveValue("これを見て");
  await page.unrouteAll();

  model.push(shell("wc -c uploads/*"), say("Both are here."));
  await composer(page).press("Enter");
  await expect(thread(page)).toContainText("Both are here.");
  expect(model.toolResults()[0]).toMatch(/3000 uploads\/dropped 数据\.bin\s+5 uploads\/pasted\.bin/);
  await page.getByRole("link", { name: "New task" }).click();
  await expect(page.getByRole("heading", { name: "What should we get done?" })).toBeVisible();
  await expect(composer(page)).toHaveValue("");

  await composer(page).focus();
  // A key that comes straight after an upload's answer, before the page has rendered it.
  await page.evaluate(() => {
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function (body) {
      this.addEventListener("loadend", () => document.execCommand("insertText", false, "x"));
      send.call(this, body);
    };
  });
  await hand(page, "drop", "late.bin", 5);
  await expect(composer(page)).toHaveValue("x");
  await expect(button(page, "Remove late.bin")).toBeVisible();
});

test("settings keep the theme, remove a model and sign out", async ({ home: page, connect, served }) => {
  await connect();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("radio", { name: "Dark" }).check();
  await button(page, "Remove Scripted").click();
  await button(page, "Remove").click();
  await expect(page.getByText("No model is connected yet")).toBeVisible();
  await button(page, "Sign out").click();
  await expect(page).toHaveURL(/sign-in/);
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(25, 24, 23)");

  await page.goto(`${served.url}/tasks/no-such-task`);
  await page.getByLabel("Email").fill(OWNER.email);
  await page.getByLabel("Password").fill("not the password");
  await button(page, "Sign in").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/password/i);
  await page.getByLabel("Password").fill(OWNER.password);
  await button(page, "Sign in").click();
  await expect(page.getByText("This task cannot be opened")).toBeVisible();
});
