/** How much an edit matters. The numbers are those of the app's document.Intent. */
export const Intent = { none: 0, unwatched: 1, unsaved: 2, autosave: 3 } as const;
export type Intent = (typeof Intent)[keyof typeof Intent];
