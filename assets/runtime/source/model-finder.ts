/** Finds the place in a library's data that a field is bound to. A place counts only if its path names the field's row and view. */

import { MEMBER, stepsOf } from "./data-paths";
import { listAt } from "./nodes";
import { BESIDE, type Name } from "./row-names";
import type { Pattern } from "./template-patterns";
import { wordsIn } from "./words";

/** A field with a model. */
export interface Bound extends Name {
  pattern?: Pattern;
  /** The value of a radio button or a box. */
  choice: string;
}

const MOST_WORDS = 16;

/** What a row would show of a step. */
const phraseOf = (step: string): string => wordsIn(step.split(BESIDE)[0].toLowerCase()).join(" ");

/** Each run of words in these texts. */
function phrasesIn(texts: string[]): Set<string> {
  return new Set(
    texts.flatMap((text) => {
      const words = wordsIn(text.toLowerCase()).slice(0, MOST_WORDS);
      return words.flatMap((_, from) =>
        words.slice(from).map((_, more) => words.slice(from, from + more + 1).join(" ")),
      );
    }),
  );
}

export class PathFinder {
  readonly #byPhrase = new Map<string, string[]>();

  constructor(paths: Iterable<string>) {
    for (const path of paths)
      for (const step of stepsOf(path).slice(1)) listAt(this.#byPhrase, phraseOf(step)).push(path);
  }

  /** `holds` says whether a path has the field's value. */
  find({ pattern, choice, kind, rows, view }: Bound, holds: (path: string) => boolean): string | undefined {
    const [, name, index] = pattern?.model?.match(/([\w$]+)((?:\[.*\])?)$/) ?? [];
    const [ofRows, ofView] = [phrasesIn(rows), phrasesIn([view ?? ""])];
    const isChoice = (step: string): boolean => step[0] === MEMBER && step.slice(1).replace(/^"|"$/g, "") === choice;
    const scoreOf = (path: string): number => {
      const steps = stepsOf(path).slice(1);
      const key = steps.at(-1) as string;
      if (key[0] === MEMBER ? !(kind.startsWith("checkbox") && isChoice(key)) : name && !index && key !== name)
        return 0;
      // The model's own name may be a word of the row by chance.
      const names = steps.filter((step) => !pattern?.words.has(step));
      const inRows = names.filter((step) => ofRows.has(phraseOf(step)) || isChoice(step));
      const others = names.filter((step) => !inRows.includes(step));
      const hasView = others.some((step) => ofView.has(phraseOf(step)) || /^\d{4}-\d/.test(step));
      // A number may be a place in a list that is kept elsewhere.
      if (others.some((step) => /^\d+$/.test(step) && !ofView.has(step)) || (view !== undefined && !hasView)) return 0;
      return inRows.length === 0 && rows.length > 0 ? 0 : inRows.length + Number(hasView);
    };
    const phrases = [
      ...(rows.length > 0 ? ofRows : ofView),
      ...(kind.startsWith("checkbox") ? [phraseOf(choice)] : []),
    ];
    const paths = [...new Set(phrases.flatMap((phrase) => this.#byPhrase.get(phrase) ?? []))].filter(holds);
    const [best, next] = paths.map((path) => ({ path, score: scoreOf(path) })).sort((a, b) => b.score - a.score);
    return best?.score && best.score !== next?.score ? best.path : undefined;
  }
}
