import { element } from "../ui/dom";
import { shellWord } from "../ui/shell";

/** Says how to attach a program to the file. */
export function setupHelp(path: string): Node[] {
  const command = `htmlclay wire serve ${shellWord(path)} -- ./agent.sh`;
  const copy = element("button", { type: "button" }, "Copy");
  copy.onclick = async (): Promise<void> => {
    await navigator.clipboard.writeText(command);
    copy.textContent = "Copied";
  };
  return [
    element("p", {}, "No program is attached to this page. Start yours in a terminal:"),
    element("div", { className: "command" }, element("code", {}, command), copy),
    element("p", { className: "hint" }, element("code", {}, "htmlclay wire guide"), " explains how to write one."),
  ];
}
