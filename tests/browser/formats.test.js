// Each container and format, from disk, gives the report that the command gives.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { button, command, download, open, pageTest, scratch, text } from "./harness.js";

const FIXTURES = fileURLToPath(new URL("../fixtures/formats", import.meta.url));
const FILES = [
  "rows.csv.zst",
  "rows.zip",
  "pandas.parquet",
  "polars.parquet",
  "lz4-pages-1.parquet",
  "book.xlsx",
  "book.xls",
  "book.ods",
  "inspect.eval",
  "inspect.json",
];

pageTest("each format gives the command's report", async (page) => {
  for (const name of FILES) {
    const file = join(FIXTURES, name);
    assert.equal(await open(page, file), "done", name);
    assert.equal(await download(page, button(page, "Download JSON")), command("analyze", file), name);
  }
});

pageTest("two Inspect logs are compared with no option set", async (page) => {
  const logs = ["inspect.eval", "inspect-new.eval"].map((name) => join(FIXTURES, name));
  assert.equal(await open(page, ...logs), "done");
  const report = await download(page, button(page, "Download JSON"));
  assert.equal(report, command("analyze", ...logs));
  assert.equal(JSON.parse(report).result.comparisons[0].paired, true);
});

pageTest("a cut-off Parquet file is named as one", async (page) => {
  const start = readFileSync(join(FIXTURES, "pandas.parquet")).subarray(0, 900);
  assert.equal(await open(page, scratch("cut", start)), "error");
  assert.match(await text(page, "[role=alert]"), /Parquet file is cut off/);
});
