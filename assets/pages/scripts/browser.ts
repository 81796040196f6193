/** Browsing the person's folders. Only this origin can list them. */
import { element } from "../../runtime/ui/dom";
import { address, call } from "./api";
import { showDialog } from "./dialog";
import { count, naturally, searchFor, sentence } from "./format";
import { useArrowKeys } from "./row-keys";
import { setText } from "./view";

/** They mirror workspace.Listing. */
interface Listing {
  path: string;
  trail: Item[];
  places: Item[];
  entries: Item[];
  hasMore?: boolean;
  page?: string;
}

interface Item {
  name: string;
  path: string;
  isFolder?: boolean;
}

export interface Browsing {
  title: string;
  /** The button that takes the folder itself. */
  takeFolder: string;
  showsPages: boolean;
  start?: string;
  /** Says whether the dialog is done. */
  take(path: string, complain: (text: string) => void): Promise<unknown> | boolean;
}

const MOST_SHOWN = 500;

let lastFolder = "";

/** Whether a text is meant as a path, in any of the spellings that the app reads. */
export const looksLikePath = (text: string): boolean =>
  /^\s*["'“‘<`]?(\/|~|file:|\$\{?HOME|%USERPROFILE%|[a-z]:[\\/]|\\\\)/i.test(text);

export function browse({ title, takeFolder, showsPages, start, take }: Browsing): void {
  const search = element("input", {
    type: "search",
    ariaLabel: "Filter, or paste a path",
    placeholder: "Filter, or paste a path",
    spellcheck: false,
  });
  const places = element("nav", { className: "places", ariaLabel: "Places" });
  const trail = element("nav", { className: "trail", ariaLabel: "This folder" });
  const list = element("ul", { ariaLabel: "Contents" });
  const note = element("p", { className: "muted" });
  const hidden = element("input", { type: "checkbox", onchange: draw });
  const arrange = useArrowKeys(list);
  let listing: Listing | undefined;
  let visits = 0;

  const finish = async (path: string): Promise<void> => {
    if (await take(path, dialog.complain)) dialog.close();
  };
  const body = element(
    "div",
    { className: "browser" },
    places,
    trail,
    element("div", { className: "contents" }, list, note),
  );
  const takeButton = element(
    "button",
    { type: "button", className: showsPages ? "" : "primary", onclick: () => listing && finish(listing.path) },
    takeFolder,
  );
  const showHidden = element("label", { className: "muted hidden-too" }, hidden, " Show hidden");
  const dialog = showDialog(title, [search, body], [showHidden, takeButton], async () => {
    if (!looksLikePath(search.value)) return list.querySelector("button")?.click();
    const page = (await visit(search.value))?.page;
    if (page && showsPages) await finish(page);
  });

  async function visit(folder: string): Promise<Listing | undefined> {
    const number = ++visits;
    const found = await call<Listing>(address("/api/browse", { folder })).catch((error: Error) => error);
    if (number !== visits) return undefined;
    dialog.complain(found instanceof Error ? sentence(found.message) : "");
    if (found instanceof Error) return undefined;
    listing = found;
    listing.entries.sort((a, b) => Number(!a.isFolder) - Number(!b.isFolder) || naturally(a.name, b.name));
    lastFolder = listing.path;
    search.value = "";
    places.replaceChildren(...listing.places.map((place) => button(place)));
    trail.replaceChildren(...listing.trail.map((step) => button(step)));
    draw();
    search.focus();
    return listing;
  }

  function button({ name, path, isFolder }: Item, icon?: HTMLElement): HTMLElement {
    const onclick = (): unknown => (isFolder ? visit(path) : finish(path));
    const ariaCurrent = path === listing?.path ? "location" : undefined;
    return element(
      "button",
      { type: "button", onclick, ariaCurrent },
      icon,
      element("span", { className: "one-line" }, name),
    );
  }

  function draw(): void {
    const matches = searchFor(looksLikePath(search.value) ? "" : search.value);
    const isWanted = ({ name, isFolder }: Item): boolean =>
      (showsPages || !!isFolder) &&
      (hidden.checked || !name.startsWith(".") || search.value.startsWith(".")) &&
      matches(name);
    const items = listing?.entries.filter(isWanted) ?? [];
    const icon = ({ isFolder }: Item): HTMLElement =>
      element("span", { className: `icon ${isFolder ? "folder" : "page"}` });
    list.replaceChildren(...items.slice(0, MOST_SHOWN).map((item) => element("li", {}, button(item, icon(item)))));
    list.parentElement?.scrollTo(0, 0);
    arrange();
    const nothing = search.value ? "Nothing here matches." : `No ${showsPages ? "pages or " : ""}folders are here.`;
    const more =
      items.length > MOST_SHOWN ? `${count(items.length - MOST_SHOWN, "other")} can be found by the filter.` : "";
    setText(
      note,
      listing?.hasMore
        ? "This folder is too large to list whole. Paste a path instead."
        : items.length > 0
          ? more
          : nothing,
    );
  }

  search.oninput = draw;
  search.onkeydown = (event): void => {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    list.querySelector("button")?.focus();
  };
  void visit(start || lastFolder).then((found) => found ?? (visits === 1 && visit("")));
}

/** A button that fills a field with a folder. */
export function browseButton(input: HTMLInputElement): HTMLElement {
  const take = (path: string): boolean => {
    input.value = path;
    return true;
  };
  const onclick = (): void =>
    browse({ title: "Choose a folder", takeFolder: "Choose this folder", showsPages: false, start: input.value, take });
  return element("button", { type: "button", onclick }, "Browse…");
}
