/** The seven .htmd events. `wire serve` has checked their shape before they reach a page. */
export type AnswerEvent = { seq: number } & (
  | { type: "doc-open"; id: string; schemaVersion: string }
  | { type: "region"; id: string; tag: string; parent?: string; attrs?: Record<string, string> }
  | { type: "stream"; target: string; chunk: string }
  | { type: "region-done"; id: string }
  | { type: "region-replace"; id: string; body: string }
  | { type: "doc-done"; id: string }
  | { type: "error"; message: string; recoverable: boolean; region?: string }
);

export const SCHEMA_VERSION = "0.1";
export const ROOT = "$";
