/**
 * The app puts this at the top of a page's service worker. Through a worker's cache a page would get an old copy of its
 * files, and no runtime. So those requests pass it by.
 */

const FILES = /^(document|script|style|image)$/;

addEventListener("fetch", (event): void => {
  const { url, destination } = Reflect.get(event, "request") as Request;
  const { origin, pathname } = new URL(url);
  if (
    origin === location.origin &&
    (FILES.test(destination) || /^\/_\/|\.(html?|htmlclay|json|csv|md|txt)$/i.test(pathname))
  )
    event.stopImmediatePropagation();
});

export {};
