"use strict";
// Each frame holds only what changed, so going back replays the run from its start.
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const picture = byId("picture");
const svg = picture.querySelector("svg");
const MOST_ROWS = 40;
const KEYS = {
  path: "Dark: selected. Bold: its pointer-path. Dashed: OPEN. Shaded: CLOSED. " +
    "Arrows are back-pointers; a dotted one was replaced.",
  base: "Dark: the tip to expand. Bold: the selected base. Dashed: not yet expanded. " +
    "Double outline: a goal. An arc joins parts that are all needed.",
};

const groups = [];
for (const group of svg.querySelectorAll("g.node, g.edge")) {
  const id = [...group.classList].find((name) => /^[nw]\d+$/.test(name));
  group.querySelector("title")?.remove();
  if (id) groups.push([id, group]);
  if (id?.startsWith("w")) group.classList.add("way");
}
const notes = new Map();
for (const id of run.noted) {
  const note = [...svg.querySelectorAll(`g.${id} text`)].pop();
  const outline = svg.querySelector(`g.${id}`).firstElementChild.getBBox();
  note.setAttribute("x", outline.x + outline.width / 2);
  note.setAttribute("text-anchor", "middle");
  notes.set(id, note);
}

let at = Infinity, states, open, closed;

function advance([changes, , , , panel]) {
  Object.assign(states, changes);
  if (run.kind !== "path") return;
  const [, restarted, arrivals, expanded, dropped] = panel;
  if (restarted) [open, closed] = [new Map(), new Set()];
  for (const node of expanded) { open.delete(node); closed.add(node); }
  for (const [node, rank, f] of arrivals) { open.set(node, { rank, f }); closed.delete(node); }
  for (const node of dropped) open.delete(node);
}

function paint([, markedFrom, focus]) {
  const marked = new Set(markedFrom ? [markedFrom] : []);
  for (const id of marked) for (const next of states[id]?.[2] ?? []) marked.add(next);
  for (const [id, group] of groups) {
    group.dataset.look = id === focus ? "focus" : states[id]?.[0] ?? "hidden";
    group.toggleAttribute("data-marked", marked.has(id));
  }
  for (const [id, note] of notes) note.textContent = states[id]?.[1] ?? "";
  svg.querySelector(`g.${focus ?? markedFrom}`)?.scrollIntoView({ block: "nearest", inline: "center" });
}

function list(id, heading, rows, total, firstIsSelected) {
  const title = Object.assign(document.createElement("h2"), { textContent: heading });
  const table = Object.assign(document.createElement("table"), { id });
  if (total > rows.length) rows.push([`and ${(total - rows.length).toLocaleString("en")} more`]);
  for (const cells of rows) {
    const row = table.insertRow();
    for (const cell of cells) row.insertCell().textContent = cell;
  }
  if (firstIsSelected) table.rows[0]?.classList.add("selected");
  return [title, table];
}

function pathLists([selected]) {
  const rank = ([node, entry]) => (node === selected ? -1 : entry.rank);
  const waiting = [...open].sort((a, b) => rank(a) - rank(b)).slice(0, MOST_ROWS);
  const done = [...closed].slice(-MOST_ROWS).reverse();
  return [
    ...list("open", `OPEN (${open.size})`,
      waiting.map(([node, { f }]) => [run.names[node], `f = ${f}`]), open.size, selected !== null),
    ...list("closed", `CLOSED (${closed.size}), latest first`,
      done.map((node) => [run.names[node]]), closed.size),
  ];
}

function baseLists(bases) {
  if (!bases) return list("base", "Selected base", [["Not listed this far into a long run"]], 0);
  const rows = bases.map(([f1, description]) => [description, `f1 = ${f1}`]);
  return [
    ...list("base", "Selected base", rows.slice(0, 1), 0, true),
    ...list("rivals", rows.length > 1 ? "Its rivals" : "No rivals", rows.slice(1), 0),
  ];
}

function show(wanted) {
  const last = run.frames.length - 1;
  const target = Math.max(0, Math.min(wanted, last));
  if (target < at) [at, states] = [-1, {}];
  while (at < target) advance(run.frames[++at]);
  const frame = run.frames[at];
  paint(frame);
  byId("sentence").textContent = frame[3];
  byId("lists").replaceChildren(...(run.kind === "path" ? pathLists : baseLists)(frame[4]));
  byId("counter").textContent = at < run.steps ? `Step ${at + 1} of ${run.steps}` : "End";
  byId("slider").value = at;
  byId("first").disabled = byId("previous").disabled = at === 0;
  byId("next").disabled = byId("last").disabled = at === last;
}

const moves = { first: () => 0, previous: () => at - 1, next: () => at + 1, last: () => Infinity };
const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };
for (const [name, move] of Object.entries(moves)) byId(name).onclick = () => show(move());
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault(); // or a focused slider would move a second step
  show(moves[keys[event.key]]());
});
byId("slider").max = run.frames.length - 1;
byId("slider").oninput = (event) => show(Number(event.target.value));
byId("key").textContent = KEYS[run.kind];

// A picture fills the window, unless its text would get too small: then it scrolls.
const { width, height } = svg.getBoundingClientRect();
const scale = Math.min(picture.clientWidth / width, picture.clientHeight / height);
svg.style.maxWidth = `${1.6 * width}px`;
byId("fit").checked = !(scale < 0.5);
byId("fit").onchange = () => picture.classList.toggle("fit", byId("fit").checked);
byId("fit").onchange();
show(0);
