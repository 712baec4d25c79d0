// Stopwatches that run in the page, ahead of its own scripts, so that no round trip is timed.

// An attached debugger makes logging slow, which would count against the tools that log.
for (const level of ["debug", "info", "log", "warn"]) console[level] = () => {};

/** A message posted in a frame's callback arrives once that frame is laid out and painted. */
const frame = () =>
  new Promise((painted) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = painted;
    requestAnimationFrame(() => port2.postMessage(null));
  });

window.probes = {
  /** Look whenever the page changes rather than on a timer, and never force a layout. */
  async opening({ textSelector, characters, tagSelector, tags }) {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const text = () => all(textSelector).map((element) => element.textContent).join("");
    let looking = 0;
    const shown = await new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`${all(tagSelector).length} of ${tags} tags came.`)), 60000);
      new MutationObserver((_, observer) => {
        const started = performance.now();
        const found = all(tagSelector).length >= tags ? text() : "";
        looking += performance.now() - started;
        if (found.length < characters) return;
        observer.disconnect();
        resolve(found);
      }).observe(document, { childList: true, subtree: true });
    });
    const tag = () => document.querySelector(tagSelector);
    do await frame();
    while (!tag()?.checkVisibility({ visibilityProperty: true }));
    await frame();
    return { milliseconds: performance.now(), looking, text: shown, tags: all(tagSelector).length };
  },

  /** Listen before and after the page's own handlers of the next key. */
  key() {
    let started;
    addEventListener("keydown", () => (started = performance.now()), { capture: true, once: true });
    return new Promise((resolve) => {
      const handled = async ({ timeStamp }) => {
        const script = performance.now() - started;
        await frame();
        resolve({ script, painted: performance.now() - timeStamp });
      };
      addEventListener("keydown", handled, { once: true });
    });
  },

  bytes: () => performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
};
