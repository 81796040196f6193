/** The stop on the way to a file's new hostname. It moves what the browser keeps about that file; see server/carry.go. */

/** It mirrors workspace.Stored. */
interface Entry {
  storage: (typeof STORAGES)[number];
  key: string;
  value: string;
}

const STORAGES = ["localStorage", "sessionStorage"] as const;
const PARCELS = "/_/carry/parcels";

const onward = document.querySelector("a.primary") as HTMLAnchorElement;
const parcel = new URLSearchParams(location.search).get("parcel");

async function call<Result>(method: string, path: string, body?: object): Promise<Result> {
  const response = await fetch(path, { method, body: JSON.stringify(body) }).catch(() => {
    throw new Error("htmlclay is not running");
  });
  const result = await response.json();
  if (!response.ok) throw new Error(result.msg);
  return result;
}

function ourEntries(): Entry[] {
  try {
    return STORAGES.flatMap((storage) =>
      Object.entries(window[storage]).flatMap(([key, value]) =>
        key.startsWith("htmlclay:") ? { storage, key, value } : [],
      ),
    );
  } catch {
    return []; // storage is forbidden
  }
}

async function pack(): Promise<string> {
  const entries = ourEntries();
  const offer = { to: onward.href, entries };
  const { next, packed } = await call<{ next: string; packed: string[] | null }>("POST", PARCELS, offer);
  for (const { storage, key } of entries) if (packed?.includes(key)) window[storage].removeItem(key);
  return next;
}

async function unpack(name: string): Promise<string> {
  const path = `${PARCELS}/${encodeURIComponent(name)}`;
  for (const { storage, key, value } of await call<Entry[]>("GET", path)) window[storage].setItem(key, value);
  await call("DELETE", path);
  return onward.href;
}

// Nobody has time to read the page, unless this fails.
document.body.hidden = true;
(parcel ? unpack(parcel) : pack()).then(
  (next) => location.replace(next + location.hash),
  ({ message }: Error) => {
    (document.querySelector("h1 + p") as Element).textContent =
      `What this browser keeps about it has not been taken there: ${message}. Reload to try again.`;
    document.body.hidden = false;
  },
);
