/** The part of the runtime that has the Markdown parser, for answers and for pasting. */

export { lex } from "./answer/lex";
export { toHtml } from "./editable/paste/markdown";
