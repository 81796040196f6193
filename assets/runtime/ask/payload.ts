import type { Response } from "../answer/controls";
import type { Host } from "../host";
import type { Anchor } from "./anchor";
import { describe } from "./target";

/** Something that the person said, and where they pointed. */
export interface Remark {
  said: string;
  anchor?: Anchor;
  /** Set if it is a pinned comment. */
  commentId?: string;
}

/** What one request asks for. */
export interface Wish {
  remarks: Remark[];
  response?: Response;
}

/** The wish as one text, which is all that some programs read. */
export function wordsOf({ remarks }: Wish): string {
  return remarks.length > 1 ? remarks.map(({ said }, index) => `${index + 1}. ${said}`).join("\n") : remarks[0].said;
}

/** The part of the payload that depends on the page as it is when the request leaves. */
export function contextOf(host: Host, { remarks }: Wish): object {
  const comments = remarks.map(({ said, anchor }) => ({ said, target: anchor && describe(host, anchor) }));
  const errors = host.errors();
  return {
    ...(comments.length > 1 ? { comments } : { target: comments[0].target }),
    errors: errors.length > 0 ? errors : undefined,
  };
}
