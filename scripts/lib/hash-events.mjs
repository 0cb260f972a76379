// The agent-log audit's peer: it only parses each line and checks its payload's hash.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/**
 * @param {unknown} value
 * @returns {string}
 */
function canonical(value) {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  const members = /** @type {Record<string, unknown>} */ (value);
  const keys = Object.keys(members).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(members[key])}`).join(",")}}`;
}

let mismatches = 0;
for (const line of readFileSync(process.argv[2], "utf8").split("\n")) {
  if (!line) continue;
  const event = JSON.parse(line);
  const hash = createHash("sha256").update(canonical(event.payload ?? null));
  if (hash.digest("hex") !== event.payload_hash) mismatches++;
}
console.log(mismatches);
