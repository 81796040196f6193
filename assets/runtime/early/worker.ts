/**
 * The app puts this at the top of a page's service worker. From a worker's cache a page would get old copies of its files,
 * and no runtime. So the worker answers only for what the app doesn't have.
 */

const { prototype } = Reflect.get(self, "FetchEvent");
const { respondWith } = prototype;

prototype.respondWith = function (this: { request: Request }, answer: Response | Promise<Response>): void {
  const { url, destination, method } = this.request;
  const { origin, pathname } = new URL(url);
  const isOurs = origin === location.origin;
  // Unanswered, a request goes to the app as the browser's own.
  if (isOurs && (destination === "document" || pathname.startsWith("/_/"))) return;
  const own = (): typeof answer => answer;
  const fresh =
    isOurs && method === "GET" && fetch(this.request.clone()).then((file) => (file.ok ? file : answer), own);
  respondWith.call(this, fresh || answer);
};

export {};
