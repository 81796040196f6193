/** `clay.export()`: downloads the page as one file, and says what that holds and lacks. */

import type { Host } from "./host";
import { confirmApp } from "./proof";
import { downloadPage } from "./ui/download";
import { showNotice } from "./ui/notice";

export interface ExportResult {
  ok: boolean;
  msg: string;
  leftOut: { address: string; reason: string }[];
}

/** Saves first, so that the export has what the person sees. Never rejects. */
export async function exportPage(host: Host): Promise<ExportResult> {
  const result = await download(host).catch(
    ({ message }: Error): ExportResult => ({ ok: false, msg: `Nothing was exported: ${message}`, leftOut: [] }),
  );
  const tone = !result.ok ? "error" : result.leftOut.length > 0 ? "warning" : "info";
  showNotice("export", { text: result.msg, tone, sticky: true });
  return result;
}

async function download(host: Host): Promise<ExportResult> {
  const saved = host.isEditMode ? await host.save() : undefined;
  if (saved && !saved.ok && saved.msgType !== "skipped") throw new Error(saved.msg);
  const token = document.documentElement.getAttribute("savetoken");
  await confirmApp();
  const response = await fetch(`${location.origin}/_/export/${token}?report`).catch(() => {
    throw new Error("htmlclay is not running");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.msg);
  const bytes = atob(answer.html);
  const html = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) html[i] = bytes.charCodeAt(i);
  downloadPage(answer.name, html);
  return { ok: true, msg: `Exported ${answer.name} as a download. ${answer.summary}`, leftOut: answer.leftOut };
}
