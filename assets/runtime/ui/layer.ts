import theme from "../../pages/static/theme.css";
import base from "./layer.css";

/**
 * Adds a place for the runtime's own interface, which is never saved or synced.
 * `css` can use the colours and controls of theme.css and the class `panel`.
 * An adopted style sheet works under any Content-Security-Policy.
 */
export function createLayer(name: string, css: string): ShadowRoot {
  const host = document.createElement(`htmlclay-${name}`);
  host.setAttribute("clay", "no-save no-snapshot no-watch");
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(theme + base + css);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  document.documentElement.append(host);
  return root;
}
