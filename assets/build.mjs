// Bundles the browser code into dist, or into the folder given as the only argument.
import { resolve } from "node:path";
import { build } from "esbuild";

const assets = import.meta.dirname;

await build({
  absWorkingDir: assets,
  entryPoints: {
    clay: "runtime/clay.ts",
    "sync-worker": "runtime/sync-worker.ts",
    home: "pages/scripts/home.ts",
    history: "pages/scripts/history.ts",
    icon: "icons/idle.svg",
  },
  outdir: resolve(process.argv[2] ?? resolve(assets, "dist")),
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  legalComments: "eof",
  loader: { ".css": "text", ".svg": "copy" },
  logLevel: "warning",
});
