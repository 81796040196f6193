/** An opened folder, with a link to each of its pages. */
import { element } from "../../runtime/ui/dom";
import type { Folder } from "./api";
import { actionButton } from "./file-activity";
import { fileName, fromHome, naturally } from "./format";
import { useArrowKeys } from "./row-keys";
import { keyedList, type View } from "./view";

const depthOf = (name: string): number => name.split(/[/\\]/).length;

export function folderCard({ path }: Folder, home: string): View<Folder> {
  const list = element("ul", { className: "pages", ariaLabel: `Pages in ${fileName(path)}` });
  const arrange = useArrowKeys(list);
  const note = element("p", { className: "muted" });
  const showPages = keyedList<Folder["pages"][number]>(
    list,
    ({ url }) => url,
    ({ name, url }) => ({ root: element("li", {}, element("a", { href: url, target: "_blank" }, name)) }),
  );
  const title = element(
    "div",
    { className: "grow" },
    element("h3", {}, fileName(path)),
    element("p", { className: "muted" }, fromHome(path, home)),
  );
  const bar = element("div", { className: "bar" }, title, actionButton("Close folder", { verb: "close", path }));
  return {
    root: element("li", { className: "card" }, bar, list, note),
    update({ pages, hasMore }: Folder): void {
      showPages(pages.toSorted((a, b) => depthOf(a.name) - depthOf(b.name) || naturally(a.name, b.name)));
      arrange();
      note.hidden = pages.length > 0 && !hasMore;
      note.textContent = hasMore
        ? "There may be more. Open a folder inside this one to list those."
        : "It has no pages now.";
    },
  };
}
