/**
 * While the app is away, another user's server can take its port. So a tab sends nothing and loads no code
 * until the server has said a secret, which the app tells only to its own user.
 */

/** The app puts this hostname's secret here, as it serves the script. */
const PROOF = "htmlclay-proof-of-app";

/** The server that has just sent this script needs no proof. */
const freshUntil = performance.now() + 1000;

let proven: WebSocket | undefined;

/** Opens a socket, and gives it once the server has proved itself there. */
export function dial(path: string, Socket = WebSocket): Promise<WebSocket> {
  return new Promise((resolve, reject) => {
    const socket = new Socket(`ws://${location.host}${path}`);
    socket.onclose = (): void => reject(new Error("htmlclay is not running"));
    socket.onmessage = ({ data }: MessageEvent): void => {
      if (data === PROOF) {
        proven = socket;
        resolve(socket);
      } else socket.close();
    };
  });
}

/** Await this before a request. It rejects unless the app has the port, which an open socket shows at once. */
export async function confirmApp(): Promise<void> {
  if (proven ? proven.readyState > WebSocket.OPEN : performance.now() > freshUntil) await dial("/_/proof");
}
