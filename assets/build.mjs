// Bundles the browser code into dist, or into the folder given as the only argument.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build, transform } from "esbuild";

const assets = import.meta.dirname;

/** Gives an imported style sheet as its minified text. */
const cssAsText = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    });
  },
};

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
  loader: { ".svg": "copy" },
  plugins: [cssAsText],
  logLevel: "warning",
});
