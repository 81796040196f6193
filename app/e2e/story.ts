// What the tests of a person and a program in one file have in common.
import { awaitFile, expect } from "./fixtures.ts";

export const text = (page, selector = "main") =>
  page.locator(selector).evaluate((element) => element.textContent.replaceAll("\u00a0", " "));
export const paragraphs = (...texts) => `<main editable>\n${texts.map((t) => `<p>${t}</p>`).join("\n")}\n</main>`;
export const send = (page, words = "ask") =>
  page.evaluate((words) => {
    window[words] = clay.wire.send({}, { text: words, id: words });
  }, words);
export const outcome = (page, words = "ask") =>
  page.evaluate((words) => window[words].done.then((end) => end.state), words);
export const working = (page, words = "ask") =>
  expect.poll(() => page.evaluate((id) => clay.wire.get(id).text, words)).toBe("has read");

/** Reads the file, waits for a file named after the request, and writes back its own copy with one replacement. */
export const staleWriter = (edit) =>
  `copy=$(cat "$HTMLCLAY_WIRE_FILE"); echo has read; ${awaitFile("$HTMLCLAY_WIRE_ID")}; sed "${edit}" <<<"$copy" > "$HTMLCLAY_WIRE_FILE"`;

/** A list that a script makes from a block of data. A click marks a row as done. */
export const rows = `<ul id="list"></ul>
<script type="application/json" id="data">["milk","eggs"]</script>
<script>
  for (const name of JSON.parse(data.textContent)) {
    const row = list.appendChild(document.createElement("li"));
    row.textContent = name;
    row.onclick = () => row.classList.toggle("done");
  }
</script>`;
