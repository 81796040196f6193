/** The document's open choices. The app owns them, so every tab shows the same ones until one is made. */
import { keyedList } from "../../pages/scripts/view";
import type { Connection } from "../connection";
import type { SaveResult } from "../host";
import type { Sync } from "../sync";
import { type Answer, type Choice, choiceView, type Quote } from "../ui/choice";
import { element } from "../ui/dom";
import { hideNotice, showNotice } from "../ui/notice";
import css from "./choices.css";
import { Marks } from "./marks";

export function startConflicts(connection: Connection, sync: Sync): void {
  let marks: Marks | undefined;
  const summary = element("summary");
  const list = element("ul");
  const body = element("details", { open: true, className: "choices" }, summary, list);

  const choose = async (choice: string, answer: Answer): Promise<void> => {
    sync.flush();
    const { ok, msg } = await connection.call<SaveResult>({ type: "choose", choice, answer }).then(
      (reply) => reply.result,
      (error: Error) => ({ ok: false, msg: error.message }),
    );
    if (!ok) showNotice("choice", { text: `Nothing was changed: ${msg}.`, tone: "error" });
  };
  const showList = keyedList<Choice>(
    list,
    ({ id }) => id,
    (choice) => {
      const reveal = element("button", { onclick: () => marks?.reveal(choice.id) }, "Show");
      const allPlaces = (): Promise<Quote[] | undefined> =>
        connection.call<{ places?: Quote[] }>({ type: "places", choice: choice.id }).then(
          ({ result }) => result.places,
          () => undefined,
        );
      return choiceView(choice, { choose: (answer) => void choose(choice.id, answer), allPlaces }, reveal);
    },
  );

  const show = (choices: Choice[]): void => {
    summary.textContent = choices.length === 1 ? "A choice waits for you" : `${choices.length} choices wait for you`;
    showList(choices);
    if (choices.length > 0) {
      showNotice("choices", { body, tone: "warning", sticky: true });
      if (!marks) addStyle(body.getRootNode() as ShadowRoot);
      marks ??= new Marks(body.closest("section") as HTMLElement);
    } else {
      hideNotice("choices");
    }
    marks?.show(choices);
  };
  connection.messages.on((message) => {
    if (message.type === "state") show(message.choices ?? []);
    else if (message.type === "farewell" && message.why === "closed") show([]);
  });
  sync.patched.on(() => marks?.show());
  sync.edited.on(() => marks?.show());
}

function addStyle(layer: ShadowRoot): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  layer.adoptedStyleSheets = [...layer.adoptedStyleSheets, sheet];
}
