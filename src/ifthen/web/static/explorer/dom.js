// Building the page. Strings only ever become text nodes, so nobody's text is read as markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Children may be nested in arrays. An attribute or child that is null or false is left out. */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return replace(element, children);
}

export function replace(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;

/** Wrap a handler so that it gets a form's fields, and the browser sends nothing. */
export const withFields = (handle) => (event) => {
  event.preventDefault();
  handle(Object.fromEntries(new FormData(event.currentTarget)));
};

/** A blank text stays in the address as a space, so that the server says what is wrong with it. */
export const typedText = (text) => text.trim() || " ";

export const percent = (share) =>
  (share < 0.001 ? "<0.1%" : `${(share * 100).toFixed(share < 0.0095 ? 1 : 0)}%`);

export const warnings = (answer) =>
  (answer.warnings ?? []).map((warning) => html("p", { class: "notice" }, warning));

export const examples = (texts, linkTo) => [
  html("h2", { class: "eyebrow" }, "Or try one of these"),
  html("ul", { class: "examples" },
    texts.map((text) => html("li", {}, html("a", { class: "card", href: linkTo(text) }, text)))),
];
