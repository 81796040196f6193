/** The first script of an exported page. It answers the page's scripts from the files that came with it. */

import { standInForClay } from "./clay";
import { Files } from "./files";
import { answerElements, answerRequests } from "./hooks";
import { answerLinks } from "./links";
import { answerStyles } from "./styles";

interface Settings {
  files: Record<string, string>;
  /** The keys of the files that stand in the markup and styles. */
  inlined: string[] | null;
  /** Specifiers by scope. The empty scope has the plain imports. */
  importMap: Record<string, Record<string, string>>;
}

/** The export has rewritten each import of a local module to this and its key. */
const SCHEME = "htmlclay:";

const settings: Settings = Reflect.get(self, "htmlclayExport");
const files = new Files(settings.files, settings.inlined ?? []);
const own = document.currentScript;

function addImportMap(): void {
  const inlined = (entries: Record<string, string>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(entries).map(([name, address]) => [
        name,
        address.startsWith(SCHEME) ? (settings.files[address.slice(SCHEME.length)] ?? address) : address,
      ]),
    );
  const { "": imports = {}, ...scopes } = settings.importMap;
  for (const key of Object.keys(settings.files)) imports[SCHEME + key] = SCHEME + key;
  const map = document.createElement("script");
  map.type = "importmap";
  map.textContent = JSON.stringify({
    imports: inlined(imports),
    scopes: Object.fromEntries(Object.entries(scopes).map(([scope, entries]) => [scope, inlined(entries)])),
  });
  own?.after(map);
  map.remove();
}

const addressIn = (key: string, specifier: string): string => new URL(specifier, files.addressOf(key)).href;

Reflect.set(self, "htmlclayExport", {
  standInForClay,
  /** Stands for `import` in the script with this key. */
  importFrom:
    (key: string) =>
    (wanted: unknown, options?: ImportCallOptions): Promise<unknown> => {
      const specifier = String(wanted);
      const isAddress = /^(\.{0,2}\/|file:|https?:)/.test(specifier);
      const address = isAddress ? files.replace(addressIn(key, specifier)) : specifier;
      // The bundler takes only options that are spelled out.
      const type = options?.with?.type;
      if (type === "json") return import(address, { with: { type: "json" } });
      return type === "css" ? import(address, { with: { type: "css" } }) : import(address);
    },
  /** Tells a module where it was. */
  locate: (meta: ImportMeta, key: string): void => {
    meta.url = files.addressOf(key);
    meta.resolve = (specifier: string): string => addressIn(key, specifier);
  },
});

// Some browsers take only one, so it is left to the page where none is needed.
if (Object.keys(settings.importMap).length > 0 || Object.keys(settings.files).length > 0) addImportMap();
answerRequests(files);
answerElements(files);
answerStyles(files);
answerLinks(files);
// The page's scripts may count or read the scripts around them.
own?.remove();
