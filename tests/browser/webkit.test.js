// The single file in WebKit, Safari's engine, from disk. There its workers cannot read a file themselves.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Builder, By, until } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { onPath, SINGLE_FILE } from "./chromium.js";
import { command, sample, scratch } from "./harness.js";

const started = [];
let driver;

before(async () => {
  const screen = spawn(onPath("Xvfb"), ["-displayfd", "1", "-screen", "0", "1280x900x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  started.push(screen);
  const [display] = await once(screen.stdout, "data");
  const port = await findFreePort("127.0.0.1");
  const env = { ...process.env, DISPLAY: `:${String(display).trim()}` };
  started.push(spawn(onPath("WebKitWebDriver"), [`--port=${port}`], { env, stdio: "ignore" }));
  await waitForServer(`http://127.0.0.1:${port}`, 30_000);
  driver = await new Builder()
    .usingServer(`http://127.0.0.1:${port}`)
    .withCapabilities({ browserName: "MiniBrowser" })
    .build();
  await driver.get(SINGLE_FILE);
  await shows("body[data-state=idle]");
  // The automated browser saves nothing, so a download is read from the link that would save it.
  await driver.executeScript(() => {
    URL.createObjectURL = (blob) => {
      globalThis.saved = blob;
      return "blob:";
    };
    HTMLAnchorElement.prototype.click = () => {};
  });
});

after(async () => {
  await driver?.quit().catch(() => {});
  for (const child of started.reverse()) child.kill();
});

const shows = (selector) => driver.wait(until.elementLocated(By.css(selector)), 120_000);
const press = (name) => driver.findElement(By.xpath(`//button[.='${name}']`)).click();

async function open(...files) {
  await driver.findElement(By.linkText("Start")).click();
  await driver.findElement(By.css("input[type=file]")).sendKeys(files.join("\n"));
  await shows("body[data-state=done] figure svg");
}

async function download(name) {
  await driver.executeScript("globalThis.saved = undefined");
  await press(name);
  return driver.wait(() => driver.executeScript("return globalThis.saved?.text()"), 120_000);
}

test("WebKit draws a file from disk, and downloads the command's bytes", async () => {
  // Long enough to be read in several pieces.
  const file = scratch("long.jsonl", readFileSync(sample("simulated-predictions.jsonl"), "utf8").repeat(10));
  await open(file);
  assert.equal(await download("Download JSON"), command("analyze", file));
  assert.equal(await download("Download HTML report"), command("report", file, "--output", "-"));
});

test("WebKit verifies a saved report against its source, and Back returns to the first screen", async () => {
  const source = sample("simulated-probes.json");
  await open(scratch("saved.json", command("analyze", source)), source);
  assert.match(await driver.findElement(By.css(".verification")).getText(), /is reproduced/);
  await driver.executeScript("history.back()");
  await shows(".welcome");
});

test("WebKit opens a built-in sample", async () => {
  await press("Simulated conversations");
  await shows("body[data-state=done] figure svg");
  assert.equal(await download("Download JSON"), command("analyze", sample("simulated-conversations.csv")));
});
