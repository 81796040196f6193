import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds the program that the tests run, unless HTMLCLAY_BIN names one. Returns the clean-up. */
export default function buildBinary() {
  if (process.env.HTMLCLAY_BIN) return () => {};
  const folder = mkdtempSync(join(tmpdir(), "htmlclay-bin-"));
  process.env.HTMLCLAY_BIN = join(folder, "htmlclay");
  const race = process.env.HTMLCLAY_RACE ? ["-race"] : [];
  execFileSync("go", ["build", ...race, "-o", process.env.HTMLCLAY_BIN, "../htmlclay"], {
    cwd: import.meta.dirname,
    stdio: "inherit",
  });
  return () => rmSync(folder, { recursive: true });
}
