/** The page's latest errors, for a program that is asked to mend it. */

const KEPT = 10;
const LONGEST = 500;

/** Returns a list that stays up to date. Wrapping `console.error` would hide where each message came from, so it is left alone. */
export function collectErrors(): string[] {
  const errors: string[] = [];
  const note = (text: string): void => {
    const line = text.slice(0, LONGEST);
    if (!errors.includes(line) && errors.push(line) > KEPT) errors.shift();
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
  return errors;
}
