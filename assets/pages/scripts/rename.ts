import { element } from "../../runtime/ui/dom";
import { act } from "./api";
import { field, showDialog } from "./dialog";
import { fileName } from "./format";

export function askForName(path: string): void {
  const old = fileName(path);
  const name = element("input", { className: "grow", value: old, required: true, spellcheck: false });
  const submit = element("button", { className: "primary" }, "Rename");
  const dialog = showDialog(`Rename ${old}`, [field("Name", name)], [submit], async () => {
    if (name.value === old || (await act({ verb: "rename", path, name: name.value }, dialog.complain))) dialog.close();
  });
  name.setSelectionRange(0, old.lastIndexOf("."));
}
