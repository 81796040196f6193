import { element } from "../../runtime/ui/dom";
import { setText } from "./view";

export interface Dialog {
  /** Shows why something didn't work; an empty text takes that away. */
  complain(text: string): void;
  close(): void;
}

/** Shows a modal form, which is thrown away when it closes. `buttons` follow Cancel. */
export function showDialog(title: string, content: Node[], buttons: Node[], submit: () => void): Dialog {
  const problem = element("p", { className: "problem", role: "alert", hidden: true });
  const cancel = element("button", { type: "button", onclick: (): void => dialog.close() }, "Cancel");
  const form = element(
    "form",
    {},
    element("h2", {}, title),
    ...content,
    problem,
    element("div", { className: "bar ends" }, cancel, ...buttons),
  );
  const dialog: HTMLDialogElement = element(
    "dialog",
    { className: "card", ariaLabel: title, onclose: () => dialog.remove() },
    form,
  );
  // The second press of a double click on its opener lands on the backdrop, which would take the focus.
  dialog.onmousedown = (event): void => {
    if (event.target === dialog) event.preventDefault();
  };
  form.onsubmit = (event): void => {
    event.preventDefault();
    submit();
  };
  document.body.appendChild(dialog).showModal();
  return {
    complain(text: string): void {
      setText(problem, text);
      problem.hidden = !text;
    },
    close: () => dialog.close(),
  };
}

export function field(label: string, ...controls: Node[]): HTMLElement {
  return element("label", { className: "field" }, label, element("span", { className: "bar" }, ...controls));
}
