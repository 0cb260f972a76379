// The single file in Firefox, from disk.
import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { By, until } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { onPath, SINGLE_FILE } from "./chromium.js";
import { command, folder, sample, scratch } from "./harness.js";

test("Firefox draws a dropped file, and downloads the command's bytes", async () => {
  const options = new firefox.Options()
    .setBinary(process.env.FIREFOX ?? onPath("firefox-esr", "firefox"))
    .addArguments("--headless")
    .setPreference("browser.download.folderList", 2)
    .setPreference("browser.download.dir", folder);
  const driver = firefox.Driver.createSession(options, new firefox.ServiceBuilder(onPath("geckodriver")).build());
  try {
    // Long enough to be read in several pieces.
    const file = scratch("forecasters.csv", readFileSync(sample("simulated-forecasters.csv"), "utf8").repeat(60));
    await driver.get(SINGLE_FILE);
    await driver.wait(until.elementLocated(By.css("body[data-state=idle]")), 60_000);
    const drop = (text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "forecasters.csv"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    };
    await driver.executeScript(drop, readFileSync(file, "utf8"));
    await driver.wait(until.elementLocated(By.css("body[data-state=done] figure svg")), 60_000);
    await driver.findElement(By.xpath("//button[.='Download JSON']")).click();
    const saved = join(folder, "forecasters.report.json");
    await driver.wait(() => existsSync(saved) && statSync(saved).size > 0, 60_000);
    assert.equal(readFileSync(saved, "utf8"), command("analyze", file));
  } finally {
    await driver.quit();
  }
});
