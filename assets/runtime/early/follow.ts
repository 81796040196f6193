/** All that a page that saves itself has to know about its scripts. */

import { followArrivals } from "./arrivals";
import { Causes } from "./cause";
import { collectErrors } from "./errors";
import { Reads } from "./reads";
import { startRecording } from "./recording";
import { watch, watchSetters, wrap } from "./wrap";

export function followScripts(): void {
  const recording = startRecording();
  if (recording.causes) return;
  collectErrors(recording);
  const causes = new Causes(() => recording.flush());
  recording.causes = causes;
  recording.reads ??= new Reads(() => causes.author === "rendering");
  const { reads } = recording;
  const readControls = new WeakSet<Element>();
  recording.readControls = readControls;
  watch(
    [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement] as { prototype: Element }[],
    "value valueAsNumber checked selectedIndex selectedOptions",
    (control) => reads.isCounted() && readControls.add(control),
  );
  const filled = new WeakSet<Node>();
  recording.filled = filled;
  watchSetters(
    [Node, Element, HTMLElement],
    "textContent innerHTML innerText",
    (node) => causes.actedAt ?? filled.add(node),
  );
  followArrivals(causes);
  const noteRead = (key: unknown): unknown => causes.actedAt === undefined && causes.readOnLoad.add(key);
  wrap(Storage.prototype, "getItem", (call, values) => {
    noteRead(values[0]);
    return call(values);
  });
  wrap(IDBFactory.prototype, "open", (call, values) => {
    noteRead(IDBFactory);
    return call(values);
  });
  // The browser takes the callback when the element is defined.
  wrap(CustomElementRegistry.prototype, "define", (call, values) => {
    wrap(
      (values[1] as CustomElementConstructor | undefined)?.prototype,
      "connectedCallback",
      (connect, given, element) =>
        causes.onConnect ? causes.onConnect(element as Element, () => connect(given)) : connect(given),
    );
    return call(values);
  });
}
