// The picture, after Figure 1 of Sap et al. (2019): causes lead into the event, and effects out.

import { go } from "./address.js";
import { html, replace, svg } from "./dom.js";
import { PADDING, STYLES, TITLE_HEIGHT, heightOf, layOut, widthOf, wrap } from "./layout.js";

const APPLIES_FROM = 0.5;
const MARGIN = 4; // for outlines and focus rings

// A relation goes to the first panel that it matches, by its place in the causal hierarchy.
const PANELS = [
  { title: "Before", causal: "causes", who: "agent", side: "left", flow: "in" },
  { title: "After", causal: "effects", who: "agent", side: "right", flow: "out" },
  { title: "After", causal: "effects", who: "theme", side: "right", flow: "out" },
  { title: "Seen as", causal: "stative", who: "agent", side: "left" },
];
// The other relations belong to nobody. They go by their time, or else by their group.
const TIMED = [
  { title: "Earlier", time: "earlier", side: "left", flow: "in" },
  { title: "Later", time: "later", side: "right", flow: "out" },
];
const GROUP_TITLES = { "event-centered": "Around it", physical: "As a thing" };
const PEOPLE = {
  agent: { variable: "PersonX", unnamed: "someone", colour: "person-0" },
  theme: { variable: "PersonY", unnamed: "others", colour: "person-1" },
};

/** Return a figure that draws itself again when its width changes, until `signal` aborts. */
export function picture({ scene, relations, linkToSequel, linkToView, width, signal }) {
  const { text, event, people } = scene.inference;
  const panels = inPanels(relations.map((relation) => branchOf(relation, scene, linkToSequel)), people, linkToView);
  const middle = { text, caption: event === text ? "" : event, people, linkToView };
  const frame = html("div", {});
  const draw = () => replace(frame, drawing(layOut(panels, middle, width - 2 * MARGIN)));
  const observer = new ResizeObserver(() => {
    if (!frame.clientWidth || frame.clientWidth === width) return;
    width = frame.clientWidth;
    requestAnimationFrame(draw);
  });
  observer.observe(draw());
  signal.addEventListener("abort", () => observer.disconnect());
  return html("figure", { class: "picture" }, frame, html("figcaption", {},
    "Pick a name for that person’s view, or an answer to make it the next event. Each bar compares an answer with the model’s best for that question."));
}

function branchOf(relation, { inference, questions, times, sequels }, linkToSequel) {
  const { applies, tails } = inference.relations[relation.name];
  const isUnlikely = applies !== null && applies < APPLIES_FROM;
  const caption = [relation.question && relation.name, isUnlikely && "probably does not apply"];
  const time = times[relation.name];
  const best = Math.max(...tails.map((tail) => tail.log_prob));
  const leaves = tails.map((tail, index) => {
    const next = sequels[relation.name][index];
    const strength = Math.exp((tail.log_prob - best) / 2); // The root keeps weak tails apart.
    return { text: tail.text, strength, next: next.text, href: linkToSequel(next, time) };
  });
  const question = questions[relation.name];
  return { relation, time, question, caption: caption.filter(Boolean).join(" · "), isUnlikely, leaves };
}

/** Relations with no side in time fill up the shorter side. */
function inPanels(branches, people, linkToView) {
  const personal = PANELS.map((panel) => {
    const person = PEOPLE[panel.who];
    const name = people[person.variable];
    return {
      ...panel,
      person: { ...person, name: name ?? person.unnamed, href: name && panel.who === "theme" && linkToView(name) },
      branches: branches.filter(({ relation }) => relation.causal === panel.causal && relation.who === panel.who),
    };
  });
  const rest = branches.filter(({ relation }) => !relation.causal);
  const panels = [
    ...personal,
    ...TIMED.map((panel) => ({ ...panel, branches: rest.filter(({ time }) => time === panel.time) })),
  ];
  const size = (side) => panels.filter((panel) => panel.side === side).flatMap((panel) => panel.branches).length;
  for (const branch of rest.filter(({ time }) => !time)) {
    const title = GROUP_TITLES[branch.relation.group] ?? "Other relations";
    const side = size("left") < size("right") ? "left" : "right";
    const panel = panels.find((one) => one.title === title && one.side === side);
    if (panel) panel.branches.push(branch);
    else panels.push({ title, side, branches: [branch] });
  }
  return panels.filter((panel) => panel.branches.length);
}

/** A shortcut for the pointer. The keyboard has the same links above the picture. */
const clickable = (href) => (href ? { cursor: "pointer", click: () => go(href) } : {});

function drawing(layout) {
  const [width, height] = [layout.width + 2 * MARGIN, layout.height + 2 * MARGIN];
  const viewBox = `${-MARGIN} ${-MARGIN} ${width} ${height}`;
  const attributes = { viewBox, width, height, role: "group", "aria-label": "Causes and effects" };
  return svg("svg", attributes,
    rectangle("backdrop", { x: -MARGIN, y: -MARGIN, width, height }, 0),
    layout.panels.map((panel) => drawPanel(panel, layout)),
    drawEvent(layout));
}

function drawPanel(panel, layout) {
  const { person, title, x, y, width } = panel;
  const label = person ? `${title}: ${person.name}` : title;
  const baseline = y + TITLE_HEIGHT / 2 + 5;
  const [name] = person ? wrap(person.name, "title", width - 160) : [];
  const badgeX = person && x + width - PADDING - widthOf(name, "title") - 18;
  return svg("g", { class: person?.colour, role: "group", "aria-label": label },
    rectangle("panel", panel, 16),
    write("title", title, x + PADDING + 2, baseline),
    person && svg("g", clickable(person.href),
      svg("circle", { class: "disc", cx: badgeX, cy: baseline - 5, r: 10 }),
      write("question", person.variable.at(-1), badgeX, baseline - 0.5, "on-disc"),
      write("title", name, badgeX + 16, baseline, "name")),
    panel.branches.map((branch) => drawBranch(branch, panel, layout)));
}

function drawBranch(branch, panel, { isWide, event }) {
  const { x, y, lines, captionLines, leaves } = branch;
  const outward = panel.side === "left" ? -1 : 1;
  const twig = (leaf) => (isWide
    ? curve(edgeOf(branch, outward), edgeOf(leaf, -outward))
    : `M${x + 11} ${y + branch.height}V${leaf.y + leaf.height / 2 - 9}q0 9 9 9H${leaf.x}`);
  const label = [branch.question, branch.caption].filter(Boolean).join(" ");
  return svg("g", { class: branch.isUnlikely && "unlikely", role: "group", "aria-label": label },
    isWide && drawLimb(edgeOf(event, outward), edgeOf(branch, -outward), panel.flow),
    leaves.map((leaf) =>
      svg("path", { class: "twig", d: twig(leaf), "stroke-width": 0.75 + 2.5 * leaf.strength })),
    rectangle("question-box", branch, 9),
    paragraph("question", lines, x + 10, y + 7),
    paragraph("caption", captionLines, x + 10, y + 7 + heightOf(lines, "question")),
    leaves.map(drawLeaf));
}

/** Join the event to a question, with the arrow pointing forward in time. */
function drawLimb(atEvent, atQuestion, flow) {
  const [x, y] = flow === "in" ? atEvent : atQuestion;
  const stem = flow ? 7 : 0;
  const [from, to] = flow === "in" ? [atQuestion, [x - stem, y]] : [atEvent, [x - stem, y]];
  return [
    svg("path", { class: "limb", d: curve(from, to) }),
    flow && svg("path", { class: "arrow", d: `M${x} ${y}l-9 -5v10z` }),
  ];
}

function drawLeaf(leaf) {
  const { x, y, width, height, lines } = leaf;
  const bar = { x: x + 10, y: y + height - 5.5, width: 3 + (width - 23) * leaf.strength, height: 3 };
  return svg("a", { class: "leaf", href: leaf.href, "aria-label": leaf.text },
    svg("title", {}, `Next: ${leaf.next}`),
    rectangle("leaf-box", leaf, 7),
    rectangle("strength", bar, 1.5),
    paragraph("tail", lines, x + 10, y + (height - heightOf(lines, "tail")) / 2 - 2));
}

function drawEvent({ event, panels, isWide }) {
  const { x, y, width, height, lines, captionLines } = event;
  const [centre, top] = [x + width / 2, y + (captionLines.length ? 18 : 22)];
  const arrowDown = (from) => svg("path", { class: "arrow", d: `M${centre - 1} ${from}v13h-5l6 9l6 -9h-5v-13z` });
  const has = (flow) => !isWide && panels.some((panel) => panel.flow === flow);
  return svg("g", { class: "event", role: "img", "aria-label": `The event: ${event.text}` },
    has("in") && arrowDown(y - 28),
    has("out") && arrowDown(y + height + 6),
    rectangle("event-box", event, 18),
    paragraph("event", lines.map((line) => withNamesColoured(line, event)), centre, top),
    paragraph("caption", captionLines, centre, top + heightOf(lines, "event") + 8));
}

function withNamesColoured(line, { people, linkToView }) {
  const styles = new Map(Object.entries(people).flatMap(([variable, name]) => {
    const style = { class: `name person-${"XYZ".indexOf(variable.at(-1))}`, ...clickable(linkToView(name)) };
    return name.replace(/^(the|an?) /i, "").split(" ").map((word) => [word, style]);
  }));
  return line.split(/([\p{L}\p{N}-]+)/u).map((word) =>
    (styles.has(word) ? svg("tspan", styles.get(word), word) : word));
}

const edgeOf = (box, side) => [box.x + (side > 0 ? box.width : 0), box.y + box.height / 2];

const curve = ([x1, y1], [x2, y2]) =>
  `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;

const rectangle = (kind, { x, y, width, height }, rx) =>
  svg("rect", { class: kind, x, y, width, height, rx });

function write(style, content, x, y, kind = "") {
  const { size, weight } = STYLES[style];
  const attributes = { class: `${style}-text ${kind}`, x, y, "font-size": size, "font-weight": weight };
  return svg("text", attributes, content);
}

function paragraph(style, lines, x, top) {
  const { size, height } = STYLES[style];
  return lines.map((line, index) => write(style, line, x, top + (index + 0.5) * height + 0.35 * size));
}
