// The replay viewer. It knows no game: it shows the shapes that the page's frames list.
"use strict";

/**
 * @typedef {{seat: number, legal: number[], chosen: number, by: string}} Move
 * @typedef {{step: number, seat: number, legal: number[]}} Fault
 * @typedef {{shapes: (string | number[])[], steps: Move[][], faults: Fault[], views: number[][][],
 *   ending: number, seats: string[] | null}} Frames
 * @typedef {{seat: number, findings: Record<number, string>, standings: number[][], scale: number[]}} Review
 */

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {string} selector */
const one = (selector) => all(selector)[0];

/** @type {Frames} */
const { shapes, steps, faults, views, ending, seats: seatNames } = JSON.parse(
  one("#frames").textContent ?? "",
);
/** @type {{notes: Record<string, string>, review: Review | null}} */
const { notes, review } = JSON.parse(one("#remarks").textContent ?? "");
const seats = all(".felt-seat");
const pictures = all(".seat-picture");
const names = all(".felt-seat .bot-name").map((link) => link.textContent ?? "");
const viewpoints = /** @type {HTMLButtonElement[]} */ (all("#viewpoints button"));
const slider = /** @type {HTMLInputElement} */ (one("#slider"));
const ALL_OPEN = seats.length;
const STEP_MS = 900;
/** @type {Record<string, string>} */
const VERBS = { forced: " is forced to", opening: " is given the opening move" };

let position = 0;
let viewpoint = ALL_OPEN;
/** The seat of the bot from whose page the reader came. */
let followed = -1;
/** @type {number | undefined} */
let timer;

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
  if (box.matches(".plain.board")) measure(box);
  return box;
}

/**
 * A board with one character a square is spaced out, so that its squares are square.
 * @param {HTMLElement} board
 */
function measure(board) {
  const rows = (board.textContent ?? "").split("\n");
  board.style.setProperty("--rows", String(rows.length));
  board.style.setProperty("--columns", String(Math.max(...rows.map((row) => row.length))));
  board.classList.toggle("grid", rows.every((row) => !row.trim().includes(" ")));
}

/**
 * Long names lose their middle, as long as that leaves them distinct.
 * @param {number} kept the characters that stay at each end
 * @returns {string[]}
 */
function shortNames(kept) {
  const ends = new RegExp(`^(.{${kept}}).{4,}(.{${kept}})$`, "su");
  const short = names.map((name) => name.replace(ends, "$1…$2"));
  return new Set(short).size === new Set(names).size ? short : shortNames(kept + 1);
}

/** @param {number} seat */
const nameOf = (seat, kept = 8) =>
  Object.assign(element("bdi", "", shortNames(kept)[seat]), { title: names[seat] });

/**
 * A bot's name, with its seat where the game names the seats or the bot has several.
 * @param {number} seat
 */
function seated(seat) {
  const hasSeveral = names.some((name, at) => at !== seat && name === names[seat]);
  const where = seatNames?.[seat] ?? (hasSeveral ? `seat ${seat}` : "");
  return where ? [nameOf(seat), ` (${where})`] : [nameOf(seat)];
}

/**
 * Whoever played a seat at a step. A seat is not told when a rival forfeits.
 * @param {number} seat
 * @param {number} step
 */
function player(seat, step) {
  if (seats[seat].querySelector(".seat-fault") && !mayWatch(seat)) {
    return ["the seat of ", ...seated(seat)];
  }
  const isOut = step >= Number(seats[seat].dataset.outStep);
  return isOut ? ["the substitute for ", ...seated(seat)] : seated(seat);
}

/** @param {string} text what the last step has led to */
const withNames = (text) =>
  text.split(/\b([Ss]eat \d+)\b/).flatMap((part, at) => {
    const seat = Number(part.slice("seat ".length));
    return at % 2 && seat < names.length ? player(seat, position - 1) : [part];
  });

/** @param {number[]} labels */
const choices = (labels) => labels.map((label) => element("span", "choice", draw(label)));

/** @param {number} seat */
const faultAt = (seat) => faults.find((it) => it.step === position && it.seat === seat);

/**
 * What a bot noted, and what a review found, about a seat's decision at this step.
 * @param {number} seat
 */
function remarks(seat) {
  const finding = review?.findings[position];
  const note = notes[`${position}:${seat}`];
  const isLong = note && (note.length > 200 || note.includes("\n"));
  return [
    ...(finding ? [element("span", "finding", ` ${finding}. `)] : []),
    ...(note ? [" ", element("q", isLong ? "note long" : "note", element("bdi", "", note))] : []),
  ];
}

/** @param {number} seat */
function mishap(seat) {
  const what = element("span", "mishap", ...seated(seat), ` ${seats[seat].dataset.fault}, and forfeits.`);
  return element("p", "", what, ...(faultAt(seat) ? remarks(seat) : []));
}

/**
 * @param {Move} move
 * @param {number} at its position among the moves of its step
 */
function decision(move, at) {
  const who = move.by === "bot" ? seated(move.seat) : player(move.seat, position);
  return element(
    "p",
    "",
    element("span", "", at ? "At once, " : "Next, ", ...who, VERBS[move.by] ?? " chooses"),
    element("mark", move.legal.length ? "choice" : "choice open", draw(move.chosen)),
    ...(move.by === "bot" ? remarks(move.seat) : []),
  );
}

/**
 * The labels that were not chosen. They come last, as there may be hundreds.
 * @param {number[]} forfeits
 * @param {Move[]} moves
 */
function otherChoices(forfeits, moves) {
  const missed = forfeits.filter((seat) => !moves.some((move) => move.seat === seat));
  const lists = [
    ...missed.map((seat) => ({ seat, verb: " had ", labels: faultAt(seat)?.legal ?? [] })),
    ...moves.map(({ seat, legal, chosen }) => {
      return { seat, verb: " also had ", labels: legal.filter((label) => label !== chosen) };
    }),
  ];
  return lists.flatMap(({ seat, verb, labels }) => {
    const who = lists.length > 1 || missed.length ? player(seat, position - 1) : ["It"];
    return labels.length ? [element("p", "", ...who, verb, ...choices(labels))] : [];
  });
}

function verdict() {
  const everyone = all("#result tbody tr");
  const rows = everyone.filter((row) => row.children[0].textContent === "1");
  if (rows.length === everyone.length) {
    return [document.querySelector(".seat-fault") ? "Game over. All forfeited." : "Game over. A draw."];
  }
  const winners = rows.map((row) => row.querySelector(".bot-name")?.textContent ?? "");
  return ["Game over. First place: ", ...winners.map((name) => element("mark", "choice", name))];
}

function gameOver() {
  const reason = String(draw(ending));
  const why = reason ? [element("p", "reason", ...withNames(reason))] : [];
  return [element("p", "", ...verdict()), ...why];
}

/**
 * Another seat's choices would give away its hand, and even its turn may be a secret.
 * @param {number} seat
 */
const mayWatch = (seat) => viewpoint === ALL_OPEN || viewpoint === seat;

function show() {
  const [news, centre, ...held] = views[viewpoint][position];
  const over = position === steps.length;
  const moves = over ? [] : steps[position].filter((move) => mayWatch(move.seat));
  one("#centre").replaceChildren(draw(centre));
  seats.forEach((seat, number) => {
    pictures[number].replaceChildren(draw(held[number]));
    seat.classList.toggle("to-act", moves.some((move) => move.seat === number));
    const faulted = position >= Number(seat.dataset.outStep) && (over || mayWatch(number));
    seat.querySelector(".seat-fault")?.toggleAttribute("hidden", !faulted);
    seat.querySelector(".seat-followed")?.toggleAttribute("hidden", number !== followed);
  });
  const forfeits = [...seats.keys()].filter(
    (seat) => Number(seats[seat].dataset.faultStep) === position && (over || mayWatch(seat)),
  );
  one("#news").replaceChildren(...withNames(String(draw(news))));
  one("#decision").replaceChildren(
    ...forfeits.map(mishap),
    ...(over ? gameOver() : moves.length ? moves.map(decision) : ["Next, another seat acts."]),
  );
  one("#others").replaceChildren(...otherChoices(forfeits, moves));
  one("#commentary").scrollTop = 0;
  if (review) showStanding(review);
  one("#result").hidden = !over;
  one("#position").textContent = `${position} / ${steps.length}`;
  slider.value = String(position);
  for (const button of all("#first, #back")) button.ariaDisabled = String(position === 0);
  for (const button of all("#forward, #last")) button.ariaDisabled = String(over);
  for (const button of viewpoints) button.ariaPressed = String(Number(button.value) === viewpoint);
}

/**
 * The page holds the graph. This moves its cursor, and tells the standing there.
 * @param {Review} review
 */
function showStanding({ standings, scale: [low, high] }) {
  one("#standing .cursor").style.left = `${(100 * position) / steps.length}%`;
  const latest = standings.filter(([step]) => step <= position).at(-1);
  one("#standing-now").textContent = latest?.[1].toFixed(high - low < 5 ? 2 : 1) ?? "not measured";
}

function writeAddress() {
  const view = viewpoint === ALL_OPEN ? "" : `&view=${viewpoint}`;
  try {
    history.replaceState(null, "", `#step=${position}${view}${followed < 0 ? "" : `&bot=${followed}`}`);
  } catch {
    // Safari limits how often this may be called, and the next step makes up for it.
  }
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const number = (/** @type {string} */ key, /** @type {number} */ otherwise) =>
    /^\d{1,9}$/.test(given.get(key) ?? "") ? Number(given.get(key)) : otherwise;
  position = Math.min(steps.length, number("step", 0));
  viewpoint = Math.min(ALL_OPEN, number("view", ALL_OPEN));
  followed = number("bot", review?.seat ?? -1);
  show();
}

/** @param {number} wanted */
function goTo(wanted, { playing = false } = {}) {
  position = Math.max(0, Math.min(steps.length, wanted));
  clearTimeout(timer);
  const goesOn = playing && position < steps.length;
  timer = goesOn ? setTimeout(() => goTo(position + 1, { playing }), STEP_MS) : undefined;
  one("#play").ariaPressed = String(goesOn);
  show();
  writeAddress();
}

/** @param {number} wanted */
function viewFrom(wanted) {
  viewpoint = wanted % views.length;
  show();
  writeAddress();
}

/** @type {Record<string, () => void>} */
const KEYS = {
  home: () => goTo(0),
  arrowleft: () => goTo(position - 1),
  arrowright: () => goTo(position + 1),
  end: () => goTo(steps.length),
  p: () => goTo(position < steps.length ? position : 0, { playing: timer === undefined }),
  v: () => viewFrom(viewpoint + 1),
};

one("#first").addEventListener("click", KEYS.home);
one("#back").addEventListener("click", KEYS.arrowleft);
one("#play").addEventListener("click", KEYS.p);
one("#forward").addEventListener("click", KEYS.arrowright);
one("#last").addEventListener("click", KEYS.end);
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
for (const button of viewpoints) {
  button.querySelector("bdi")?.replaceWith(nameOf(Number(button.value), 5));
  button.addEventListener("click", () => viewFrom(Number(button.value)));
}
// At a large table, a phone has only a narrow column for each name.
for (const [seat, name] of seats.length > 4 ? all(".felt-seat bdi").entries() : []) {
  name.replaceWith(nameOf(seat));
}
one("#standing svg")?.addEventListener("click", (event) => {
  const box = one("#standing svg").getBoundingClientRect();
  goTo(Math.round((steps.length * (event.clientX - box.left)) / box.width));
});
for (const mark of all("#standing .finding")) {
  mark.addEventListener("click", () => goTo(Number(mark.dataset.step)));
}
one("#position").style.minWidth = `${2 * String(steps.length).length + 2}ch`;
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--console", `${one("#console").offsetHeight}px`);
}).observe(one("#console"));
addEventListener("hashchange", readAddress);
addEventListener("pageshow", readAddress);
addEventListener("keydown", (event) => {
  const act = KEYS[event.key.toLowerCase()];
  if (act && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    act();
  }
});
readAddress();
