/** Stores a pasted or dropped file beside the page. */

import { fileAddress, withoutOurHost } from "./address";
import { confirmApp } from "./proof";

/** Gives the address that the page should name it by. */
export async function upload(token: string, file: File): Promise<string> {
  const body = new FormData();
  body.append("file", file);
  await confirmApp();
  const response = await fetch(`${location.origin}/_/upload/${token}`, { method: "POST", body });
  const answer: { msg?: string; uploads?: { url: string }[] } = await response.json().catch(() => ({}));
  const url = answer.uploads?.[0]?.url;
  if (!url) throw new Error(answer.msg ?? `the upload was refused (${response.status})`);
  return withoutOurHost(new URL(url, fileAddress()).href);
}
