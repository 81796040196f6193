/** The history page of the file named in the address. */
import { element } from "../../runtime/ui/dom";
import { act, address, call, type Span, type Version } from "./api";
import { diffView } from "./diff";
import { count, fileName, moment } from "./format";
import { summaryOf, Timeline } from "./timeline";
import { byId, setText } from "./view";

const query = new URLSearchParams(location.search);
const file = query.get("file") ?? "";
const timeline = new Timeline(byId("timeline"), showVersion);

let versions: Version[] = [];
let selected = Number(query.get("version"));
let loading = new AbortController();

async function load(): Promise<void> {
  try {
    if (!file) throw new Error("Choose a file on the home page to see its history.");
    const listed = (await call<Version[] | null>(address("/api/history", { file }))) ?? [];
    if (!listed.length)
      throw new Error("This file has no history yet. Versions are kept from when it is first opened.");
    showTrouble("");
    if (listed[0].number === versions[0]?.number) return;
    versions = listed;
    setText(byId("about"), `${file} · ${count(versions.length, "version")}`);
    timeline.show(versions, selected);
  } catch (error) {
    showTrouble((error as Error).message);
  }
}

function showTrouble(message: string): void {
  setText(byId("trouble"), message);
  byId("trouble").hidden = !message;
  byId("history").hidden = !!message;
}

function showVersion(version: Version): void {
  selected = version.number;
  history.replaceState(null, "", address("/history", { file, version: selected }));
  const facts = [
    `Version ${selected}`,
    version === versions[0] && "latest",
    moment(version.time),
    version.command,
    count(version.size, "byte"),
  ];
  setText(byId("heading"), summaryOf(version));
  setText(byId("facts"), facts.filter(Boolean).join(" · "));
  void showContent();
}

async function showContent(): Promise<void> {
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  const content = await contentOf(signal).catch((error: Error) =>
    element("p", { className: "problem" }, error.message),
  );
  if (signal.aborted) return;
  byId("content").replaceChildren(content);
}

async function contentOf(signal: AbortSignal): Promise<HTMLElement> {
  const view = byId("views").querySelector<HTMLInputElement>(":checked")?.value;
  if (view === "preview") {
    const frame = element("iframe", { title: `Version ${selected}, without its scripts` });
    frame.setAttribute("sandbox", "");
    frame.src = address("/api/version", { file, version: selected });
    return frame;
  }
  if (view === "changes" && selected === versions.at(-1)?.number) {
    return remark("This is the oldest version, so there is nothing to compare it with. Preview shows it.");
  }
  const ends: Record<string, number> = view === "since" ? { from: selected, to: 0 } : { to: selected };
  const spans = (await call<Span[] | null>(address("/api/diff", { file, ...ends }), { signal })) ?? [];
  if (spans.some(({ kind }) => kind !== "same")) return diffView(spans);
  return remark(
    view === "since" ? "The file is the same as this version." : "This version is the same as the one before.",
  );
}

function remark(text: string): HTMLElement {
  return element("p", { className: "muted" }, text);
}

byId("views").onchange = showContent;
byId("restore").onclick = async () => {
  if (!(await act({ verb: "restore", path: file, version: selected }))) return;
  selected = 0;
  versions = [];
  await load();
};
if (file) {
  setText(byId("name"), `History of ${fileName(file)}`);
  setText(byId("about"), file);
  document.title = `${fileName(file)} · History`;
}
// Versions are made in other windows, so coming back is the moment to look for new ones.
addEventListener("focus", load);
void load();
