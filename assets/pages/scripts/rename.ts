import { element } from "../../runtime/ui/dom";
import { act } from "./api";
import { field, showDialog } from "./dialog";
import { fileName } from "./format";

/** `onRenamed` gets the new path. */
export function askForName(path: string, onRenamed: (to: string) => void): void {
  const old = fileName(path);
  const name = element("input", { className: "grow", value: old, required: true, spellcheck: false });
  const submit = element("button", { className: "primary" }, "Rename");
  const dialog = showDialog(`Rename ${old}`, [field("Name", name)], [submit], async () => {
    if (name.value === old) dialog.close();
    const url = name.value !== old && (await act({ verb: "rename", path, name: name.value }, dialog.complain))?.url;
    if (!url) return;
    dialog.close();
    onRenamed(path.slice(0, -old.length) + decodeURIComponent(fileName(url)));
  });
  name.setSelectionRange(0, old.lastIndexOf("."));
}
