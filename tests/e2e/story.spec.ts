import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { gate } from "@/tests/support/gate";
import { call, held, say, shell, together } from "@/tests/support/scripted-model";
import {
  ask,
  button,
  composer,
  computer,
  editor,
  expectAccessible,
  file,
  KEY,
  OWNER,
  pane,
  terminal,
  test,
  thread,
} from "./fixtures";

const CSV = "region,units\nNorth,120\nSouth,80\nNorth,30\n";
const SCRIPT = `import csv, collections
import matplotlib.pyplot as plt

totals = collections.Counter()
for row in csv.DictReader(open("uploads/sales.csv")):
    totals[row["region"]] += int(row["units"])
plt.bar(totals.keys(), totals.values())
plt.savefig("outputs/chart.png")
rows = "".join(f"| {region} | {units} |\\n" for region, units in totals.items())
open("temp/report.md", "w").write("# Units by region\\n\\n![Chart](../outputs/chart.png)\\n\\n| Region | Units |\\n|-|-|\\n" + rows)
print("finished")
`;
const MAKE_PDF = "make-pdf temp/report.md -o outputs/report.pdf";

test("a CSV becomes a PDF, watched live, and a follow-up changes it", async ({ page, served, model }) => {
  const typing = gate();
  model.push(
    together(say("I'll look at the file first."), shell('plan set "Inspect the file" "Analyse it" "Make the PDF"')),
    shell("cat uploads/sales.csv"),
    shell("plan mark 1 completed"),
    held(call("write", { path: "temp/analyse.py", content: SCRIPT }), typing.opened),
    shell("python3 temp/analyse.py && plan mark 2 completed"),
    shell(`${MAKE_PDF} && plan mark 3 completed`),
    say("North leads. See [the report](/workspace/outputs/report.pdf)."),
  );

  await test.step("create the account from the printed link", async () => {
    await page.goto(served.link);
    await page.getByLabel("Name").fill(OWNER.name);
    await page.getByLabel("Email").fill(OWNER.email);
    await page.getByLabel("Password").fill(OWNER.password);
    await expectAccessible(page);
    await button(page, "Create account").click();
  });

  await test.step("connect and test a model", async () => {
    await button(page, "Connect a model").click();
    await page.getByRole("radio").last().check();
    await page.getByLabel("Base URL").fill(model.url);
    await page.getByLabel("API key").fill(KEY);
    await button(page, "List models").click();
    await button(page, "scripted").click();
    await button(page, "Test connection").click();
    await expect(page.getByRole("dialog").getByRole("status")).toContainText("made a tool call");
    await expectAccessible(page);
    await button(page, "Save").click();
    await expect(button(page, "Model: scripted")).toBeVisible();
  });

  await test.step("attach a file and watch the plan and the typing", async () => {
    const chooser = page.waitForEvent("filechooser");
    await button(page, "Attach files").click();
    await (await chooser).setFiles({ name: "sales.csv", mimeType: "text/csv", buffer: Buffer.from(CSV) });
    await ask(page, "Analyse this");
    await expect(button(thread(page), /Completed Inspect the file 1 action/)).toHaveAttribute("aria-expanded", "false");
    await expect(thread(page)).toContainText("Make the PDF");
    await expect(editor(page, "Activity")).toContainText("import matplotlib");
    await expect(editor(page, "Activity")).not.toContainText("finished");
  });

  await test.step("reload halfway and lose nothing", async () => {
    await composer(page).fill("Half a thought");
    const socket = page.waitForEvent("websocket");
    await page.reload();
    expect((await socket).url()).toContain("transport=websocket");
    await expect(thread(page).getByText("I'll look at the file first.")).toHaveCount(1);
    await expect(editor(page, "Activity")).toContainText("import matplotlib");
    await expect(composer(page)).toHaveValue("Half a thought");
    await expectAccessible(page);
    typing.open();
  });

  await test.step("see and download the PDF", async () => {
    await expect(pane(page, "Results").getByRole("figure", { name: "Page 1" })).toContainText(/North\s*150/);
    await expect(thread(page).locator("canvas")).toBeVisible();
    await expect(thread(page)).toContainText("1 page");
    const download = page.waitForEvent("download");
    await thread(page).getByRole("link", { name: "Download report.pdf" }).click();
    expect((await download).suggestedFilename()).toBe("report.pdf");
    expect(readFileSync(await (await download).path(), "latin1")).toMatch(/^%PDF-[\s\S]*\/Subtype ?\/Image/);
    await expectAccessible(page);
  });

  await test.step("open files in Monaco, now and as they were", async () => {
    await page.getByRole("tab", { name: "Files" }).click();
    await file(page, "analyse.py").click();
    await expect(editor(page, "Files")).toContainText('print("finished")');
    await file(page, "TODO.md").click();
    await expect(editor(page, "Files")).toContainText("3. [x] Make the PDF");

    await button(thread(page), /Inspect the file/).click();
    await button(thread(page), "Ran cat uploads/sales.csv").click();
    await expect(terminal(page)).toContainText("South,80");
    await expect(computer(page)).toContainText("1 of 4");
    await page.getByRole("tab", { name: "Files" }).click();
    await expect(file(page, "analyse.py")).toBeHidden();
    await button(page, "Next action").click();
    await expect(file(page, "analyse.py")).toBeVisible();
    await button(thread(page), "the report").click();
    await expect(pane(page, "Results").getByRole("figure")).toBeVisible();
  });

  await test.step("follow up in the same workspace", async () => {
    model.push(
      call("edit", { path: "temp/report.md", old: "Units by region", new: "Regional sales" }),
      shell(MAKE_PDF),
      say("Renamed."),
    );
    await ask(page, "Change the heading");
    await expect(pane(page, "Results").getByRole("figure")).toContainText("Regional sales");
    await expect(button(thread(page), "View report.pdf")).toHaveCount(2);
    await expect(button(thread(page), "View chart.png")).toHaveCount(1);
    await button(thread(page), "Edited temp/report.md +1 −1").click();
    await expect(editor(page, "Activity")).toContainText(/Units\sby\sregion.*Regional\ssales.*North/);
    await expect(pane(page, "Activity").locator(".view-overlays .diff-removed")).toHaveCount(1);
  });
});
