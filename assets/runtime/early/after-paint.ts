const PATIENCE_MS = 200;

/** Resolves once the next frame is painted. A hidden tab paints nothing. */
export function afterPaint(): Promise<unknown> {
  return new Promise((resolve) => {
    const later = setTimeout.bind(window);
    requestAnimationFrame(() => later(resolve));
    later(resolve, document.hidden ? 0 : PATIENCE_MS);
  });
}
