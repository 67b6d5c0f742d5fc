// One sentence: what to ask about it, the picture, and the trail of events that led here.

import { currentAddress, go, linkTo, linkWith, valuesOf } from "./address.js";
import { get, post } from "./api.js";
import { byId, examples, html, replace, typedText, warnings } from "./dom.js";
import { evidence } from "./evidence.js";
import { chosenPeople, peopleIn, showPeople, swapPeople, viewChoices, viewLinks } from "./people.js";
import { picture } from "./picture.js";
import { returnWherePossible } from "./positions.js";
import { scoring } from "./scoring.js";

const DEFAULT_K = "3";
const LONGEST_TRAIL = 12;
const LONGEST_CONTEXT = 3;
const GROUP_TITLES = { "event-centered": "Events around it", physical: "About a thing" };
const EXAMPLES = [
  "Maya helped Jordan move house.",
  "I ran my first marathon.",
  "Noor baked a cake for her grandmother.",
  "Sam forgot Priya’s birthday.",
  "Leo did not pass the exam.",
  "PersonX repels PersonY’s attack",
];

const [form, peopleForm] = [byId("sentence-form"), byId("people-form")];
const [earlier, contextField] = [byId("earlier"), byId("context")];
const fields = peopleForm.elements;

/** Every control sends all that is typed. For the same sentence, the trail and the scores stay. */
function ask(event) {
  event.preventDefault();
  const { params } = currentAddress();
  const text = typedText(form.elements.text.value);
  const context = contextField.value.split("\n").map((line) => line.trim());
  const values = {
    text,
    context,
    ...chosenPeople(params, [...context, text].join(" ")),
    k: fields.k.value === DEFAULT_K ? null : fields.k.value,
    relations: fields.relations.value,
  };
  go(text === params.get("text") ? linkWith(values) : linkTo("sentence", values));
}

form.addEventListener("submit", ask);
peopleForm.addEventListener("submit", ask);
fields.k.addEventListener("change", ask);
fields.relations.addEventListener("change", ask);
fields.swap.addEventListener("click", (event) => {
  swapPeople();
  ask(event);
});

export function prepare(params) {
  form.elements.text.value = params.get("text") ?? "";
  contextField.value = params.getAll("context").join("\n");
  earlier.open = params.has("context");
  fields.k.value = params.get("k") ?? DEFAULT_K;
  peopleForm.hidden = !params.has("text");
  showPeople(peopleIn(params));
}

export async function render(params, signal) {
  const [abilities, described] = await Promise.all([get("explorer/abilities"), get("v1/relations")]);
  signal.throwIfAborted();
  earlier.hidden = !abilities.views && !params.has("context");
  offerRelations(described, params.get("relations"));
  const text = params.get("text");
  if (text === null) {
    return { content: examples(EXAMPLES, (example) => linkTo("sentence", { text: example })) };
  }
  const view = { people: peopleIn(params), about: params.get("about"), context: params.getAll("context") };
  const k = Math.trunc(Number(params.get("k"))) || Number(DEFAULT_K);
  const scene = await post("explorer/scene", { text, ...view, k, relations: params.get("relations") }, signal);
  const { inference } = scene;
  const json = { ...inference };
  const scores = await scoring({ scene, view, params, json, signal });
  signal.throwIfAborted();
  showPeople(inference.people, { keepTyped: true });

  const linkToView = viewLinks(inference, params, abilities);
  const relations = [...described.relations, ...described.further_relations]
    .filter(({ name }) => Object.hasOwn(inference.relations, name));
  const isAboutThings = relations.every(({ group }) => group === "physical");
  const figure = picture({
    scene,
    relations,
    linkToSequel: sequelLinks(params, abilities.views && scene.can_be_context),
    linkToView,
    width: byId("results").clientWidth,
    signal,
  });
  const content = [
    trail(params), !isAboutThings && viewChoices(inference, params, abilities, linkToView),
    warnings(inference), figure, scores,
    abilities.graph && evidence({ scene, params, json, k, signal }),
  ];
  return { title: text, content, json, picture: figure };
}

function offerRelations({ relations, further_relations: further }, chosen) {
  const groups = new Set(further.map(({ group }) => group));
  const titles = new Map([
    ["", "About the people"],
    ...[...groups].map((group) => [group, GROUP_TITLES[group] ?? group]),
    ["all", `All ${relations.length + further.length} questions`],
  ]);
  if (chosen && !titles.has(chosen)) titles.set(chosen, chosen);
  replace(fields.relations, [...titles].map(([value, title]) => html("option", { value }, title)));
  fields.relations.value = chosen ?? "";
  fields.relations.hidden = !further.length && !chosen;
}

/** What follows from this event has it as its context. */
function sequelLinks(params, asContext) {
  const here = new URLSearchParams([...params].filter(([name]) => name !== "from"));
  const from = [...params.getAll("from"), here.toString()].slice(-LONGEST_TRAIL);
  const context = [...params.getAll("context"), params.get("text")].slice(-LONGEST_CONTEXT);
  return ({ text, people }, time) => linkTo("sentence", {
    text,
    context: asContext && time === "later" ? context : null,
    ...people,
    k: params.get("k"),
    relations: params.get("relations"),
    from,
  });
}

function trail(params) {
  const before = params.getAll("from");
  const steps = before.map((query, index) => {
    const step = valuesOf(new URLSearchParams(query));
    const href = linkTo("sentence", { ...step, from: before.slice(0, index) });
    return html("li", {}, html("a", { href, click: returnWherePossible }, step.text?.[0] ?? "…"));
  });
  return steps.length > 0 && html("nav", { class: "trail", "aria-label": "Earlier events" },
    html("ol", {}, steps, html("li", { "aria-current": "step" }, params.get("text"))));
}
