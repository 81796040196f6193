/** Only Chromium drops the keys that are typed between two pages. */
export const dropsKeys = "userAgentData" in navigator;

/** Lays "Reloading…" over the page without touching its DOM. `look` has the colours. Returns what takes it away. */
export function cover(look: string): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`:root::after { content: "Reloading…"; position: fixed; inset: 0; z-index: 2147483647; pointer-events: none;
    display: grid; place-items: center; font: 20px system-ui; ${look} }`);
  document.adoptedStyleSheets.push(sheet);
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}
