/** An edit that only puts other words in place of those that a row was made with needs no step. The old words then leave the file. */

import type { Step } from "./steps";

const textsOf = ({ fill = [], answers = [] }: Step): string[] =>
  [...fill.map(([, state]) => state), ...answers].flatMap((text) => (typeof text === "string" && text.trim()) || []);

/** Gives `steps` as they would be with the edit's words, if that makes the line `after` of the line `before`. */
export function folded(steps: Step[], edit: Step[], before: string, after: string): Step[] | undefined {
  const has = (line: string, text: string): boolean => ` ${line} `.includes(` ${text} `);
  const olds = steps.flatMap(textsOf).filter((text) => has(before, text) && !has(after, text));
  const news = edit.flatMap(textsOf).filter((text) => has(after, text) && !has(before, text));
  const line = olds.reduce((so, old, i) => so.replace(` ${old} `, () => ` ${news[i]} `), ` ${before} `);
  if (olds.length === 0 || olds.length !== news.length || line !== ` ${after} `) return undefined;
  const swap = <State>(state: State): State | string =>
    (typeof state === "string" && news[olds.indexOf(state.trim())]) || state;
  return steps.map((step) => ({
    ...step,
    fill: step.fill?.map(([target, state]) => (state === undefined ? [target] : [target, swap(state)])),
    answers: step.answers?.map(swap),
  }));
}
