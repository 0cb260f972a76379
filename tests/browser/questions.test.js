// A doubt about a file, as a form; and what was read, with the ways to change it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  button,
  command,
  download,
  isOnScreen,
  open,
  openColumns,
  pageTest,
  reportJson,
  sample,
  scratch,
  settled,
  text,
} from "./harness.js";

const marked = (page) => page.locator(".preview th.used").allTextContents();

async function analyse(page) {
  await button(page, "Analyse").click();
  return settled(page);
}

pageTest("a question has its likeliest answer chosen and marked, and one click gives the report", async (page) => {
  const file = scratch("two.csv", "confidence,rained,home\n0.8,1,0\n0.7,0,1\n0.2,0,0\n0.6,1,1\n");
  assert.equal(await open(page, file), "error");
  assert.ok(await page.getByRole("radio", { name: "rained" }).isChecked());
  assert.ok((await marked(page)).includes("outcome rained"));
  await page.getByRole("radio", { name: "home" }).check();
  assert.deepEqual(
    (await marked(page)).filter((mark) => mark.startsWith("outcome")),
    ["outcome home"],
  );
  assert.equal(await analyse(page), "done");
  assert.equal(await reportJson(page), command("analyze", file, "--outcome", "home"));
  await openColumns(page);
  assert.ok(await page.getByRole("group", { name: "Confidence columns" }).getByLabel("confidence").isChecked());
});

pageTest(
  "an answer that does not settle it leads to the next question on screen, and rows can then be filtered",
  async (page) => {
    const file = scratch("stars.csv", "team,stars,won,home\na,4,1,0\na,5,0,1\nb,2,0,0\nb,3,1,1\n");
    await open(page, file);
    await page.getByText("All the ways to read it").click();
    await page.getByLabel("Outcome column").selectOption("won");
    await page.getByRole("group", { name: "Confidence columns" }).getByLabel("stars").check();
    assert.equal(await analyse(page), "error");
    assert.ok(await isOnScreen(page.locator(".doubt")));
    await page.getByRole("radio", { name: /5 is certain/ }).check();
    assert.equal(await analyse(page), "done");
    assert.match(await text(page, ".reading"), /stars/);
    await openColumns(page);
    await page.getByLabel("Value to keep").fill("b");
    await button(page, "Add filter").click();
    await settled(page);
    assert.match(await text(page, ".title"), /Only rows where team=b/);
    const flags = ["--outcome", "won", "--confidence", "stars", "--scale", "5", "--where", "team=b"];
    assert.equal(await reportJson(page), command("analyze", file, ...flags));
  },
  { viewport: { width: 1280, height: 720 } },
);

pageTest("nothing is chosen for a table in which no column looks like a confidence", async (page) => {
  const file = scratch("churn.csv", "tenure_months,basket_size,churned\n12,3,1\n40,8,0\n7,2,1\n55,6,0\n");
  assert.equal(await open(page, file), "error");
  const columns = page.getByRole("group", { name: "Confidence columns" });
  assert.equal(await columns.getByLabel("tenure_months").isChecked(), false);
  assert.equal(await page.locator(".picker").getByRole("radio").count(), 0);
  assert.deepEqual(await marked(page), []);
});

pageTest("two files get different columns", async (page) => {
  const a = scratch("first.csv", "confidence,won,home\n0.8,1,0\n0.7,0,1\n0.2,0,0\n");
  const b = scratch("second.csv", "confidence,hit,away\n0.9,1,0\n0.6,0,1\n0.3,0,0\n");
  await open(page, a, b);
  await page.getByRole("radio", { name: "won" }).check();
  assert.equal(await analyse(page), "error");
  await page.getByRole("radio", { name: "away" }).check();
  assert.equal(await analyse(page), "done");
  const flags = (second) => ["--for-file", "first.csv:outcome=won", "--for-file", `second.csv:outcome=${second}`];
  assert.equal(await reportJson(page), command("analyze", a, b, ...flags("away")));
  await openColumns(page);
  await page.getByLabel("Set columns for").selectOption("second.csv");
  await page.getByLabel("Outcome column").selectOption("hit");
  assert.equal(await reportJson(page), command("analyze", a, b, ...flags("hit")));
});

pageTest("any of 3,000 columns can be found and chosen", async (page) => {
  const row = (cell) => Array.from({ length: 3000 }, (_, column) => cell(column)).join(",");
  const rows = [1, 2, 3].map((line) => `${row((column) => `0.${line}${column}`)},${line % 2},${line >> 1}`);
  const file = scratch("wide.csv", [`${row((column) => `f${column}`)},won,home`, ...rows].join("\n"));
  assert.equal(await open(page, file), "error");
  await page.getByRole("radio", { name: "Something else" }).check();
  await page.getByLabel("Find a column").fill("won");
  await page.getByLabel("Outcome column").selectOption("won");
  await page.getByLabel("Find a column").fill("f2987");
  await page.getByRole("group", { name: "Confidence columns" }).getByLabel("f2987").check();
  assert.equal(await analyse(page), "done");
  assert.equal(await reportJson(page), command("analyze", file, "--outcome", "won", "--confidence", "f2987"));
});

pageTest("questions do not pile up, and an empty table is an error without one", async (page) => {
  for (const name of ["one.csv", "other.csv"])
    await open(page, scratch(name, "confidence,won,home\n0.8,1,0\n0.7,0,1\n"));
  assert.deepEqual(await page.locator(".tabs button[title]").allInnerTexts(), ["other.csv"]);
  await button(page, "Discard").click();
  assert.equal(await open(page, scratch("header.csv", "a,b,c\n")), "error");
  assert.equal(await page.locator(".picker").count(), 0);
  assert.match(await text(page, "[role=alert]"), /header\.csv/);
});

pageTest("a log of several projects asks for one", async (page) => {
  const log = readFileSync(sample("simulated-agent-log.ndjson"), "utf8");
  const file = scratch("mixed.ndjson", log.replace(/"project_id": ?"[^"]*"/, '"project_id":"other"'));
  assert.equal(await open(page, file), "error");
  await page.getByRole("radio", { name: "other" }).check();
  assert.equal(await analyse(page), "done");
  assert.equal(await reportJson(page), command("analyze", file, "--project", "other"));
});

pageTest("several models in one table become series in one click", async (page) => {
  const rows = Array.from(
    { length: 40 },
    (_, row) => `${row >> 1},m${row % 2},0.${6 + (row % 4)},${Number(row % 3 > 0)}`,
  );
  const file = scratch("models.csv", ["id,model,confidence,correct", ...rows].join("\n"));
  await open(page, file);
  await page.locator(".notices").getByRole("button").click();
  assert.equal(await reportJson(page), command("analyze", file, "--series", "model"));
  assert.ok(await page.evaluate(() => document.activeElement !== document.body));
});

pageTest("responses stand beside the confidence taken from them, and stay out of an export", async (page) => {
  const rows = [85, 60, 70].map((stated, row) =>
    JSON.stringify({ response: `Quokka ${row}. Confidence: ${stated}%`, correct: row > 0 }),
  );
  await open(page, scratch("responses.jsonl", rows.join("\n")));
  await page.getByText("Check the confidence taken").click();
  assert.match(await text(page, ".extractions"), /Quokka 0\. Confidence: 85%\s+85\.0%/);
  assert.doesNotMatch(await download(page, button(page, "Download HTML report")), /Quokka/);
});
