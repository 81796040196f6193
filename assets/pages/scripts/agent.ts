/** The page to which the ask panel leads: here, where no document's script reaches, the person says yes to an agent. */
import { element } from "../../runtime/ui/dom";
import { act, followStatus, type InstalledAgent, type OpenFile, type Status } from "./api";
import { consentButton } from "./consent-button";
import { actionButton } from "./file-activity";
import { questionList } from "./questions";
import { byId, keyedList, setShown, setText } from "./view";

const query = new URLSearchParams(location.search);
const path = query.get("file") ?? "";

/** A tab that was opened for this closes, which leads back to the page. A browser leaves any other open. */
const leave = (): void => close();

const showQuestions = questionList(byId("questions"), leave);

interface Offer extends InstalledAgent {
  isInUse: boolean;
}

const showOffers = keyedList<Offer>(byId("installed"), JSON.stringify, ({ name, title, program, isInUse }) => {
  const use = async (): Promise<void> => {
    if (await act({ verb: "useAgent", path, agent: name })) leave();
  };
  const about = element("p", { className: "muted" }, program ?? "Built in. It is no AI, and sends nothing anywhere.");
  const button = isInUse ? actionButton("Turn off", { verb: "stopAgent", path }) : consentButton(`Use ${title}`, use);
  const description = element("div", { className: "grow" }, element("p", {}, title), about);
  return { root: element("li", { className: "bar" }, description, button) };
});

function show(status: Status | undefined): void {
  const file = status?.files?.find((open) => open.path === path);
  const questions = file?.questions ?? [];
  const isAboutQuestion = query.has("question") || questions.length > 0;
  const trouble = status ? "That page is not open in htmlclay." : "htmlclay is not running.";
  const note = file ? (isAboutQuestion && questions.length === 0 ? "No question is waiting." : "") : trouble;
  setText(byId("note"), note);
  setShown(byId("note"), note !== "");
  setText(byId("heading"), `${isAboutQuestion ? "A question about" : "An agent for"} ${file?.label ?? "a page"}`);
  showQuestions(questions);
  setShown(byId("questions"), questions.length > 0);
  setShown(byId("choose"), !!file && !isAboutQuestion);
  if (status && file) showChoice(status, file);
}

function showChoice({ installed, agents }: Status, { agentFolder, handler }: OpenFile): void {
  setText(byId("scope"), agentFolder === path ? "This page" : "Every page in and below this folder");
  setText(byId("folder"), agentFolder);
  const chosen = agents.find((agent) => agent.path === agentFolder);
  // Once one was picked in the panel, it is the only one to say yes to.
  const picked = installed.filter(({ name }) => name === query.get("use"));
  showOffers(
    (picked.length > 0 ? picked : installed).map((agent) => ({ ...agent, isInUse: agent.name === chosen?.name })),
  );
  setShown(byId("none"), !installed.some(({ program }) => program));
  setText(byId("handler"), `${handler?.command} is attached, and answers first for as long as it is.`);
  setShown(byId("handler"), !!handler && !handler.agent);
}

followStatus(show);
