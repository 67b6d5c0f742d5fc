// What people wrote for the most similar stored events, beside what the model says.

import { linkTo, linkWith } from "./address.js";
import { get } from "./api.js";
import { html, percent, replace } from "./dom.js";
import { storedTails } from "./graph.js";

const SIMILAR_EVENTS = 3;
const LONGEST_QUERY = 1000;
const RETRY_MS = 2000;

/** Return the section at once. It fills itself, and adds to `json`, when the graph answers. */
export function evidence({ scene, params, json, k, signal }) {
  const body = html("div", {}, html("p", { class: "muted" }, "Looking for similar events…"));
  // Only the event carries a correction of who is who, or another person's view.
  const isRebound = params.has("PersonX") || params.has("about");
  const query = scene.inference[isRebound ? "event" : "text"].slice(0, LONGEST_QUERY);

  async function load() {
    try {
      const asked = { query, meaning: true, limit: SIMILAR_EVENTS };
      json.evidence = (await get("v1/graph/search", asked, signal)).events;
      const hadFocus = document.activeElement.id;
      replace(body, comparison(scene, json.evidence, Number(params.get("like")), k));
      if (hadFocus.startsWith("like-")) document.getElementById(hadFocus).focus();
    } catch (error) {
      if (signal.aborted) return;
      replace(body, html("p", { class: "muted" }, error.message));
      if (["preparing", "busy"].includes(error.code)) setTimeout(load, RETRY_MS);
    }
  }

  load();
  return html("section", { class: "card evidence", "aria-labelledby": "evidence-title" },
    html("h2", { id: "evidence-title" }, "What people wrote for similar events"), body);
}

function comparison({ inference, questions }, similar, position, k) {
  const chosen = similar[position] ?? similar[0];
  if (!chosen) return html("p", { class: "muted" }, "The graph has no events.");
  const choices = similar.map((one, index) => html("li", {},
    html("a", {
      id: `like-${index}`, href: linkWith({ like: index }), "aria-current": one === chosen && "true",
    }, one.event, " ", html("small", {}, `${percent(one.similarity)} alike`))));
  const rows = Object.entries(inference.relations).map(([name, { tails }]) => html("tr", {},
    html("th", { scope: "row" }, questions[name]),
    html("td", {}, html("ul", { class: "tails" }, tails.map((tail) => html("li", {}, tail.text)))),
    html("td", {}, storedTails(chosen.relations[name]?.tails.slice(0, k)))));
  return [
    html("ul", { class: "chips" }, choices),
    html("table", {},
      html("thead", {}, html("tr", {},
        ["Question", "The model says", "People wrote"].map((text) => html("th", { scope: "col" }, text)))),
      html("tbody", {}, rows)),
    html("p", {}, html("a", { href: linkTo("graph", { event: chosen.event }) },
      "All that people wrote for this event")),
  ];
}
