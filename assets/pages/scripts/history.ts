/** The history page of the file named in the address. It follows the file as that changes. */
import { confirmApp } from "../../runtime/proof";
import { element } from "../../runtime/ui/dom";
import { act, address, call, follow, type Span, type Version } from "./api";
import { diffView } from "./diff";
import { count, fileName } from "./format";
import { type Grouping, holds, type Spell, spellsOf } from "./spells";
import { summaryOf, Timeline, timeOf } from "./timeline";
import { byId, setShown, setText } from "./view";

const query = new URLSearchParams(location.search);
const timeline = new Timeline(byId("timeline"), (spell) => {
  picked = spell.newest === versions[0] ? 0 : spell.newest.number;
  showSpell(spell);
});
const checked = (id: string): string => byId(id).querySelector<HTMLInputElement>(":checked")?.value ?? "";

let file = query.get("file") ?? "";
let isMissing = false;
let versions: Version[] = [];
/** The version that the person chose, or 0 to follow the newest. */
let picked = Number(query.get("version"));
let shown: Spell | undefined;
/** What the content was last asked to show. */
let contentKey = "";
let loading = new AbortController();
let listing: "idle" | "busy" | "stale" = "idle";

/** Calls that come while it is busy make one more round. */
async function load(): Promise<void> {
  if (listing !== "idle") {
    listing = "stale";
    return;
  }
  listing = "busy";
  try {
    if (!file) throw new Error("Choose a file on the home page to see its history.");
    const isFirst = versions.length === 0;
    versions = await call<Version[]>(address("/api/history", { file }));
    showTrouble("");
    if (isFirst) chooseGrouping();
    draw();
  } catch (error) {
    showTrouble((error as Error).message);
  }
  const isStale = (listing as string) === "stale";
  listing = "idle";
  if (isStale) await load();
}

/** An address can name a save in the middle of a spell. */
function chooseGrouping(): void {
  const isInside = spellsOf(versions, "spells").some((spell) => holds(spell, picked) && spell.newest.number !== picked);
  const wanted = query.get("show") ?? (isInside ? "saves" : "spells");
  for (const input of byId("grouping").querySelectorAll("input")) if (input.value === wanted) input.checked = true;
}

function showTrouble(message: string): void {
  setText(byId("trouble"), message);
  byId("trouble").hidden = !message;
  byId("history").hidden = !!message;
}

function draw(): void {
  const spells = spellsOf(versions, checked("grouping") as Grouping);
  const selected = Math.max(
    0,
    spells.findIndex((spell) => holds(spell, picked)),
  );
  setText(byId("about"), `${file} · ${count(versions.length, "version")}`);
  setShown(byId("timeline"), spells.length > 0);
  setShown(byId("version"), spells.length > 0);
  setShown(byId("none"), spells.length === 0);
  timeline.show(spells, selected);
  if (spells.length > 0) showSpell(spells[selected]);
}

function showSpell(spell: Spell): void {
  shown = spell;
  const { number, current, command, size } = spell.newest;
  const show = checked("grouping");
  history.replaceState(
    null,
    "",
    address("/history", { file, ...(picked && { version: picked }), ...(show !== "spells" && { show }) }),
  );
  const facts = [`Version ${number}`, current && "the file as it is now", timeOf(spell), command, count(size, "byte")];
  setText(byId("heading"), summaryOf(spell.newest));
  setText(byId("facts"), facts.filter(Boolean).join(" · "));
  byId<HTMLButtonElement>("restore").disabled = !!current;
  void showContent(spell);
}

async function showContent(spell: Spell): Promise<void> {
  const view = checked("views");
  const key = JSON.stringify([
    view,
    spell.oldest.number,
    spell.newest.number,
    view === "since" && [versions[0], isMissing],
  ]);
  if (key === contentKey) return;
  contentKey = key;
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  const content = await contentOf(spell, view, signal).catch((error: Error) => {
    if (!signal.aborted) contentKey = "";
    return element("p", { className: "problem" }, error.message);
  });
  if (!signal.aborted) byId("content").replaceChildren(content);
}

async function contentOf({ newest, before }: Spell, view: string, signal: AbortSignal): Promise<HTMLElement> {
  if (view === "preview") {
    await confirmApp();
    const frame = element("iframe", { title: `Version ${newest.number}, without its scripts` });
    frame.setAttribute("sandbox", "");
    frame.src = address("/api/preview", { file, version: newest.number });
    return frame;
  }
  if (view === "changes" && !before) {
    return remark("This is the oldest version, so there is nothing to compare it with. Preview shows it.");
  }
  const ends = view === "since" ? { from: newest.number, to: 0 } : { from: before?.number ?? 0, to: newest.number };
  const spans = (await call<Span[] | null>(address("/api/diff", { file, ...ends }), { signal })) ?? [];
  if (spans.some(({ kind }) => kind !== "same")) return diffView(spans);
  return remark(
    view === "since" ? "The file is the same as this version." : "This version is the same as the one before.",
  );
}

function remark(text: string): HTMLElement {
  return element("p", { className: "muted" }, text);
}

/** `modified` is the file's time, which a missing one lacks. */
function showNews(news: { path: string; modified?: string } | undefined): void {
  setShown(byId("offline"), !news);
  if (!news) return;
  file = news.path;
  isMissing = !news.modified;
  setShown(byId("missing"), isMissing);
  showName();
  void load();
}

function showName(): void {
  setText(byId("name"), `History of ${fileName(file)}`);
  byId<HTMLAnchorElement>("visit").href = address("/open", { file });
  setShown(byId("visit"), !isMissing);
  document.title = `${fileName(file)} · History`;
}

byId("views").onchange = () => shown && showContent(shown);
byId("grouping").onchange = draw;
byId("bring-back").onclick = () => act({ verb: "bringBack", path: file });
byId("restore").onclick = async () => {
  if (!(await act({ verb: "restore", path: file, version: shown?.newest.number }))) return;
  picked = 0;
  await load();
};
if (file) {
  showName();
  follow(() => address("/api/timeline", { file }), showNews);
}
void load();
