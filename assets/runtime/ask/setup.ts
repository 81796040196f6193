import type { Host } from "../host";
import { element } from "../ui/dom";
import { shellWord } from "../ui/shell";

/** The agents that could answer, and the page on which the person says yes to one. It mirrors workspace.AgentOffer. */
export interface Offer {
  url: string;
  agents: { name: string; title: string }[];
}

const DEMO = "demo";

/** A link to the app's own pages, which refuse a visitor who doesn't say that they come from one of its sites. */
export function appLink(href: string, className: string, label: string): HTMLAnchorElement {
  return element("a", { href, className, target: "_blank", referrerPolicy: "origin" }, label);
}

/** Says why nothing can answer now, and what to do about it. */
export function setupHelp({ link, handler, path }: Host, offer: Offer | undefined): Node[] {
  const code = (text: string): Node => element("code", {}, text);
  const line = (...parts: (Node | string)[]): Node => element("p", {}, ...parts);
  if (link === "down") return [line("htmlclay is not running. What you send waits until it is back.")];
  if (link === "closed")
    return [line("This file was closed. Run ", code(`htmlclay open ${shellWord(path)}`), ", then reload.")];
  if (handler !== undefined || !offer) return [];

  const real = offer.agents.filter(({ name }) => name !== DEMO);
  const links =
    real.length > 0
      ? real.map(({ name, title }) => appLink(`${offer.url}&use=${name}`, "button", title))
      : [appLink(`${offer.url}&use=${DEMO}`, "button", "Try the demonstration")];
  return [
    line(real.length > 0 ? "Choose an agent:" : "No AI agent was found on this computer."),
    element("div", { className: "agents" }, ...links),
    element(
      "p",
      { className: "hint" },
      "For a running agent or a program of your own, see ",
      code("htmlclay wire guide"),
      ".",
    ),
  ];
}
