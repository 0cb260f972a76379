// Error bars whose truth is in a second file give the report that the command gives.
import assert from "node:assert/strict";
import { button, command, download, open, pageTest, scratch } from "./harness.js";

pageTest("quantiles and their truth file give the command's report, with four charts", async (page) => {
  const days = Array.from({ length: 60 }, (_, day) => day);
  const forecasts = days.map((day) => `${day},0.05,${day - 2}\n${day},0.5,${day}\n${day},0.95,${day + 2}\n`);
  const truths = days.map((day) => `${day},${day + ((day * 37) % 11) - 5.25}\n`);
  const files = [
    scratch("truth.csv", `t,observed\n${truths.join("")}`),
    scratch("forecasts.csv", `t,quantile,value\n${forecasts.join("")}`),
  ];
  assert.equal(await open(page, ...files), "done");
  assert.equal(await page.locator("[data-status]").first().getAttribute("data-status"), "problem");
  assert.equal(await page.locator("figure").count(), 4);
  assert.equal(await download(page, button(page, "Download JSON")), command("analyze", ...files));
});
