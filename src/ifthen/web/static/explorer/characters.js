// Correcting a story's people. The address keeps each correction as `cast=["found","right"]`.

import { go, linkWith } from "./address.js";
import { html } from "./dom.js";

/** Return the corrections as the server takes them: a right name, or null, for each found one. */
export function correctionsIn(params) {
  const pairs = params.getAll("cast").flatMap((text) => {
    try {
      const [found, right] = JSON.parse(text);
      return [[found, right ?? null]];
    } catch {
      return []; // The address was cut short or edited.
    }
  });
  return pairs.length ? Object.fromEntries(pairs) : null;
}

/** A field for each of the `characters` as they were found, for each added one, and for another. */
export function correcting(characters, corrections) {
  const made = new Map(Object.entries(corrections ?? {}));
  const found = [...new Set([...characters, ...made.keys()])];
  const field = (name, index) => html("label", {},
    html("span", {}, name ?? "Someone missed"),
    html("input", {
      id: `cast-${index}`, value: made.has(name) ? made.get(name) : name, list: "cast-names",
      placeholder: name ? "not a person" : "as in the story", autocomplete: "off", dir: "auto",
    }));
  const submit = (event) => {
    event.preventDefault();
    const typed = [...event.currentTarget.querySelectorAll("input")].map(({ value }) => value.trim() || null);
    const isAdded = (name) => made.get(name) === name;
    const changed = found.map((name, at) => [name, typed[at]])
      .filter(([name, right]) => (isAdded(name) ? right : right !== name));
    if (typed.at(-1)) changed.push([typed.at(-1), typed.at(-1)]);
    go(linkWith({ cast: changed.map((pair) => JSON.stringify(pair)), character: null }));
  };
  return html("details", { class: "cast", open: corrections && "" },
    html("summary", {}, "Correct who is who"),
    html("form", { class: "card", submit },
      html("p", { class: "muted" }, "Give two the same name if they are one person. Clear what is not a person."),
      html("div", { class: "names" }, [...found, null].map(field)),
      html("datalist", { id: "cast-names" }, characters.map((value) => html("option", { value }))),
      html("button", { id: "cast-update", class: "small" }, "Update")));
}
