// The replay viewer. It knows no game: it shows the shapes that the page's frames list.
"use strict";

/**
 * @typedef {{seat: number, legal: number[], chosen: number, by: string}} Step
 * @typedef {{shapes: (string | number[])[], steps: Step[], views: number[][][]}} Frames
 */

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {string} selector */
const one = (selector) => all(selector)[0];

/** @type {Frames} */
const { shapes, steps, views } = JSON.parse(one("#frames").textContent ?? "");
const seats = all(".felt-seat");
const pictures = all(".seat-picture");
const names = all(".felt-seat .bot-name").map((link) => link.textContent ?? "");
const viewpoints = /** @type {HTMLButtonElement[]} */ (all("#viewpoints button"));
const slider = /** @type {HTMLInputElement} */ (one("#slider"));
const ALL_OPEN = seats.length;
/** @type {Record<string, string>} */
const VERBS = { forced: " is forced to", opening: " is given the opening move" };

let position = 0;
let viewpoint = ALL_OPEN;

/**
 * @param {string} tag
 * @param {string} style
 * @param {(Node | string)[]} parts
 */
function element(tag, style, ...parts) {
  const made = document.createElement(tag);
  made.className = style;
  made.append(...parts);
  return made;
}

/**
 * @param {number} at
 * @returns {Node | string}
 */
function draw(at) {
  const shape = shapes[at];
  if (typeof shape === "string") return shape;
  const [style, label, ...parts] = shape.map(draw);
  const box = element("div", String(style), ...parts);
  if (label) {
    box.setAttribute("role", "img");
    box.setAttribute("aria-label", String(label));
  }
  return box;
}

/** @param {Step} step */
function decision(step) {
  const name = element("bdi", "", names[step.seat]);
  const who = step.by === "substitute" ? ["the substitute for ", name] : [name];
  const others = step.legal.filter((_, index) => index !== step.chosen);
  return [
    element("span", "", "Next, ", ...who, VERBS[step.by] ?? " chooses"),
    element("mark", "choice", draw(step.legal[step.chosen])),
    others.length ? "over" : "",
    ...others.map((label) => element("span", "choice", draw(label))),
  ];
}

function ending() {
  const everyone = all("#result tbody tr");
  const rows = everyone.filter((row) => row.children[0].textContent === "1");
  if (rows.length === everyone.length) {
    return [document.querySelector(".seat-fault") ? "Game over. All forfeited." : "Game over. A draw."];
  }
  const winners = rows.map((row) => row.querySelector(".bot-name")?.textContent).join(", ");
  return ["Game over. First place:", element("mark", "choice", winners)];
}

/**
 * Another seat's choices would give away its hand, and even its turn may be a secret.
 * @param {number} seat
 */
const mayWatch = (seat) => viewpoint === ALL_OPEN || viewpoint === seat;

function show() {
  const [news, centre, ...held] = views[viewpoint][position];
  const over = position === steps.length;
  const step = !over && mayWatch(steps[position].seat) ? steps[position] : null;
  one("#centre").replaceChildren(draw(centre));
  seats.forEach((seat, number) => {
    pictures[number].replaceChildren(draw(held[number]));
    seat.classList.toggle("to-act", step?.seat === number);
    const faulted = position >= Number(seat.dataset.faultStep) && (over || mayWatch(number));
    seat.querySelector(".seat-fault")?.toggleAttribute("hidden", !faulted);
  });
  one("#news").replaceChildren(draw(news));
  one("#decision").replaceChildren(
    ...(over ? ending() : step ? decision(step) : ["Next, another seat acts."]),
  );
  one("#result").hidden = !over;
  one("#position").textContent = `${position} / ${steps.length}`;
  slider.value = String(position);
  for (const button of all("#first, #back")) button.ariaDisabled = String(position === 0);
  for (const button of all("#forward, #last")) button.ariaDisabled = String(over);
  for (const button of viewpoints) button.ariaPressed = String(Number(button.value) === viewpoint);
}

/** @param {number} wanted */
function goTo(wanted) {
  position = Math.max(0, Math.min(steps.length, wanted));
  show();
}

/** @param {number} wanted */
function viewFrom(wanted) {
  viewpoint = wanted % views.length;
  show();
}

const goToLinkedStep = () => goTo(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 0));

/** @type {Record<string, () => void>} */
const KEYS = {
  home: () => goTo(0),
  arrowleft: () => goTo(position - 1),
  arrowright: () => goTo(position + 1),
  end: () => goTo(steps.length),
  v: () => viewFrom(viewpoint + 1),
};

one("#first").addEventListener("click", KEYS.home);
one("#back").addEventListener("click", KEYS.arrowleft);
one("#forward").addEventListener("click", KEYS.arrowright);
one("#last").addEventListener("click", KEYS.end);
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
for (const button of viewpoints) {
  button.addEventListener("click", () => viewFrom(Number(button.value)));
}
addEventListener("hashchange", goToLinkedStep);
addEventListener("keydown", (event) => {
  const act = KEYS[event.key.toLowerCase()];
  if (act && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    act();
  }
});
goToLinkedStep();
