const PATIENCE_MS = 60_000;

/** Hands the person a page as a download. */
export function downloadPage(name: string, ...content: BlobPart[]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(content, { type: "text/html" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
}
