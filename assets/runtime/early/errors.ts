/** The page's latest errors, for a program that is asked to mend it. */

import type { Recording } from "./recording";

const KEPT = 10;
const LONGEST = 500;
const TELL_MS = 100;

/** Keeps the recording's `errors` up to date, and calls its `onError` soon after they have changed. */
export function collectErrors(recording: Recording): void {
  if (recording.errors) return;
  const errors: string[] = [];
  recording.errors = errors;
  let isTelling = false;
  const note = (text: string): void => {
    const line = text.slice(0, LONGEST);
    if (errors.includes(line)) return;
    if (errors.push(line) > KEPT) errors.shift();
    if (isTelling) return;
    isTelling = true;
    setTimeout(() => {
      isTelling = false;
      recording.onError?.();
    }, TELL_MS);
  };
  addEventListener(
    "error",
    (event) => {
      const { src, href } = event.target as { src?: string; href?: string };
      if (event.message) note(`${event.message} (${event.filename}:${event.lineno})`);
      else if (src || href) note(`Could not load ${src || href}`);
    },
    true,
  );
  addEventListener("unhandledrejection", ({ reason }) => note(`Uncaught (in promise) ${reason}`));
  // Libraries catch their errors and log them. The console's stack trace still shows where from.
  const log = console.error;
  console.error = (...values): void => {
    log(...values);
    note(values.map(asText).join(" "));
  };
}

function asText(value: unknown): string {
  try {
    return String(value);
  } catch {
    return typeof value;
  }
}
