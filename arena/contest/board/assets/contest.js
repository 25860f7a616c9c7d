// Keeps a contest's page up to date. Without it the pages work too, with a reload.
(() => {
  "use strict";

  const POLL_MS = 2500;
  const DOUBLE_CLICK_MS = 2000;
  const live = document.querySelector("meta[name=live]")?.getAttribute("content");

  /** What only the browser knows: the reader's time zone, and the address that they came by. */
  function localise() {
    for (const time of document.querySelectorAll("time")) {
      time.textContent = new Date(time.dateTime).toLocaleString("en-GB", {
        year: "numeric",
        month: "short",
        day: "numeric",
        hour: "2-digit",
        minute: "2-digit",
        timeZoneName: "short",
      });
    }
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    for (const place of document.querySelectorAll(".own-zone")) place.textContent = zone;
    for (const field of document.querySelectorAll("input[name=zone]")) field.setAttribute("value", zone);
    for (const place of document.querySelectorAll(".own-address")) {
      place.textContent = new URL(".", location.href).href;
    }
  }

  /**
   * Gives the new fields what the reader has entered. A chosen file can only be kept with its field.
   * @param {Element} old
   * @param {Element} fresh
   */
  function keepInput(old, fresh) {
    const fields = (/** @type {Element} */ it) => [...it.querySelectorAll("input:not([type=hidden]), select")];
    const key = (/** @type {Element} */ it) => `${it.closest("form")?.getAttribute("action")} ${it.getAttribute("name") ?? it.parentElement?.textContent}`;
    const before = new Map(fields(old).map((it) => [key(it), it]));
    for (const field of fields(fresh)) {
      const same = before.get(key(field));
      if (field instanceof HTMLSelectElement && same instanceof HTMLSelectElement) {
        if ([...field.options].some((it) => it.value === same.value)) field.value = same.value;
      } else if (same) field.replaceWith(same);
    }
  }

  /**
   * Keeps what the reader has opened, entered, scrolled to and focused.
   * @param {Element} old
   * @param {Element} fresh
   */
  function swap(old, fresh) {
    const opened = [...old.querySelectorAll("details")].map((it) => it.open);
    const scrolled = [...old.querySelectorAll(".scroller")].map((it) => it.scrollLeft);
    const focusable = () => [...old.querySelectorAll("a, button, input, select, summary, [tabindex]")];
    const focused = focusable().findIndex((it) => it === document.activeElement);
    keepInput(old, fresh);
    old.replaceChildren(...fresh.childNodes);
    old.querySelectorAll("details").forEach((it, at) => (it.open = opened[at]));
    old.querySelectorAll(".scroller").forEach((it, at) => (it.scrollLeft = scrolled[at]));
    const target = focusable()[focused];
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
    localise();
  }

  /** @param {string[]} selectors */
  async function follow(selectors) {
    const shown = new Map(selectors.map((it) => [it, document.querySelector(it)?.innerHTML]));
    const offline = Object.assign(document.createElement("p"), {
      id: "offline",
      className: "notice",
      textContent: "The contest does not answer; trying again.",
      hidden: true,
    });
    document.body.append(offline);
    let pressed = false; // a link that is swapped between press and release loses its click
    for (const event of ["pointerdown", "pointerup", "pointercancel"]) {
      addEventListener(event, () => (pressed = event === "pointerdown"));
    }
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (document.hidden) continue;
      try {
        // The browser asks with the ETag that it has, so an unchanged page is not sent again.
        const answer = await fetch(location.href, { cache: "no-cache" });
        const text = await answer.text();
        offline.hidden = answer.status < 500;
        const page = new DOMParser().parseFromString(text, "text/html");
        // The session has ended, so the whole page is out of date.
        if (page.querySelector("#token")) return location.reload();
        if (!answer.ok || pressed || getSelection()?.toString()) continue;
        for (const selector of selectors) {
          const fresh = page.querySelector(selector);
          const old = document.querySelector(selector);
          if (!old || !fresh || fresh.innerHTML === shown.get(selector)) continue;
          shown.set(selector, fresh.innerHTML);
          swap(old, fresh);
        }
      } catch {
        offline.hidden = false;
      }
    }
  }

  // The server refuses a large file unread, which a browser shows as a broken connection.
  addEventListener("change", ({ target: chooser }) => {
    if (!(chooser instanceof HTMLInputElement && chooser.type === "file")) return;
    const limit = Number(chooser.dataset.limitMb);
    const tooLarge = (chooser.files?.[0]?.size ?? 0) > limit * 2 ** 20;
    chooser.setCustomValidity(tooLarge ? `This is over ${limit} MB. Leave out build output.` : "");
    chooser.reportValidity();
  });

  // A second click on Register would be told that the name is taken, and lose the first's token.
  let sentAt = -Infinity;
  addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < DOUBLE_CLICK_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });

  addEventListener("pageshow", () => (sentAt = -Infinity));

  if (live) follow(live.split(",")); // It first notes the parts as the server sent them.
  localise();
})();
