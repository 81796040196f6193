/** The letter of our shortcut for asking or for Edit text, if the event is one. */
export function shortcutOf(event: Event): string | undefined {
  if (!(event instanceof KeyboardEvent) || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey)
    return undefined;
  return /^[je]$/.exec(event.key.toLowerCase())?.[0];
}
