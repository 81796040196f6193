/** An opened folder, with a link to each of its pages. */
import { element } from "../../runtime/ui/dom";
import type { Folder } from "./api";
import { actionButton } from "./file-activity";
import { fileName, naturally } from "./format";
import { useArrowKeys } from "./row-keys";
import { keyedList } from "./view";

export function folderCard({ path }: Folder): { root: HTMLElement; update: (folder: Folder) => void } {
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
    element("p", { className: "muted" }, path),
  );
  const bar = element("div", { className: "bar" }, title, actionButton("Close folder", { verb: "close", path }));
  return {
    root: element("li", { className: "card" }, bar, list, note),
    update({ pages, hasMore }: Folder): void {
      showPages(pages.toSorted((a, b) => naturally(a.name, b.name)));
      arrange();
      note.hidden = pages.length > 0 && !hasMore;
      note.textContent = hasMore
        ? "There may be more. Open a folder inside this one to list those."
        : "It has no pages now.";
    },
  };
}
