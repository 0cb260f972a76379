// Reports that travel: exported, reopened, verified and hosted.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "./chromium.js";
import { button, command, download, folder, open, pageTest, sample, scratch, settled, text } from "./harness.js";

const source = sample("simulated-predictions.jsonl");
const exported = scratch("exported.html", command("report", source, "--output", "-"));

pageTest(
  "an exported report reads with JavaScript off",
  async (page) => {
    await page.goto(pathToFileURL(exported).href);
    assert.match(await text(page, ".findings"), /2,000 predictions/);
    assert.ok((await page.locator("figure svg").first().boundingBox()).width < 600, "its styles apply");
    assert.match(await download(page, page.getByRole("link", { name: "Download CSV" }).first()), /"Class","Verdict"/);
  },
  { url: null, javaScriptEnabled: false },
);

pageTest("a saved report reopens unverified, and its source then verifies it", async (page) => {
  await open(page, exported);
  assert.match(await text(page, ".verification"), /Not yet verified/);
  assert.equal(await download(page, button(page, "Download JSON")), command("analyze", source));
  await open(page, scratch("renamed.txt", readFileSync(source)));
  assert.match(await text(page, ".verification"), /is reproduced/);
  assert.equal(await page.locator(".tabs span").count(), 1);
});

pageTest("an edited figure is named", async (page) => {
  const report = JSON.parse(command("analyze", source));
  report.result.series[0].overall.ece = 0.001;
  await open(page, source, scratch("edited.json", JSON.stringify(report)));
  assert.match(await text(page, ".verification"), /Not reproduced[\s\S]*overall\.ece: the report has 0\.001/);
});

pageTest("an edit to the text of an exported page is named", async (page) => {
  const edited = readFileSync(exported, "utf8").replace("2,000 predictions", "9,000 predictions");
  await open(page, source, scratch("edited.html", edited));
  assert.match(await text(page, ".verification"), /changed after its export[\s\S]*9,000 predictions/);
  assert.match(await text(page, ".findings"), /2,000 predictions/);
});

pageTest("a study verifies without a source", async (page) => {
  await open(page, scratch("study.json", command("study", "--nodes", "5")));
  await button(page, "Verify").click();
  await settled(page);
  assert.match(await text(page, ".verification"), /is reproduced/);
});

cpSync(join(ROOT, "dist"), join(folder, "team/audits"), { recursive: true });
cpSync(join(ROOT, "dist/index.html"), join(folder, "bare/index.html"));
command("site", source, sample("m-care-019.json"), "--output", join(folder, "team/audits/reports"));
const server = createServer((request, response) => {
  const path = join(folder, request.url.replace(/\/$/, "/index.html"));
  response.writeHead(existsSync(path) ? 200 : 404, path.endsWith(".html") ? { "content-type": "text/html" } : {});
  response.end(existsSync(path) ? readFileSync(path) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
after(() => server.close());
const site = `http://127.0.0.1:${server.address().port}/team/audits/`;
const hosted = { url: site, allow: (url) => url.startsWith(site) };

pageTest(
  "the hosted page works under a sub-path, lists its reports and offers the single file",
  async (page) => {
    const single = await download(page, page.getByRole("link", { name: "download credence.html" }));
    assert.equal(await text(page, ".offline code"), createHash("sha256").update(single).digest("hex"));
    await page.getByRole("link", { name: "m-care-019.json" }).click();
    await page.getByText("crosses half at turn 6.6").waitFor();
    await page.goto(`${site}reports/`);
    await page.getByRole("link", { name: "simulated-predictions.jsonl" }).click();
    await page.getByRole("heading", { name: "Confidence audit" }).waitFor();
  },
  hosted,
);

pageTest(
  "the hosted page's address names the report on show, through a reload",
  async (page) => {
    await page.getByRole("link", { name: "m-care-019.json" }).click();
    await page.getByRole("heading", { name: "Decay audit" }).waitFor();
    await page.getByRole("link", { name: "Start" }).click();
    await page.getByRole("link", { name: "simulated-predictions.jsonl" }).dblclick();
    await page.getByRole("heading", { name: "Confidence audit" }).waitFor();
    await settled(page);
    assert.equal(await page.locator(".tabs span").count(), 2);
    await button(page, "m-care-019.report.json").click();
    assert.equal(page.url(), `${site}#/open/reports/m-care-019.report.json`);
    await button(page, "simulated-predictions.report.json").click();
    await page.getByRole("navigation", { name: "Sections" }).getByText("Method and limits").click();
    await page.reload();
    await page.getByRole("heading", { name: "Confidence audit" }).waitFor();
    await page.locator("section#method:focus").waitFor();
  },
  hosted,
);

pageTest(
  "a site that lacks the program says that a file is missing",
  async (page) => {
    assert.equal(await settled(page), "error");
    assert.match(await text(page, "main"), /credence\.wasm is missing from this site: .* 404/);
    assert.doesNotMatch(await text(page, "main"), /browser/);
  },
  { url: site.replace("team/audits", "bare"), allow: (url) => url.endsWith("/bare/credence.wasm"), logs: /404/ },
);

pageTest(
  "the hosted page refuses another origin",
  async (page) => {
    // The same test server under another name is another origin.
    const other = `localhost:${server.address().port}/team/audits/reports/manifest.json`;
    for (const path of [`http://${other}`, `//${other}`, `%2F%2F${other}`, `%5C%5C${other}`]) {
      await page.goto(`${site}#/open/${path}`);
      await page.getByText("only a relative path on this same site").waitFor();
      await button(page, "Dismiss").click();
    }
  },
  hosted,
);
