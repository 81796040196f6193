/** The page's latest errors, for a program that is asked to mend it. */

const KEPT = 10;
const LONGEST = 500;
const TELL_MS = 100;

/** Returns a list that stays up to date. `onChange` is called soon after it has changed. */
export function collectErrors(onChange: () => void): string[] {
  const errors: string[] = [];
  let isTelling = false;
  const note = (text: string): void => {
    const line = text.slice(0, LONGEST);
    if (errors.includes(line)) return;
    if (errors.push(line) > KEPT) errors.shift();
    if (isTelling) return;
    isTelling = true;
    setTimeout(() => {
      isTelling = false;
      onChange();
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
  return errors;
}

function asText(value: unknown): string {
  try {
    return String(value);
  } catch {
    return typeof value;
  }
}
