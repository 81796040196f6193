/**
 * Loads the parts of the runtime that not every page needs. build.mjs wraps each part in a function,
 * which the part's script registers. A part may also come in one script with the core.
 */

import { confirmApp } from "./proof";
import * as layer from "./ui/layer";
import * as notice from "./ui/notice";

interface Parts {
  closed: typeof import("./closed");
  conflicts: typeof import("./conflicts");
  editor: typeof import("./editable");
  export: typeof import("./export");
  markdown: typeof import("./markdown");
  measures: typeof import("./plain/measures");
  place: typeof import("./place-store");
  recopy: typeof import("./recopy");
  retype: typeof import("./retype");
  saving: typeof import("./saving");
  swap: typeof import("./swap");
  undo: typeof import("./editable/undo");
  upload: typeof import("./upload");
  viewing: typeof import("./viewing");
  wire: typeof import("./requests");
}

type Name = keyof Parts;
type Factory = (module: { exports: object }, require: (name: string) => object) => void;

const nonce = (document.currentScript as HTMLScriptElement | null)?.nonce;
const started = new Set<Name>();
const loading = new Map<Name, Promise<unknown>>();
/** WebKit's garbage collector drops the listeners of a script that is out of the page, unless something holds it. */
const scripts = new Map<string, HTMLScriptElement>();
const modules: Record<string, object> = {
  parts: { loadPart, loadedPart },
  proof: { confirmApp },
  "ui/layer": layer,
  "ui/notice": notice,
};

/** A part's exports are empty until it has loaded, so another part can import them earlier. */
function exportsOf(name: string): object {
  modules[name] ??= {};
  return modules[name];
}

/** The part, if its script has come. */
export function loadedPart<N extends Name>(name: N): Parts[N] | undefined {
  const factory: Factory | undefined = Reflect.get(self, Symbol.for("htmlclay.parts"))?.[name];
  if (!factory) return undefined;
  if (!started.has(name)) {
    started.add(name);
    const module = { exports: {} };
    factory(module, exportsOf);
    Object.assign(exportsOf(name), module.exports);
  }
  return exportsOf(name) as Parts[N];
}

/** Rejects while the app is away. The next call tries again. */
export async function loadPart<N extends Name>(name: N): Promise<Parts[N]> {
  if (!loadedPart(name)) await confirmApp();
  if (!loadedPart(name)) {
    const script = loading.get(name) ?? runScript(`/_/parts/${name}.js`).finally(() => loading.delete(name));
    loading.set(name, script);
    await script;
  }
  return loadedPart(name) as Parts[N];
}

/** Unlike import(), a script element holds up the page's load event, and can be tried again. */
function runScript(path: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    scripts.set(path, script);
    script.setAttribute("clay", "no-save");
    script.nonce = nonce ?? "";
    script.src = location.origin + path;
    script.onload = resolve;
    script.onerror = (): void => reject(new Error("htmlclay is not running"));
    document.documentElement.append(script);
    script.remove();
  });
}
