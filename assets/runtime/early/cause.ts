/** Tells who is behind the code that is running: the person, or nobody. It follows an action through timers and promises. */

import { wrap } from "./wrap";

/** `doubt` is code that nothing is known about, such as a handler of a message or an extension. */
export type Author = "person" | "rendering" | "doubt";

/** The time of the action that the code answers, or that it answers none. */
type Cause = number | "rendering" | undefined;

const ACTIONS =
  "keydown keyup pointerdown pointerup mousedown mouseup touchend click dblclick contextmenu beforeinput input change submit cut paste drop dragend";
const NO_ACTION =
  /^(scroll|resize|wheel|(mouse|pointer)(over|out|enter|leave|move)|visibilitychange|storage|DOMContentLoaded|pageshow)/;

/** A loop that an action has started stops being its answer after this long. */
const LOOP_MS = 5000;
/** Code of unknown cause counts as an answer for this long after an action. */
const DOUBT_MS = 3000;
/** A cause lasts for this many steps of the promises that its callback resolves. */
const PROMISE_STEPS = 24;
/** Angular's zone.js puts one in its place that waits on a promise, which would bring us here again without end. */
const microtask = queueMicrotask;

export class Causes {
  /** When the person last did something, or a script last answered that. */
  actedAt: number | undefined;
  /** The keys that the page has read from storage before any action, and `IDBFactory` if it has opened a database. */
  readonly readOnLoad = new Set<unknown>();
  /** Whether the running code comes of something that rendering has loaded. */
  declare isUnasked?: () => boolean;
  /** Runs the `connectedCallback` of a custom element. */
  declare onConnect?: (element: Element, connect: () => unknown) => unknown;
  declare isModuleRunning?: () => boolean;
  declare onRendered?: (since: number) => void;
  #entered: Cause;
  /** The connections that have been sent something in answer to the person. */
  readonly #asked = new WeakSet<object>();
  #entries = 0;
  #acting = false;

  /** `settle` is called before the author changes. */
  constructor(private readonly settle: () => void) {
    const later = setTimeout.bind(window);
    let hasLoaded = document.readyState === "complete";
    addEventListener("pageshow", () => {
      hasLoaded = true;
    });
    // Password managers, dictation and the like fake these events.
    const isOnBehalf = ({ type, target }: Event): boolean =>
      hasLoaded &&
      (/^(paste|drop)$/.test(type) ||
        (this.#entered === undefined && /^(input|change)$/.test(type) && (target as Element).matches?.("[persist]")));
    const isAction = (event: Event): boolean => {
      if (!event.isTrusted) return isOnBehalf(event);
      // The browser also sends these when a script clicks a box or submits a form.
      const isDerived = /^(input|change|submit)$/.test(event.type);
      if (isDerived && this.#entered === "rendering") return false;
      return this.actedAt !== undefined || !(/up$/.test(event.type) || (isDerived && !hasLoaded));
    };
    const act = (event: Event): void => {
      if (!isAction(event)) return;
      // An extension that types by execCommand causes only this event, and after the change.
      if (event.type !== "input") settle();
      this.actedAt = performance.now();
      this.#entered = undefined;
      this.#acting = true;
      later(() => {
        this.#acting = false;
      });
    };
    for (const type of ACTIONS.split(" ")) addEventListener(type, act, true);
    for (const type of ["pointermove", "mousemove"] as const) {
      addEventListener(type, (event) => event.buttons && act(event), true);
    }
    this.#followCallbacks();
    this.#followPromises();
  }

  /** The cause of the timer's or the promise's callback that is running, if one is. */
  get entered(): Cause {
    return this.#entered;
  }

  get author(): Author {
    const cause = this.#cause;
    if (cause !== undefined) return cause === "rendering" ? cause : "person";
    // An extension's events are not seen here, so with an event it is the page that has been waiting for something.
    const hasWaited = window.event !== undefined && !/^(animation|transition)/.test(window.event.type);
    return hasWaited || performance.now() - (this.actedAt as number) < DOUBT_MS ? "doubt" : "rendering";
  }

  /** Gives the rest of this task to a cause. */
  enter(cause: Cause): void {
    this.settle();
    this.#entered = cause;
    const entry = ++this.#entries;
    const since = performance.now();
    const step = (left: number): void => {
      if (left === 0 && cause === "rendering") this.onRendered?.(since);
      if (entry !== this.#entries) return;
      if (left > 0) microtask(() => step(left - 1));
      else this.#entered = undefined;
    };
    step(PROMISE_STEPS);
  }

  get #cause(): Cause {
    if (this.actedAt === undefined) return "rendering";
    if (this.#entered !== undefined) return this.#entered;
    if (window.event && this.#isNobodys(window.event)) return "rendering";
    if (this.#acting) return this.actedAt;
    return this.isUnasked?.() ? "rendering" : undefined;
  }

  #isNobodys(event: Event): boolean {
    const { type, target } = event;
    if (target instanceof XMLHttpRequest || target instanceof WebSocket) return !this.#asked.has(target);
    const isMedia =
      target instanceof Element && target.isConnected && /^(img|iframe|video|audio)$/.test(target.localName);
    if (/^(load|error|timeupdate|progress|focus)$/.test(type))
      return isMedia || target === document || target === window;
    return NO_ACTION.test(type) && !(event as MouseEvent).buttons;
  }

  #followCallbacks(): void {
    for (const name of ["IntersectionObserver", "ResizeObserver"]) {
      const construct = (
        original: new () => object,
        [callback, ...rest]: unknown[],
        kind: new () => object,
      ): object => {
        const enter = (): void => this.enter("rendering");
        function run(this: unknown, ...values: unknown[]): void {
          enter();
          Reflect.apply(callback as () => void, this, values);
        }
        return Reflect.construct(original, [run, ...rest], kind);
      };
      Reflect.set(window, name, new Proxy(Reflect.get(window, name), { construct }));
    }
    for (const { prototype } of [XMLHttpRequest, WebSocket]) {
      wrap(prototype, "send", (call, values, connection) => {
        if (this.author !== "rendering") this.#asked.add(connection as object);
        return call(values);
      });
    }
    const timers = ["setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback"];
    for (const [owner, name] of [
      ...timers.map((name) => [window, name]),
      [Document.prototype, "startViewTransition"],
      [HTMLCanvasElement.prototype, "toBlob"],
      [Geolocation.prototype, "getCurrentPosition"],
    ] as [object, string][]) {
      wrap(owner, name, (call, [callback, ...rest]) => {
        if (typeof callback !== "function") return call([callback, ...rest]);
        const cause = this.#cause ?? (this.author === "doubt" ? performance.now() : "rendering");
        const askedAt = performance.now();
        const run = (...values: unknown[]): unknown => {
          const at = name === "setInterval" ? performance.now() : askedAt;
          this.enter(cause !== "rendering" && at - cause < LOOP_MS ? cause : "rendering");
          return callback.apply(window, values);
        };
        return call([run, ...rest]);
      });
    }
  }

  /** `await` can't be wrapped, but like `then` it reads the promise's constructor. A reaction added then runs just before its own. */
  #followPromises(): void {
    const native = Promise;
    const { then } = native.prototype;
    let isAdding = false;
    const follow = (promise: object): void => {
      const isAnswer = this.author !== "rendering";
      const resume = (): void => {
        // Otherwise the code that has settled the promise is the cause.
        if (this.#entered !== undefined || window.event) return;
        if (isAnswer) this.actedAt = performance.now();
        this.enter(isAnswer ? this.actedAt : "rendering");
      };
      isAdding = true;
      try {
        then.call(promise, resume, resume);
      } catch {
        // It only inherits from a promise.
      }
      isAdding = false;
    };
    Object.defineProperty(native.prototype, "constructor", {
      get(): unknown {
        if (!isAdding) follow(this);
        return native;
      },
      set(value: unknown): void {
        Object.defineProperty(this, "constructor", { value, writable: true, configurable: true });
      },
    });
  }
}
