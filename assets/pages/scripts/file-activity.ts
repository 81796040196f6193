/** What goes on in an open file: its requests, questions, choices and handler. */
import type { Action as Undoable } from "../../runtime/host";
import { type Choice, choiceView } from "../../runtime/ui/choice";
import { element } from "../../runtime/ui/dom";
import { keepFresh } from "../../runtime/ui/fresh";
import { shellWord } from "../../runtime/ui/shell";
import { type Action, act, type Handler, type OpenFile, type OpenRequest, type Result } from "./api";
import { diffView } from "./diff";
import { elapsedSince, moment } from "./format";
import { questionList } from "./questions";
import { keyedList, setShown, setText, type View } from "./view";

export function actionButton(label: string, action: Action): HTMLButtonElement {
  return element("button", { onclick: () => act(action) }, label);
}

export function fileActivity({ path, agentUrl }: OpenFile): Required<View<OpenFile>> {
  const problem = element("p", { className: "problem" });
  const failure = element("p", { className: "problem" });

  const [command, since] = [element("code"), element("p", { className: "muted" })];
  const handler = row(
    dot(),
    element("div", { className: "grow" }, element("p", {}, command), since),
    actionButton("Detach", { verb: "detach", path }),
  );
  const noHandler = row(
    element(
      "details",
      { className: "grow" },
      element("summary", { className: "muted" }, "No program is attached"),
      element("code", { className: "command" }, `htmlclay wire serve ${shellWord(path)} -- YOUR-COMMAND`),
    ),
    element("a", { className: "button", href: agentUrl }, "Choose an agent"),
  );
  const questions = element("ul", { className: "questions", ariaLabel: "Questions" });
  const showQuestions = questionList(questions);
  const requests = element("ul", { className: "requests", ariaLabel: "Requests" });
  const showRequests = keyedList<OpenRequest>(
    requests,
    ({ id }) => id,
    ({ id }) => requestRow(path, id),
  );
  const undo = undoRow(path);
  const choices = element("ul", { className: "choices", ariaLabel: "Choices" });
  const showChoices = keyedList<Choice>(
    choices,
    ({ id }) => id,
    (choice) =>
      choiceView(choice, {
        choose: (answer) => void act({ verb: "choose", path, choice: choice.id, answer }),
        allPlaces: async () => (await act({ verb: "choose", path, choice: choice.id, preview: true }))?.places,
      }),
  );

  const root = element(
    "div",
    { className: "activity" },
    problem,
    requests,
    questions,
    failure,
    choices,
    undo.root,
    noHandler,
    handler,
  );

  function update(file: OpenFile): void {
    setText(problem, file.problem ?? "");
    setShown(problem, !!file.problem);
    setText(command, file.handler?.command ?? "");
    setText(since, file.handler ? attachment(file.handler, path) : "");
    setShown(handler, !!file.handler);
    setShown(noHandler, !file.handler);
    showRequests(file.requests);
    setShown(requests, !!file.requests?.length);
    setShown(questions, !!file.questions?.length);
    showQuestions(file.questions ?? []);
    setText(failure, file.failure ? `${quoted(file.failure.text)} failed: ${file.failure.error}` : "");
    setShown(failure, !!file.failure);
    showChoices(file.choices ?? []);
    setShown(choices, !!file.choices);
    undo.update(file.last);
  }
  return { root, update };
}

function attachment({ path, agent, since }: Handler, file: string): string {
  if (agent) return `The agent of ${path}`;
  return `Attached ${path === file ? "" : `to ${path} `}since ${moment(since)}`;
}

/** It acts on what it shows, so it fails if another view has been quicker. */
function undoRow(path: string): Required<View<Undoable | undefined>> {
  let action: Action = { verb: "undo", path };
  const about = element("p", { className: "grow one-line" });
  const button = element("button", { onclick: () => act(action) });
  const preview = element("div", { className: "preview" });
  const toggle = element("button", { onclick: togglePreview, ariaExpanded: "false" }, "Preview");

  async function togglePreview(): Promise<void> {
    if (preview.hasChildNodes()) return showPreview();
    await keepFresh(await askForPreview(), askForPreview, ({ message, diff }) => {
      const words = element("p", {}, message);
      showPreview(words, ...(diff ? [diffView(diff)] : []));
      return words;
    });
  }

  async function askForPreview(): Promise<Result> {
    const refusal = { message: "" };
    return (await act({ ...action, preview: true }, (message) => void Object.assign(refusal, { message }))) ?? refusal;
  }

  function showPreview(...content: HTMLElement[]): void {
    preview.replaceChildren(...content);
    toggle.ariaExpanded = String(content.length > 0);
  }

  const root = element("div", {}, row(about, toggle, button), preview);
  function update(last: Undoable | undefined): void {
    setShown(root, !!last);
    const only = last?.undone ? "redo" : "undo";
    if (action.request !== last?.id || action.only !== only) showPreview();
    action = { verb: "undo", path, request: last?.id, only };
    setText(button, last?.undone ? "Redo" : "Undo");
    setText(
      about,
      last?.undone ? `${last.partly ? "Partly undone" : "Undone"}: ${last.name}` : `Undo takes back ${last?.name}`,
    );
  }
  return { root, update };
}

function requestRow(path: string, id: string): View<OpenRequest> {
  const text = element("p", { className: "one-line" });
  const status = element("p", { className: "muted one-line" });
  const elapsed = element("time", { className: "muted" });
  const root = element(
    "li",
    { className: "bar request" },
    dot(),
    element("div", { className: "grow" }, text, status),
    elapsed,
    actionButton("Cancel", { verb: "cancel", path, request: id }),
  );

  function update(request: OpenRequest): void {
    setText(text, request.text || "A request");
    text.title = request.text;
    setText(status, request.status || "Waiting for the program");
    setText(elapsed, elapsedSince(request.started));
  }
  return { root, update };
}

const row = (...children: Node[]): HTMLElement => element("div", { className: "bar" }, ...children);
const dot = (): HTMLElement => element("span", { className: "dot" });
const quoted = (text: string): string => (text ? `“${text}”` : "A request");
