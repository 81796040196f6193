// Bundles the browser code into dist, or into the folder given as the only argument.
import { readFile } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { build, transform } from "esbuild";

const assets = import.meta.dirname;
const outdir = resolve(process.argv[2] ?? resolve(assets, "dist"));

/** The parts of the runtime that load only when they are needed, and their entry points. See runtime/parts.ts. */
const parts = {
  closed: "closed",
  conflicts: "conflicts/index",
  editor: "editable/index",
  export: "export",
  markdown: "markdown",
  measures: "plain/measures",
  place: "place-store",
  recopy: "recopy",
  retype: "retype/index",
  saving: "saving",
  swap: "swap",
  undo: "editable/undo",
  upload: "upload",
  viewing: "viewing",
  wire: "requests",
};

/** Modules that parts take from the core, which lists them too. Any other module is copied into each part that uses it. */
const shared = ["parts", "proof", "ui/layer", "ui/notice"];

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

/** Turns a part's imports of the core, and of other parts, into calls of `require`. */
const linkParts = {
  name: "link-parts",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.?\// }, ({ path, resolveDir, kind }) => {
      const module = relative(resolve(assets, "runtime"), resolve(resolveDir, path)).replaceAll("\\", "/");
      const name = shared.includes(module) ? module : Object.keys(parts).find((part) => parts[part] === module);
      return name && kind !== "entry-point" ? { path: name, external: true } : undefined;
    });
  },
};

const common = {
  absWorkingDir: assets,
  bundle: true,
  minify: true,
  target: "es2022",
  inject: [resolve(assets, "runtime/globals.ts")],
  legalComments: "eof",
  logLevel: "warning",
};

await build({
  ...common,
  entryPoints: {
    clay: "runtime/clay.ts",
    plain: "runtime/plain/index.ts",
    exported: "runtime/exported/index.ts",
    "sync-worker": "runtime/sync-worker.ts",
    home: "pages/scripts/home.ts",
    agent: "pages/scripts/agent.ts",
    open: "pages/scripts/open.ts",
    carry: "pages/scripts/carry.ts",
    history: "pages/scripts/history.ts",
    icon: "icons/idle.svg",
  },
  outdir,
  format: "iife",
  loader: { ".svg": "copy" },
  plugins: [cssAsText],
});

for (const [name, entry, hasPolicy = false] of [
  ["other", "early/other"],
  ["other-guarded", "early/other", true],
  ["plain", "early/plain"],
  ["guarded", "early/plain", true],
  ["self-saving", "early/self-saving"],
  ["proxies", "early/proxies"],
  ["worker", "early/worker"],
  ["reloaded", "early/reloaded"],
  ["exported", "exported/repeats"],
]) {
  await build({
    ...common,
    entryPoints: [`runtime/${entry}.ts`],
    outfile: resolve(outdir, `early-${name}.js`),
    format: "iife",
    define: { HAS_POLICY: String(hasPolicy) },
    // Keeps the page's address out of these scripts' lines of a stack trace. See early/reads.ts.
    footer: { js: "//# sourceURL=htmlclay" },
  });
}

for (const [name, entry] of Object.entries(parts)) {
  await build({
    ...common,
    entryPoints: [`runtime/${entry}.ts`],
    outfile: resolve(outdir, "parts", `${name}.js`),
    format: "cjs",
    banner: { js: `(globalThis[Symbol.for("htmlclay.parts")]??={}).${name}=(module,require)=>{` },
    footer: { js: "};" },
    plugins: [cssAsText, linkParts],
  });
}
