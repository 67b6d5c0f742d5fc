// The stored graph: its events page by page, a search, and what people wrote for one event.

import { go, linkTo, linkWith } from "./address.js";
import { get } from "./api.js";
import { byId, html, percent, replace, withFields } from "./dom.js";

const PAGE = 20;
const MATCHED = {
  tails: (words) => `Events with “${words}” in an answer`,
  events: (words) => `Answers for events with “${words}”`,
  meaning: (words) => `No event has the words “${words}”. These are the closest in meaning`,
};

const form = byId("graph-form");
const fields = form.elements;

form.addEventListener("submit", withFields((asked) =>
  go(linkTo("graph", { ...asked, query: asked.query.trim() }))));
fields.relation.addEventListener("change", () => form.requestSubmit());

export function prepare(params) {
  fields.query.value = params.get("query") ?? "";
  fields.in.value = params.get("in") ?? "";
}

export async function render(params, signal) {
  const { relations } = await get("v1/graph/relations", {}, signal);
  replace(fields.relation, fields.relation.options[0],
    relations.map(({ name }) => html("option", { value: name }, name)));
  fields.relation.value = params.get("relation") ?? "";

  if (params.has("event")) return oneEvent(params.get("event"), relations, signal);
  const page = Math.max(1, Math.trunc(Number(params.get("page")))) || 1;
  const range = { limit: PAGE, offset: (page - 1) * PAGE, relations: params.get("relation") };
  const [query, within] = [params.get("query"), params.get("in")];
  const json = await (query ? search(query, within, range, signal) : get("v1/graph/events", range, signal));
  const answers = triples(json.triples ?? []);
  const lists = (json.matched in MATCHED ? [answers, events(json.events)] : [events(json.events), answers]).filter(Boolean);
  const content = lists.length
    ? [howMatched(json), html("div", { class: "matches" }, lists), pager(page, json.more)]
    : nothingFound(query, within, page);
  return { title: query ?? "The graph", json, content };
}

async function search(query, within, range, signal) {
  if (within !== "meaning") return get("v1/graph/search", { query, within, ...range }, signal);
  const found = await get("v1/graph/search", { query, meaning: true, ...range, limit: PAGE + 1 }, signal);
  return { ...found, events: found.events.slice(0, PAGE), more: found.events.length > PAGE };
}

const howMatched = ({ matched, words, relations }) => matched in MATCHED &&
  html("p", { class: "muted" }, MATCHED[matched](words), relations && `, under ${relations.join(", ")}`, ".");

export function storedTails(tails) {
  if (!tails) return html("span", { class: "muted" }, "Nobody was asked.");
  return html("ul", { class: "tails" }, tails.map(({ text, count }) =>
    html("li", { class: text.toLowerCase() === "none" && "muted" }, text, times(count))));
}

const times = (count) =>
  count > 1 && [" ", html("span", { class: "count", title: `${count} people` }, `×${count}`)];

const eventLink = (event) => html("a", { href: linkTo("graph", { event }) }, event);

/** A search by meaning gives objects with a similarity, and the others give plain texts. */
function events(found) {
  const items = found.map((one) => html("li", {}, eventLink(one.event ?? one),
    one.event && html("small", { class: "muted" }, `${percent(one.similarity)} alike`)));
  return items.length > 0 && html("section", { class: "card" },
    html("h2", {}, "Events"), html("ul", { class: "rows events" }, items));
}

function triples(found) {
  const items = found.map(({ event, relation, tail, count }, at) => html("li",
    { class: found[at - 1]?.event === event && "same-event" },
    found[at - 1]?.event !== event && eventLink(event),
    html("span", {}, html("span", { class: "tag" }, relation), " ", tail, times(count))));
  return items.length > 0 && html("section", { class: "card" },
    html("h2", {}, "Tails"), html("ul", { class: "rows" }, items));
}

function nothingFound(query, within, page) {
  const card = (text, link) => html("p", { class: "card" }, text, " ", link);
  if (page > 1) {
    return card(`The results end before page ${page}.`,
      html("a", { href: linkWith({ page: null }) }, "Go to the first page"));
  }
  return query
    ? card("Nothing was found.", within !== "meaning" && html("a", { href: linkWith({ in: "meaning" }) }, "Search by meaning"))
    : card("The graph has no events.");
}

function pager(page, hasMore) {
  const link = (to, text) => html("a", { class: "button small", href: linkWith({ page: to }) }, text);
  return (page > 1 || hasMore) && html("nav", { class: "pager", "aria-label": "Pages" },
    page > 1 && link(page - 1, "Previous"),
    html("span", { class: "muted" }, `Page ${page}`),
    hasMore && link(page + 1, "Next"));
}

async function oneEvent(text, relations, signal) {
  const json = await get("v1/graph/show", { text }, signal);
  const heading = html("div", { class: "event-heading" },
    html("h2", {}, json.event ?? text),
    html("a", { class: "button small", href: linkTo("sentence", { text }) }, "Ask the model"));
  const answers = relations.filter(({ name }) => Object.hasOwn(json.relations, name));
  const cards = answers.map(({ name, question, who }) =>
    html("section", { class: `card ${{ agent: "person-0", theme: "person-1" }[who] ?? ""}` },
      html("h3", {}, question ?? name, " ", question && html("span", { class: "tag" }, name)),
      storedTails(json.relations[name].tails)));
  const missing = [html("p", {}, "The graph does not have this event."), events(json.suggestions)];
  const body = json.event ? html("div", { class: "answers" }, cards) : missing;
  return { title: text, json, content: [heading, body] };
}
