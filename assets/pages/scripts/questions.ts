import { element } from "../../runtime/ui/dom";
import { act, type Question } from "./api";
import { consentButton } from "./consent-button";
import { keyedList } from "./view";

/** Returns a function that makes `list` show an agent's questions. */
export function questionList(list: HTMLElement, onAnswered = (): void => {}): (questions: Question[]) => void {
  return keyedList<Question>(
    list,
    ({ id }) => id,
    ({ id, text, detail }) => {
      const answer = async (verb: "allow" | "refuse"): Promise<void> => {
        if (await act({ verb, question: id })) onAnswered();
      };
      const buttons = element(
        "div",
        { className: "bar" },
        consentButton("Allow", () => answer("allow")),
        element("button", { onclick: () => answer("refuse") }, "Refuse"),
      );
      const whole = element("code", { className: "command" }, detail);
      return { root: element("li", { className: "question" }, element("p", {}, `${text}:`), whole, buttons) };
    },
  );
}
