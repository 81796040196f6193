/** Paths, times and amounts as people read them. */

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function fileName(path: string): string {
  return path.split(/[/\\]/).pop() ?? path;
}

/** The time of day, with the date unless that is today. */
export function moment(iso: string): string {
  const time = new Date(iso);
  return (time.toDateString() === new Date().toDateString() ? clock : calendar).format(time);
}

export function elapsedSince(iso: string): string {
  const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(iso)) / 1000));
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString()} ${noun}${amount === 1 ? "" : "s"}`;
}
