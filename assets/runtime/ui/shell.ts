/** Quotes `text` as one word of a command that the person may paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./@%+=:,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Drops the folders of a command's absolute paths, so that a narrow label has room for the script's name. */
export function briefCommand(command: string): string {
  return command.replace(/(?<=^| )(\/|[A-Z]:\\)\S*[/\\](?=\S)/g, "…/");
}
