// A step's surroundings as a small tree, which is laid out here, since no one picture holds a long run.
function drawCloseUp(svg, run, frame, noteOf) {
  const LINE = 15, GAP = 14, BETWEEN_LEVELS = 54, STEM = 30;
  const groups = [];
  const add = (parent, tag, attributes, text = "") => {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
  };
  svg.replaceChildren();
  svg.removeAttribute("viewBox"); // text is measured at its true size

  function boxOf(number, level, link) {
    const [name, style] = run.boxes[number];
    const group = add(svg, "g", { class: `node ${style}` });
    const lines = name.map((line) => [line, "name"]);
    if (noteOf(number)) lines.push([noteOf(number), "note"]);
    const texts = lines.map(([line, kind], at) =>
      add(group, "text", { y: LINE * (at + 1) + 1, class: kind }, line));
    const box = { group, style, level, children: [], height: LINE * lines.length + 10 };
    box.width = Math.max(16, ...texts.map((text) => text.getComputedTextLength())) + 18;
    box.room = box.width;
    groups.push([number, group]);
    if (link !== undefined) {
      box.link = link;
      box.way = add(svg, "g", { class: "edge way" });
      box.label = add(box.way, "text", {}, run.links[link][2]);
      box.room = Math.max(box.width, box.label.getComputedTextLength());
      groups.push([link, box.way]);
    }
    return box;
  }

  const top = frame.near.length ? run.links[frame.near[0]][0] : frame.centre;
  const boxes = [boxOf(top, 0)], first = new Map([[top, boxes[0]]]);
  for (const link of frame.near) {
    const [tail, head] = run.links[link], parent = first.get(tail);
    const box = boxOf(head, parent.level + 1, link);
    parent.children.push(box);
    boxes.push(box);
    if (!first.has(head)) first.set(head, box);
  }

  // Each subtree goes as far left as its neighbours allow, level by level.
  function arrange(box) {
    const outline = []; // [left, right] at each level below the box
    for (const child of box.children.sort((a, b) => a.link - b.link)) {
      const own = arrange(child);
      const overlaps = own.slice(0, outline.length).map(([left], at) => outline[at][1] + GAP - left);
      child.x = outline.length ? Math.max(...overlaps) : 0;
      own.forEach(([left, right], at) => {
        outline[at] = [outline[at]?.[0] ?? left + child.x, right + child.x];
      });
    }
    const middle = (box.children.at(-1)?.x ?? 0) / 2;
    for (const child of box.children) child.x -= middle;
    return [[-box.room / 2, box.room / 2], ...outline.map((ends) => ends.map((x) => x - middle))];
  }
  const sides = arrange(boxes[0]).flat(), heights = [];
  for (const { level, height } of boxes) heights[level] = Math.max(heights[level] ?? 0, height);

  function place(box, x, y) {
    const { group, style, width, height } = box;
    group.setAttribute("transform", `translate(${x},${y})`);
    for (const out of style === "more" ? [] : style.includes("goal") ? [0, 3] : [0]) {
      const size = { x: -width / 2 - out, y: -out, width: width + 2 * out, height: height + 2 * out };
      group.prepend(add(group, "rect", { ...size, rx: style === "and" ? 0 : 7 + out }));
    }
    const below = y + heights[box.level] + BETWEEN_LEVELS;
    for (const child of box.children) {
      const from = [x + Math.max(-width / 3, Math.min(child.x / 8, width / 3)), y + height + 1];
      const to = [x + child.x, below - 3];
      // A label sits on an upright stem over its own node, where no other link comes.
      const bend = child.label.textContent ? [to[0], to[1] - STEM] : run.pointers ? to : from;
      const [tipX, tipY] = run.pointers ? from : to;
      const turn = (Math.atan2(tipY - bend[1], tipX - bend[0]) * 180) / Math.PI;
      const gap = child.label.textContent ? `v${STEM - 24}m0,15` : "";
      add(child.way, "path", { d: `M${from}L${bend}${gap}L${to}`, fill: "none" });
      add(child.way, "polygon", { points: "0,0 -7,2.5 -7,-2.5", transform: `translate(${tipX},${tipY}) rotate(${turn})` });
      child.label.setAttribute("x", to[0]);
      child.label.setAttribute("y", to[1] - 13);
      place(child, to[0], below);
    }
  }
  place(boxes[0], 0, 0);
  const left = Math.min(...sides) - 6, width = Math.max(...sides) + 6 - left;
  const height = heights.reduce((sum, each) => sum + each + BETWEEN_LEVELS, 12 - BETWEEN_LEVELS);
  svg.setAttribute("viewBox", [left, -6, width, height].join(" "));
  return groups;
}
