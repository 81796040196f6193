// An agent for the notes template:  htmlclay wire serve notes.htmlclay -- node notes.mjs
// "collect" lists every "TODO: …" of the notes under Follow-ups. Anything else becomes a follow-up itself.
import { answer, escapeHtml, within, wordsOf } from "./agent.mjs";

await answer((page, said) => {
  const todos = [...page.matchAll(/TODO:([\s\S]*?)<(?:\/p|\/li|br)>/g)].map(([, todo]) => wordsOf(todo));
  const wanted = /^collect\b/i.test(said) ? todos : [escapeHtml(said)];
  let added = [];
  const html = within(page, "follow-ups", "ul", (items) => {
    added = [...new Set(wanted)].filter((item) => item && !items.includes(`<li>${item}</li>`));
    return items + added.map((item) => `\n        <li>${item}</li>`).join("");
  });
  return { html, reply: added.length ? `Added ${added.length} to the follow-ups.` : "There was nothing new to add." };
});
