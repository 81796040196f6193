/** A status line that holds a handler's answer in words. */
export interface Reply {
  reply: string;
  append?: boolean;
  /** The same text also comes as events. */
  htmd?: boolean;
}

/** The start of a reply, up to the last whole character of its text. */
const CUT_SHORT = /^\{\s*"redpen"\s*:\s*1\s*,\s*"reply"\s*:\s*"(?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*/;

export function parseReply(line: string): Reply | undefined {
  if (!line.includes('"redpen"')) return undefined;
  const head = CUT_SHORT.exec(line)?.[0];
  return parse(line) ?? (head ? parse(`${head}…"}`) : undefined);
}

function parse(json: string): Reply | undefined {
  try {
    const value = JSON.parse(json);
    return value.redpen && typeof value.reply === "string" ? value : undefined;
  } catch {
    return undefined;
  }
}
