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
    const to =
      name.value === old ? path : (await act({ verb: "rename", path, name: name.value }, dialog.complain))?.written;
    if (!to) return;
    dialog.close();
    onRenamed(to);
  });
  name.setSelectionRange(0, old.lastIndexOf("."));
}
