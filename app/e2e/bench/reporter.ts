import { cpus } from "node:os";

/** Prints what the benchmarks print, under their names. */
export default class Reporter {
  onBegin() {
    console.log(`${cpus().length} × ${cpus()[0].model}. Times are in ms: median (p95).`);
  }
  onTestBegin(test) {
    console.log(`\n${test.title}`);
  }
  onStdOut(text) {
    process.stdout.write(text);
  }
  onTestEnd(_, result) {
    for (const error of result.errors) this.onError(error);
  }
  onError(error) {
    console.error(error.stack ?? error.message);
  }
}
