// Where everything in the picture goes. Panels hold branches (questions), which hold leaves (tails).
//
// Given room, the event sits between two columns of panels. Otherwise all is one column.

export const STYLES = {
  event: { size: 22, weight: 400, family: "--serif", height: 28, lines: 9 },
  title: { size: 15, weight: 600, family: "--sans", height: 20, lines: 1 },
  question: { size: 13, weight: 600, family: "--sans", height: 17, lines: 4 },
  tail: { size: 14, weight: 400, family: "--sans", height: 18, lines: 3 },
  caption: { size: 11.5, weight: 400, family: "--sans", height: 15, lines: 5 },
};

export const PADDING = 12;
export const TITLE_HEIGHT = 42;

const WIDE_FROM = 960;
const WIDE = { least: 1180, event: 204, gutter: 62, question: 146, fan: 30, leafPadding: 5.5 };
const NARROW = { most: 620, gutter: 34, indent: 26, leafPadding: 8 };
const GAP = { leaf: 3, branch: 12, panel: 14, mostSlack: 44 };

const rulers = new Map();

export function layOut(panels, event, room) {
  return room >= WIDE_FROM
    ? sideBySide(panels, event, Math.max(room, WIDE.least))
    : stacked(panels, event, Math.min(room, NARROW.most));
}

function sideBySide(panels, event, width) {
  const panelWidth = (width - WIDE.event) / 2 - WIDE.gutter;
  const column = (side, y = 0, slack = 0) => inColumn(
    panels.filter((panel) => panel.side === side),
    { x: side === "left" ? 0 : width - panelWidth, y, width: panelWidth },
    (branch, box) => spread(branch, box, side), slack);
  const middle = eventBox(event, (width - WIDE.event) / 2, WIDE.event);
  const height = Math.max(bottom(column("left")), bottom(column("right")), middle.height);
  // The shorter column loosens up a little, and is centred.
  const placed = ["left", "right"].flatMap((side) => {
    const tight = column(side);
    const branches = tight.flatMap((panel) => panel.branches).length;
    const slack = Math.min((height - bottom(tight)) / branches, GAP.mostSlack);
    return column(side, (height - bottom(tight) - slack * branches) / 2, slack);
  });
  const y = (height - middle.height) / 2;
  return { width, height, isWide: true, panels: placed, event: { ...middle, y } };
}

function stacked(panels, event, width) {
  const column = (some, y) => inColumn(some, { x: 0, y, width }, indented);
  const before = column(panels.filter((panel) => panel.flow === "in"), 0);
  const middle = { ...eventBox(event, 0, width), y: before.length && bottom(before) + NARROW.gutter };
  // Panels that were split between the two sides become one again.
  const rest = [...Map.groupBy(panels.filter((panel) => panel.flow !== "in"), (panel) => (panel.person ? panel : panel.title)).values()]
    .map((parts) => ({ ...parts[0], branches: parts.flatMap((part) => part.branches) }));
  const after = column(rest, bottom([middle]) + NARROW.gutter);
  const height = bottom([middle, ...after]);
  return { width, height, isWide: false, panels: [...before, ...after], event: middle };
}

function inColumn(panels, { x, y, width }, placeBranch, slack = 0) {
  return panels.map((panel) => {
    const top = y;
    y += TITLE_HEIGHT;
    const branches = panel.branches.map((branch) => {
      const placed = placeBranch(branch, { x: x + PADDING, y: y + slack / 2, width: width - 2 * PADDING });
      y = bottom([placed, ...placed.leaves]) + GAP.branch + slack / 2;
      return placed;
    });
    const height = y - top;
    y += GAP.panel;
    return { ...panel, branches, x, y: top, width, height };
  });
}

/** The question on the event's side, with its tails fanning out. */
function spread(branch, { x, y, width }, side) {
  const leafWidth = width - WIDE.question - WIDE.fan;
  const question = questionBox(branch, WIDE.question);
  const at = (top) => leafBoxes(branch.leaves,
    { x: side === "left" ? x : x + width - leafWidth, y: top, width: leafWidth }, WIDE.leafPadding);
  const spare = (bottom(at(0)) - question.height) / 2;
  return {
    ...question,
    x: side === "left" ? x + width - WIDE.question : x,
    y: y + Math.max(spare, 0),
    leaves: at(y + Math.max(-spare, 0)),
  };
}

/** The question above its tails. */
function indented(branch, { x, y, width }) {
  const question = questionBox(branch, width);
  const below = { x: x + NARROW.indent, y: y + question.height + GAP.leaf, width: width - NARROW.indent };
  return { ...question, x, y, leaves: leafBoxes(branch.leaves, below, NARROW.leafPadding) };
}

function questionBox(branch, width) {
  const lines = wrap(branch.question, "question", width - 20);
  const captionLines = wrap(branch.caption, "caption", width - 20);
  const height = heightOf(lines, "question") + heightOf(captionLines, "caption") + 14;
  return { ...branch, lines, captionLines, width, height };
}

function leafBoxes(leaves, { x, y, width }, padding) {
  return leaves.map((leaf) => {
    const lines = wrap(leaf.text, "tail", width - 20);
    const box = { ...leaf, lines, x, y, width, height: heightOf(lines, "tail") + 2 * padding };
    y += box.height + GAP.leaf;
    return box;
  });
}

function eventBox(event, x, width) {
  const lines = wrap(event.text, "event", width - 2 * PADDING);
  const captionLines = wrap(event.caption, "caption", width - 2 * PADDING);
  const height = heightOf(lines, "event") + heightOf(captionLines, "caption") + 44;
  return { ...event, lines, captionLines, x, width, height };
}

const bottom = (boxes) => Math.max(0, ...boxes.map((box) => box.y + box.height));

export const heightOf = (lines, style) => lines.length * STYLES[style].height;

export function widthOf(text, style) {
  return rulerFor(style).measureText(text).width;
}

function rulerFor(style) {
  if (!rulers.has(style)) {
    const { size, weight, family } = STYLES[style];
    const ruler = document.createElement("canvas").getContext("2d");
    ruler.font = `${weight} ${size}px ${getComputedStyle(document.body).getPropertyValue(family)}`;
    rulers.set(style, ruler);
  }
  return rulers.get(style);
}

/** SVG does not wrap text. Break it at spaces where possible, and end with … if it is too long. */
export function wrap(text, style, width) {
  const lines = [];
  let rest = [...text.trim().replace(/\s+/g, " ")];
  while (rest.length && lines.length < STYLES[style].lines) {
    let fits = Math.min(rest.length, 120);
    while (fits > 1 && widthOf(rest.slice(0, fits).join(""), style) > width) fits -= 1;
    const space = fits < rest.length ? rest.lastIndexOf(" ", fits) : -1;
    lines.push(rest.slice(0, space > 0 ? space : fits));
    rest = rest.slice(space > 0 ? space + 1 : fits);
  }
  if (rest.length) lines.at(-1).splice(-1, 1, "…");
  return lines.map((line) => line.join(""));
}
