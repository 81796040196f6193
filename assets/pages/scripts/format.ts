/** Paths, times and amounts as people read them. */

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function fileName(path: string): string {
  return path.split(/[/\\]/).pop() ?? path;
}

/** The time of day, with the date unless that is today. */
export function moment(iso: string): string {
  const time = new Date(iso);
  return (isToday(time) ? clock : calendar).format(time);
}

const briefClock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const briefCalendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function period(fromIso: string, toIso: string): string {
  const from = new Date(fromIso);
  return (isToday(from) ? briefClock : briefCalendar).formatRange(from, new Date(toIso));
}

const isToday = (time: Date): boolean => time.toDateString() === new Date().toDateString();

export function elapsedSince(iso: string): string {
  const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(iso)) / 1000));
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString()} ${noun}${amount === 1 ? "" : "s"}`;
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(1, path.length - fileName(path).length - 1));
}

/** The path with ~ for the home folder. */
export function fromHome(path: string, home: string): string {
  return path.startsWith(home) && /^([/\\]|$)/.test(path.slice(home.length)) ? `~${path.slice(home.length)}` : path;
}

/** Orders names as people do: page 2 comes before page 10. */
export const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

const folded = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Returns a test for texts that have all the words of a search, whatever their case and accents. */
export function searchFor(search: string): (text: string) => boolean {
  const words = folded(search).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => folded(text).includes(word));
}

/** Gives 1 for a name that starts with the search, and else 0. */
export function startsWith(search: string): (name: string) => number {
  const start = folded(search.trim());
  return (name) => Number(start === "" || folded(name).startsWith(start));
}

const distance = new Intl.RelativeTimeFormat(undefined, { style: "short" });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < -1 || minutes >= 7 * 24 * 60) return day.format(time);
  if (minutes < 1) return "just now";
  if (minutes < 60) return distance.format(-minutes, "minute");
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? distance.format(-hours, "hour") : distance.format(-Math.floor(hours / 24), "day");
}

/** The app's errors are worded for a terminal, with no capital. */
export function sentence(text: string): string {
  return text.replace(/^can't/, "Can't");
}
