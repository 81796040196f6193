import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { Duplex } from "node:stream";
import { caretAfter, expect, html, test, visit } from "./fixtures.ts";

/** Stands in for another user's server. It takes every socket, talks as the app might, and notes all that it gets. */
async function takePort(port: number) {
  const heard = { requests: [] as string[], headers: "", messages: 0 };
  const sockets: Duplex[] = [];
  const server = createServer((request, response) => {
    heard.requests.push(`${request.method} ${request.url}`);
    response.end();
  });
  server.on("upgrade", (request, socket) => {
    sockets.push(socket);
    heard.requests.push(`socket ${request.headers.host?.split(":")[0]}${request.url}`);
    heard.headers += request.rawHeaders.join("\n");
    const accept = createHash("sha1")
      .update(`${request.headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest("base64");
    socket.write(
      `HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    for (const text of ["htmlclay-proof-of-app", '{"type":"farewell","why":"closed"}'])
      socket.write(Buffer.concat([Buffer.from([0x81, text.length]), Buffer.from(text)]));
    const closeFrame = 0x88;
    socket.on("error", () => {});
    socket.on("data", (data: Buffer) => {
      if (data[0] !== closeFrame) heard.messages++;
      socket.end();
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const leave = async () => {
    server.close().closeAllConnections();
    for (const socket of sockets) socket.destroy();
    await once(server, "close");
  };
  return { heard, leave };
}

test("tabs tell another server on the app's port nothing, and go on when the app is back", async ({
  app,
  page,
  context,
}) => {
  const doc = await app.open("private/diary.htmlclay", html('<div id="text" editable><p>One</p></div>'));
  const plain = await app.open("plain/report.html", "<!DOCTYPE html><title>Report</title><p>old</p>");
  const worker = `const { port } = new SharedWorker("/_/sync/worker.js");
port.onmessage = ({ data }) => (document.title = data.state ?? document.title);
port.postMessage({ v: 1, type: "subscribe", document: location.href });`;
  const viewed = await app.open("viewed/a.html", html(`<script>${worker}</script>`, { plugins: "", root: "viewonly" }));
  const clayjs = await app.open("clayjs/a.html", '<html><script src="clay.js"></script></html>');
  const clayjsTab = await context.newPage();
  await clayjsTab.goto(clayjs.url);
  const saveAsClayJS = () =>
    clayjsTab.evaluate(() => {
      const route = `/_/save/${document.documentElement.getAttribute("savetoken")}`;
      return fetch(route, { method: "POST", body: "<html><p>saved</p></html>" }).then(({ status }) => status, String);
    });
  const [plainTab, viewer, history] = [await context.newPage(), await context.newPage(), await context.newPage()];
  await visit(plainTab, plain);
  await viewer.goto(viewed.url);
  await expect(viewer).toHaveTitle("open");
  await history.goto(`${app.homeUrl}history?${new URLSearchParams({ file: doc.path })}`);
  await expect(history.getByText("oldest version")).toBeVisible();
  await visit(page, doc);
  await page.evaluate("clay.ready.then(() => {})");
  // A script that has only just come is taken for a proof.
  for (const tab of [viewer, history]) await tab.evaluate("new Promise((resolve) => setTimeout(resolve, 1000))");

  await app.kill();
  const { heard, leave } = await takePort(app.port);
  try {
    await caretAfter(page, "#text");
    await page.keyboard.type(" two");
    await page.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File(["picture"], "a.png", { type: "image/png" }));
      document.activeElement?.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    });
    await expect(page.getByText(/a\.png.*htmlclay is not running/)).toBeVisible();
    for (const tab of [page, viewer])
      expect(await tab.evaluate("clay.export().catch(({ message }) => message)")).toBe("htmlclay is not running");
    expect(await saveAsClayJS()).toContain("htmlclay is not running");
    await history.getByText("Preview", { exact: true }).click();
    const sockets = [doc, plain].map(({ url }) => `socket ${new URL(url).hostname}/_/socket`);
    await expect.poll(() => heard.requests).toEqual(expect.arrayContaining([...sockets, "socket localhost/_/proof"]));

    expect(heard.requests.filter((request) => !/^socket [\w.]+\/_\/(socket|proof)$/.test(request))).toEqual([]);
    expect(heard.messages).toBe(0);
    expect(heard.headers).not.toMatch(/diary|report|private/);
  } finally {
    await leave();
  }

  await app.start();
  await expect.poll(() => doc.read()).toContain("<p>One two</p>");
  expect(await saveAsClayJS()).toBe(200);
  plain.replace("old", "new");
  await expect(plainTab.locator("p")).toHaveText("new");
  await expect(viewer).toHaveTitle("open");
  expect(await viewer.evaluate("clay.export()")).toMatchObject({ ok: true });
});
