// The ways in, and what happens when input is unclear, hostile or too much.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { drop, SINGLE_FILE } from "./chromium.js";
import {
  button,
  command,
  download,
  folder,
  isOnScreen,
  open,
  openColumns,
  pageTest,
  paste,
  sample,
  scratch,
  settled,
  text,
} from "./harness.js";

pageTest("files can be picked, pasted or taken from the samples, and each gets a tab", async (page) => {
  await button(page, "DistilBERT SST-2 probes").click();
  await settled(page);
  await page.locator("input[type=file]").first().setInputFiles(sample("simulated-forecasters.csv"));
  await settled(page);
  await paste(page, "Turn\tGrounded\tInferred\tFabricated\n1–2\t90%\t8%\t2%\n3–4\t40%\t40%\t20%");
  await settled(page);
  assert.match(await text(page, ".findings"), /crosses half at turn 3\.1/);
  await button(page, "distilbert-sst2-probes.json").click();
  await page.getByRole("heading", { name: "Bias audit" }).waitFor();
  assert.deepEqual(await page.evaluate(() => [localStorage.length, sessionStorage.length]), [0, 0]);
});

pageTest("files for different audits, dropped together, give a report each", async (page) => {
  await open(page, sample("m-care-019.json"), sample("simulated-probes.json"));
  assert.equal(await page.locator(".tabs span").count(), 2);
});

pageTest("a folder, dropped or chosen, gives the command's report", async (page) => {
  const run = join(folder, "run");
  mkdirSync(join(run, "later"), { recursive: true });
  for (const name of ["b.csv", "later/a.csv", ".hidden.csv"])
    scratch(`run/${name}`, "confidence,correct\n0.9,1\n0.6,0\n");
  scratch("run/README.md", "# Results\n\nTwo files.");
  assert.equal(await open(page, run), "done");
  assert.equal(await download(page, button(page, "Download JSON")), command("analyze", run));
  await page.getByRole("link", { name: "Start" }).click();
  await page.getByLabel("Choose a folder").setInputFiles(run);
  await button(page, "run/ (2)").waitFor();
  assert.equal(await download(page, button(page, "Download JSON")), command("analyze", run));
});

pageTest("an error names its file and leaves the open report alone", async (page) => {
  await open(page, sample("m-care-019.json"));
  await page.keyboard.press("End");
  assert.equal(await open(page, scratch("cut.json", '[{"confidence": 0.5, "correct": true},\n{"confid')), "error");
  assert.match(await text(page, "[role=alert]"), /cut\.json, line 2: the JSON is cut off/);
  assert.ok(await isOnScreen(page.getByRole("alert").first()));
  assert.equal(await download(page, button(page, "Download JSON")), command("analyze", sample("m-care-019.json")));
});

pageTest("names from a file stay text", async (page) => {
  const names = ['<img src=x id="planted">', "</script></svg>\u0000\u001b\u202e", "=SUM(A1)"];
  const row = (name) => JSON.stringify({ confidence: 0.7, correct: true, class: name });
  const rows = names.flatMap((name) => Array(5).fill(row(name)));
  await open(page, scratch("<b id=planted>.jsonl", rows.join("\n")));
  assert.equal(await page.locator("#planted").count(), 0);
  assert.ok((await text(page, "#classes > .table")).includes("</script></svg>\\u{0}\\u{1b}\\u{202e}"));
  const csv = await download(
    page,
    page.locator("#classes > .table").first().getByRole("button", { name: "Download CSV" }),
  );
  assert.ok(csv.includes(`"'=SUM(A1)"`));
  const svg = await download(page, page.locator("figure", { hasText: "Gap by class" }).getByRole("button").last());
  const faults = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("img, script").length;
  assert.equal(await page.evaluate(faults, svg), 0);
});

function withoutPausing() {
  const construct = (Original, [parts, options]) =>
    new Original(options?.type === "text/javascript" ? ["delete WebAssembly.Suspending;", ...parts] : parts, options);
  globalThis.Blob = new Proxy(Blob, { construct });
}

for (const [way, prepare] of [
  ["as a stream", undefined],
  ["in slices, where WebAssembly cannot pause", (page) => page.addInitScript(withoutPausing)],
]) {
  pageTest(
    `a long file read ${way} gives the command's bytes, and a message once it is gone`,
    async (page) => {
      const file = scratch("long.jsonl", readFileSync(sample("simulated-predictions.jsonl"), "utf8").repeat(100));
      assert.equal(await open(page, file), "done");
      assert.equal(await download(page, button(page, "Download JSON")), command("analyze", file));
      const pausing = await Promise.all(
        page
          .workers()
          .slice(0, 1)
          .map((worker) => worker.evaluate("'credenceWait' in self")),
      );
      assert.deepEqual(pausing, [!prepare]);
      rmSync(file);
      await openColumns(page);
      await page.getByLabel("Reading", { exact: true }).selectOption("event");
      assert.equal(await settled(page), "done", "a new reading needs only the frame");
      await page.getByLabel("Audit", { exact: true }).selectOption("decay");
      assert.equal(await settled(page), "error");
      assert.match(await text(page, "[role=alert]"), /long\.jsonl: the browser cannot read it/);
    },
    { prepare },
  );
}

for (const cores of [2, 4]) {
  pageTest(
    `on ${cores} cores, a large file's hash follows its charts, and a download waits for it`,
    async (page) => {
      const file = scratch("large.jsonl", readFileSync(sample("simulated-predictions.jsonl"), "utf8").repeat(200));
      assert.equal(await open(page, file), "done");
      const json = await download(page, button(page, "Download JSON"));
      assert.equal(json, command("analyze", file));
      const [{ bytes, sha256 }] = JSON.parse(json).sources;
      assert.ok(bytes > 16e6 && (await text(page, ".report")).includes(`SHA-256 ${sha256}`));
    },
    {
      prepare: (page) =>
        page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores),
    },
  );
}

const many = gzipSync("0.5,1\n".repeat(1_000_000));
const long = Buffer.concat([gzipSync("confidence,correct\n"), ...Array(45).fill(many)]);

pageTest("reading shows measured progress, and Cancel ends it", async (page) => {
  await drop(page, scratch("long.csv.gz", long));
  await page.locator("progress[value]").waitFor();
  await button(page, "Cancel").click();
  assert.equal(await settled(page), "idle");
  assert.equal(await open(page, sample("m-care-019.json")), "done");
});

pageTest(
  "a worker that runs out of memory ends in a message, and the page lives on",
  async (page) => {
    await open(page, sample("m-care-019.json"));
    assert.equal(await open(page, scratch("long.csv.gz", long)), "error");
    assert.match(await text(page, "[role=alert]"), /ran out of memory/);
    assert.equal(await download(page, button(page, "Download JSON")), command("analyze", sample("m-care-019.json")));
  },
  { flags: ["--js-flags=--wasm-max-mem-pages=600"] },
);

pageTest(
  "without WebAssembly the page says so",
  async (page) => assert.match(await text(page, "main"), /WebAssembly is blocked or missing/),
  { prepare: (page) => page.addInitScript(() => delete globalThis.WebAssembly) },
);

pageTest(
  "the single file opens no link, and its policy forbids every connection",
  async (page) => {
    await page.getByText("fetches nothing").waitFor();
    const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
    assert.match(policy, /^default-src 'none'; connect-src 'none';/);
  },
  { url: `${SINGLE_FILE}#/open/report.json` },
);
