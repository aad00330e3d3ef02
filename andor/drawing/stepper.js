// Each frame holds only what changed, so going back replays the run from its start.
const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const run = JSON.parse(byId("run").textContent);
const picture = byId("picture");
const FIRST_ROWS = 40, MORE_ROWS = 2000;
const KEY = run.pointers
  ? "Dark: selected. Bold: its pointer-path, or the solution. Dashed: OPEN. Shaded: CLOSED. " +
    "Dotted: cut off. Arrows are back-pointers; a dotted one was replaced."
  : "Dark: the tip to expand. Bold: the selected base. Dashed: not yet expanded. " +
    "Dotted: unsolvable. Double outline: a goal. An arc, or AND, joins parts that are all needed.";

// The picture of the whole run, and the close-up of one step.
const whole = new View(picture, picture.querySelector("svg"), 1.5 * View.NATURAL);
const near = new View(picture, whole.svg.cloneNode(false), View.NATURAL);
near.svg.id = "near";
picture.append(near.svg);
const groups = [], boxes = new Map(), notes = [];
for (const group of whole.svg.querySelectorAll("g.node, g.edge")) {
  const id = [...group.classList].find((name) => Object.hasOwn(run.pieces, name));
  group.querySelector("title")?.remove();
  if (!id) continue;
  groups.push([run.pieces[id], group]);
  if (id.startsWith("w")) group.classList.add("way");
  else boxes.set(run.pieces[id], group);
  if (!run.noted[id]) continue;
  const note = [...group.querySelectorAll("text")].pop(), outline = group.firstElementChild.getBBox();
  note.setAttribute("x", outline.x + outline.width / 2);
  note.setAttribute("text-anchor", "middle");
  notes.push([run.pieces[id], note, run.noted[id]]);
}
const hasCloseUps = "near" in run.frames[0], backward = new Set(run.backward), rowsShown = {};
const leftOut = byId("left-out").textContent;
let at = Infinity, view = whole, wantsCloseUp = leftOut !== "", states, open, closed;

function advance() {
  const frame = run.frames[++at];
  Object.assign(states, run.frames[at - 1]?.effects, frame.changes);
  if (!frame.lists) return;
  const [restarted, expanded, arrivals, dropped] = frame.lists;
  if (restarted || at === 0) [open, closed] = [new Map(), new Set()];
  for (const node of expanded) { open.delete(node); closed.add(node); }
  for (const [node, rank, f] of arrivals) { open.set(node, { rank, f }); closed.delete(node); }
  for (const node of dropped) open.delete(node);
}

function paint() {
  const frame = run.frames[at];
  view = wantsCloseUp || !boxes.has(frame.centre) ? near : whole;
  for (const each of [whole, near]) each.svg.style.display = each === view ? "" : "none";
  // A close-up shows what the expansion did, since the next one may be far away.
  const stateOf = (piece) => (view === near && frame.effects[piece]) || states[piece];
  const noteOf = (piece) => (piece === frame.centre && states[piece]?.[1]) || (stateOf(piece)?.[1] ?? "");
  const shown = view === near ? drawCloseUp(near.svg, run, frame, noteOf) : groups;
  const marked = new Set(frame.marks === null ? [] : [frame.marks]);
  for (const piece of marked) for (const next of states[piece]?.[2] ?? []) marked.add(next);
  for (const [piece, group] of shown) {
    const look = stateOf(piece)?.[0] ?? (view === near ? "old" : "hidden");
    group.dataset.look = frame.selects && piece === frame.centre ? "focus" : look;
    group.toggleAttribute("data-marked", marked.has(piece));
  }
  for (const [piece, note, fixed] of view === whole ? notes : []) {
    const text = fixed.includes(noteOf(piece)) ? "" : noteOf(piece);
    if (note.textContent !== text) note.textContent = text;
  }
  view.target = view === near ? shown.find(([piece]) => piece === frame.centre)[1] : boxes.get(frame.centre);
  view.update();
  byId("left-out").textContent = view === near ? "This is a close-up, just after the step." : leftOut;
  byId("close-up").ariaPressed = view === near;
  byId("fit").ariaPressed = view.fits;
}

// `cells` makes a row of an item, so that a long list costs only the rows that are shown.
function table(id, heading, items, cells = (row) => row, firstIsSelected = id === "base") {
  const most = rowsShown[id] ?? FIRST_ROWS, rest = items.length - most;
  const elements = [make("h2", { textContent: heading }), make("table", { id })];
  for (const item of items.slice(0, most)) {
    const row = elements[1].insertRow();
    for (const cell of cells(item)) row.insertCell().textContent = cell;
  }
  if (firstIsSelected) elements[1].rows[0]?.classList.add("selected");
  if (rest <= 0) return elements;
  const [next, all] = [Math.min(rest, MORE_ROWS), rest].map((count) => count.toLocaleString("en"));
  const textContent = rest > MORE_ROWS ? `Show ${next} of ${all} more` : `Show ${all} more`;
  const onclick = () => { rowsShown[id] = most + MORE_ROWS; list(); };
  return [...elements, make("button", { id: `more-${id}`, textContent, onclick })];
}

function openAndClosed(frame, isBackward) {
  const [suffix, side] = isBackward ? ["-backward", "Backward "] : ["", run.twoWay ? "Forward " : ""];
  const isOwn = (node) => backward.has(node) === isBackward;
  const rank = (node) => (frame.selects && node === frame.centre ? -1 : open.get(node).rank);
  const waiting = [...open.keys()].filter(isOwn).sort((a, b) => rank(a) - rank(b));
  const done = [...closed].filter(isOwn).reverse();
  return [
    ...table(`open${suffix}`, `${side}OPEN (${waiting.length})`, waiting,
      (node) => [run.names[node], `f = ${open.get(node).f}`], frame.selects && isOwn(frame.centre)),
    ...table(`closed${suffix}`, `${side}CLOSED (${done.length}), latest first`, done,
      (node) => [run.names[node]]),
  ];
}

function list() {
  const frame = run.frames[at];
  const sides = !frame.lists || !run.steps ? [] : run.twoWay ? [false, true] : [false];
  byId("lists").replaceChildren(
    ...frame.tables.flatMap((each) => table(...each)),
    ...sides.flatMap((isBackward) => openAndClosed(frame, isBackward)),
  );
}

function show(wanted) {
  const last = run.frames.length - 1;
  const target = Math.max(0, Math.min(wanted, last));
  if (target < at) [at, states] = [-1, {}];
  while (at < target) advance();
  byId("sentence").textContent = run.frames[at].sentence;
  byId("counter").textContent = at < run.steps ? `Step ${at + 1} of ${run.steps}` : "End";
  byId("slider").value = at;
  byId("first").disabled = byId("previous").disabled = at === 0;
  byId("next").disabled = byId("last").disabled = at === last;
  paint();
  list();
}

// The address keeps the step. A notebook's frame has no address of its own.
const stepInAddress = () => Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1;
function remember() {
  if (location.protocol !== "about:" && stepInAddress() !== at) history.replaceState(null, "", `#step=${at + 1}`);
}

const actions = {
  first: () => show(0),
  previous: () => show(at - 1),
  next: () => show(at + 1),
  last: () => show(Infinity),
  smaller: () => { view.zoomBy(1 / 1.3); paint(); },
  larger: () => { view.zoomBy(1.3); paint(); },
  fit: () => { view.toggleFit(); paint(); },
  "close-up": () => { wantsCloseUp = hasCloseUps && view !== near; paint(); },
};
const keys = {
  Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last",
  "-": "smaller", "+": "larger", "=": "larger", 0: "fit", c: "close-up",
};
const pans = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] };
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
let wasTabbedTo = false; // then the arrows scroll the picture, as they would any pane
picture.onkeyup = (event) => { wasTabbedTo ||= event.key === "Tab"; };
picture.onblur = picture.onpointerdown = () => { wasTabbedTo = false; };
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (pans[event.key] && (event.shiftKey || wasTabbedTo)) picture.scrollBy(...pans[event.key]);
  else if (keys[event.key]) actions[keys[event.key]]();
  else return;
  event.preventDefault(); // or a focused slider would move a second step
});
picture.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return; // which a pinch on a touchpad also sets
  event.preventDefault();
  view.zoomBy(Math.exp(-event.deltaY / 300));
  paint();
}, { passive: false });
// Not at every step: browsers ration changes of address, and a held key would use them up.
for (const type of ["keyup", "click", "change"]) document.addEventListener(type, remember);
addEventListener("hashchange", () => show(stepInAddress()));
addEventListener("resize", paint);
byId("slider").max = run.frames.length - 1;
byId("slider").oninput = (event) => show(Number(event.target.value));
byId("close-up").hidden = !hasCloseUps;
byId("key").textContent = KEY;
show(stepInAddress());
