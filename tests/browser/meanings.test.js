// Saying what a table means on the page gives the command's report.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { button, command, open, openColumns, pageTest, reportJson, scratch, settled } from "./harness.js";

const table = (head, line) => {
  const row = (_, at) => line(at % 2 ? 0.3 : 0.9, Math.floor(at / 2) % 10 < (at % 2 ? 3 : 9), at);
  return [head, ...Array.from({ length: 200 }, row)].join("\n");
};

pageTest("NumPy's arrays are read", async (page) => {
  const arrays = fileURLToPath(new URL("../fixtures/formats/arrays.npz", import.meta.url));
  await open(page, arrays);
  assert.equal(await reportJson(page), command("analyze", arrays));
});

pageTest("a number that runs backwards is turned round with one answer", async (page) => {
  const file = scratch(
    "first.csv",
    table("first,outcome", (p, hit) => `${(1 - p).toFixed(1)},${hit}`),
  );
  await open(page, file);
  await page.getByText("It is the chance of no: turn it round").waitFor();
  await button(page, "Analyse").click();
  await settled(page);
  assert.equal(await reportJson(page), command("analyze", file, "--reverse", "first"));
});

pageTest("an outcome is given as a condition", async (page) => {
  const file = scratch(
    "goals.csv",
    table("prob,home,away", (p, hit, at) => `${p},${(at % 7) + Number(hit)},${at % 7}`),
  );
  await open(page, file);
  await page.getByText("All the ways to read it").first().click();
  await page.getByLabel("Column of the event").selectOption("home");
  await page.getByLabel("Condition", { exact: true }).selectOption(">");
  await page.getByLabel("Value or other column").fill("away");
  await button(page, "Add condition").click();
  await button(page, "Analyse").click();
  await settled(page);
  assert.equal(await reportJson(page), command("analyze", file, "--outcome-if", "home>away"));
});

pageTest("error bars under other names are read from the evidence, and stay so under a filter", async (page) => {
  const rows = Array.from({ length: 200 }, (_, at) => `${at * 3 + (at % 5) - 1.5},${at * 3 + 0.5},2,${"ab"[at % 2]}`);
  const file = scratch("load.csv", ["actual_load,predicted_load,total_std,site", ...rows].join("\n"));
  assert.equal(await open(page, file), "done");
  assert.equal(await reportJson(page), command("analyze", file));
  await openColumns(page);
  await page.getByLabel("Column to filter on").selectOption("site");
  await page.getByLabel("Value to keep").fill("a");
  await button(page, "Add filter").click();
  await settled(page);
  assert.equal(await reportJson(page), command("analyze", file, "--where", "site=a"));
});

pageTest("the likeliest whole reading is one click away", async (page) => {
  const file = scratch(
    "trips.csv",
    table("probability,result", (p, hit, at) => `${p}${at % 3},${hit ? "late" : "early"}`),
  );
  await open(page, file);
  assert.ok(await page.getByRole("radio", { name: "“probability” as the chance that “result” is “late”" }).isChecked());
  await button(page, "Analyse").click();
  await settled(page);
  const flags = ["--confidence", "probability", "--outcome", "result", "--positive", "late"];
  assert.equal(await reportJson(page), command("analyze", file, ...flags));
});
