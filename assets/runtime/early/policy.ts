/** A page's Content-Security-Policy may forbid what the runtime needs. What was made before it applies is not bound by it. */

export interface Exemptions {
  /** Its window's sockets may connect. It is in a closed shadow root, where the page's scripts can neither see nor use it. */
  frame: HTMLIFrameElement;
  /** For a policy that demands trusted types. */
  parser?: Record<"createHTML" | "createScriptURL", (text: string) => string>;
}

export function escapePolicy(): Exemptions {
  const host = document.createElement("htmlclay-socket");
  host.setAttribute("clay", "no-save");
  const frame = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("iframe"));
  frame.hidden = true;
  document.documentElement.append(host);
  const parser = Reflect.get(self, "trustedTypes")?.createPolicy("htmlclay", {
    createHTML: String,
    createScriptURL: String,
  });
  return { frame, parser };
}
