/** What frames and receipts mean for a request's snapshot. */
import type { Delivery, Frame, Receipt } from "../host";
import { parseReply } from "./reply";
import type { Snapshot } from "./types";

export function isTerminal({ frame }: Delivery): boolean {
  return frame.type === "wire/done" || frame.type === "wire/error";
}

/** Whether this is a status line that is no part of the answer. */
export function isProgress(delivery: Delivery | undefined): boolean {
  return delivery?.frame.type === "wire/status" && !parseReply(delivery.frame.text ?? "");
}

export function clientError(errorCode: string, error: string): Partial<Snapshot> {
  return { state: "error", error, errorCode, errorSource: "client" };
}

export function errorIn({ text, payload }: Pick<Frame, "text" | "payload">): Partial<Snapshot> {
  const { code, details, source } = (payload ?? {}) as { code?: string; details?: unknown; source?: string };
  const cause = { errorCode: code ?? null, errorDetails: details ?? null, errorSource: source ?? null };
  if (code === "helper_cancelled") return { ...cause, state: "cancelled" };
  return { ...cause, state: "error", error: text || "the agent failed" };
}

export function refusalIn({ status, refused, delivered }: Receipt): Partial<Snapshot> | undefined {
  if (refused) return errorIn({ text: refused.message, payload: refused });
  if (status >= 300) return clientError("refused", `the wire refused this request (${status})`);
  return delivered ? undefined : clientError("no_handler", "no agent is attached to this file");
}
