// The measurements behind scripts/bench. Usage: node bench.mjs INPUTS PYTHON
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { drop, finished, launch, ROOT, SINGLE_FILE } from "../../tests/browser/chromium.js";

/** @typedef {import("../../tests/browser/chromium.js").Page} Page */
/** @typedef {Record<"seconds" | "whole" | "megabytes" | "data" | "longestTask" | "rebin", number>} Run */
/** @typedef {{ took: number | null, lastChange: number, longestTask: number }} Clock */

const [inputs, python] = process.argv.slice(2);
const RUNS = 9;

/** Runs in the page. It times from the reviewer's event to the first frame painted after `done`. */
function installClock() {
  /** @type {Clock} */
  const clock = { took: null, lastChange: 0, longestTask: 0 };
  let start = 0;
  Object.assign(window, { clock });
  for (const type of ["drop", "click", "change"]) {
    addEventListener(type, () => (start = performance.now()), true);
  }
  new MutationObserver(() => {
    if (document.body.dataset.state !== "done") return;
    requestAnimationFrame(() => setTimeout(() => (clock.took = performance.now() - start)));
  }).observe(document.body, { attributeFilter: ["data-state"] });
  new MutationObserver(() => {
    clock.lastChange = performance.now() - start;
  }).observe(document.body, { childList: true, subtree: true });
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries()) clock.longestTask = Math.max(clock.longestTask, task.duration);
  }).observe({ type: "longtask" });
}

/**
 * @param {Page} page
 * @param {() => Promise<unknown>} act
 */
async function timed(page, act) {
  await page.evaluate("clock.took = null");
  await act();
  while ((await page.evaluate("clock.took")) === null) {
    if (await page.evaluate("document.body.dataset.state === 'error'")) throw new Error(await page.innerText("main"));
    await page.waitForTimeout(250);
  }
  await finished(page, 120_000);
  return Number(await page.evaluate("clock.took")) / 1000;
}

/**
 * One run in a new browser. Without a file it runs the study.
 * @param {string} [file]
 * @returns {Promise<Run>}
 */
async function once(file) {
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(SINGLE_FILE + (file ? "" : "#/study"));
  await page.locator("body[data-state=idle]").waitFor();
  await page.waitForTimeout(1000);
  await page.evaluate(installClock);
  const seconds = await timed(page, () => (file ? drop(page, join(inputs, file)) : page.click("text=Run study")));
  // The hash of a large file, and some sections, follow the charts.
  const whole = Math.max(seconds, Number(await page.evaluate("clock.lastChange")) / 1000);
  let rebin = 0;
  if (file?.startsWith("predictions")) {
    await page.click("summary:has-text('Options')");
    await page.getByLabel("Bins", { exact: true }).fill("15");
    rebin = await timed(page, () => page.keyboard.press("Tab"));
  }
  const longestTask = Number(await page.evaluate("clock.longestTask"));
  // The page and its workers share one renderer process.
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"))
    .map((status) =>
      ["VmHWM", "RssFile"].map((key) => Number(new RegExp(`${key}:\\s*(\\d+)`).exec(status)?.[1]) / 976.5625),
    );
  const [megabytes, code] = peaks.reduce((most, next) => (next[0] > most[0] ? next : most));
  await browser.close();
  return { seconds, whole, megabytes, data: megabytes - code, longestTask, rebin };
}

/**
 * The seconds that one plan takes, in a new browser.
 * @param {string} settings The planner's options, as in a link.
 */
async function planOnce(settings) {
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${SINGLE_FILE}#/study?${settings}`);
  await page.locator("body[data-state=idle]").waitFor();
  await page.waitForTimeout(1000);
  await page.evaluate(installClock);
  const seconds = await timed(page, () => page.click("text=Plan the budget"));
  await browser.close();
  return seconds;
}

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
let longestTask = 0;

/** @param {Run[]} runs */
function summary(runs) {
  longestTask = Math.max(longestTask, ...runs.map((run) => run.longestTask));
  const [seconds, rebin] = [median(runs.map((run) => run.seconds)), median(runs.map((run) => run.rebin))];
  const [megabytes, data] = [Math.max(...runs.map((run) => run.megabytes)), Math.max(...runs.map((run) => run.data))];
  return { seconds, whole: median(runs.map((run) => run.whole)), rebin, megabytes, data };
}

/**
 * @param {string} what
 * @param {string} figures
 * @param {boolean} met
 */
function say(what, figures, met) {
  console.log(`${met ? "met   " : "MISSED"} ${what}: ${figures}`);
  if (!met) process.exitCode = 1;
}

/** @param {{ seconds: number, whole: number, megabytes: number }} run */
function cost({ seconds, whole, megabytes }) {
  const rest = whole > seconds ? ` (whole report ${whole.toFixed(2)} s)` : "";
  return `${seconds.toFixed(2)} s${rest}, ${megabytes.toFixed(0)} MB`;
}

console.log(`${cpus().length} × ${cpus()[0].model}. Medians of ${RUNS} runs, each in a new browser.`);
for (const { peer, file, tenth, times } of [
  { peer: "study", times: 50 },
  { peer: "predictions", file: "predictions-1m.jsonl", tenth: "predictions-100k.jsonl", times: 5 },
  { peer: "belief", file: "belief-100k.json", tenth: "belief-10k.json", times: 40 },
  { peer: "events", file: "events-200k.ndjson", tenth: "events-20k.ndjson", times: 1 },
]) {
  const words = [join(ROOT, "scripts/lib/peers.py"), peer, ...(file ? [join(inputs, file)] : [])];
  /** @type {Run[][]} */
  const [peerRuns, pageRuns, tenthRuns] = [[], [], []];
  // They take turns, so that a slow spell of the machine falls on both.
  while (pageRuns.length < RUNS) {
    const measured = JSON.parse(execFileSync(python, words, { encoding: "utf8" }));
    peerRuns.push({ whole: 0, longestTask: 0, rebin: 0, ...measured });
    pageRuns.push(await once(file));
    if (tenth) tenthRuns.push(await once(tenth));
  }
  const [theirs, ours] = [summary(peerRuns), summary(pageRuns)];
  const ratio = theirs.seconds / ours.seconds;
  const ratios = pageRuns.map((run, index) => peerRuns[index].seconds / run.seconds);
  const range = `${Math.min(...ratios).toFixed(1)} to ${Math.max(...ratios).toFixed(1)}`;
  const size = file ? ` (${(statSync(join(inputs, file)).size / 1e6).toFixed(0)} MB)` : "";
  say(
    `${peer}${size}, ${times}× the peer`,
    `page ${cost(ours)}; peer ${cost(theirs)}; ${ratio.toFixed(1)}× (single turns ${range})`,
    ratio >= times,
  );
  if (tenth) {
    const growth = ours.seconds / summary(tenthRuns).seconds;
    say(`${peer}, ten times the input in twelve times the time`, `${growth.toFixed(1)}×`, growth <= 12);
  }
  if (peer === "predictions") {
    // Both sides leave out the program code that they map from disk, which the system shares and can drop.
    const [memory, rebin] = [ours.data / theirs.data, ours.rebin / ours.seconds];
    const sizes = `page ${ours.data.toFixed(0)} MB, peer ${theirs.data.toFixed(0)} MB; ${memory.toFixed(2)}`;
    const whole = (ours.megabytes / theirs.megabytes).toFixed(2);
    say("predictions, a quarter of the peer's memory", `${sizes} (with program code ${whole})`, memory <= 0.25);
    say(
      "new bins in a tenth of the first load",
      `${(1000 * ours.rebin).toFixed(0)} ms, ${rebin.toFixed(3)}`,
      rebin < 0.1,
    );
    const huge = summary([await once("predictions-1gb.jsonl")]);
    say("1 GB of predictions in under 1 GB of memory", cost(huge), huge.megabytes < 1000);
    say(
      "fifteen times the input in eighteen times the time",
      `${(huge.seconds / ours.seconds).toFixed(1)}×`,
      huge.seconds <= 18 * ours.seconds,
    );
  }
}
for (const { nodes, axes, limit } of [
  { nodes: 20, axes: 3, limit: 3 },
  { nodes: 200, axes: 5, limit: 10 },
]) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await planOnce(`planned_nodes=${nodes}&axes=${axes}`));
  say(`a plan for ${nodes} nodes by ${axes} axes in ${limit} s`, `${median(runs).toFixed(2)} s`, median(runs) <= limit);
}
say(
  "no task on the page's thread over 100 ms",
  longestTask ? `${longestTask} ms` : "none over 50 ms",
  longestTask <= 100,
);
