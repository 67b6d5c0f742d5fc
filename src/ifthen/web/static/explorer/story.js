// A story as timelines: its events down the page, and a lane for each character.

import { currentAddress, go, linkTo, linkWith } from "./address.js";
import { get, post } from "./api.js";
import { correcting, correctionsIn } from "./characters.js";
import { byId, examples, html, typedText, warnings, withFields } from "./dom.js";

const COLOURS = 5;
const MOST_LANES = 3;
const LONGEST_CONTEXT = 3;
const PARTS = { motives: "Why", feelings: "Feels", wants: "Wants" };
const EXAMPLES = [
  "Ana lost her wallet. She searched the whole house. Sam found the wallet and called her. Ana thanked Sam.",
  "Omar studied all night. He passed the exam. His mother cooked him a special dinner.",
  "Mia: I broke your camera.\nBen: I lent it to you yesterday!\nMia: I will buy you a new one.",
];

const form = byId("story-form");

form.addEventListener("submit", withFields((fields) => {
  const text = typedText(fields.text);
  go(text === currentAddress().params.get("text") ? linkWith({}) : linkTo("story", { text }));
}));

export function prepare(params) {
  form.elements.text.value = params.get("text") ?? "";
}

export async function render(params, signal) {
  const text = params.get("text");
  if (text === null) {
    return { content: examples(EXAMPLES, (example) => linkTo("story", { text: example })) };
  }
  const people = correctionsIn(params);
  const [asFound, abilities] = await Promise.all([
    post("explorer/story", { text }, signal), get("explorer/abilities"),
  ]);
  const corrections = correcting(asFound.story.characters, people);
  const { story, sentences, error } = people
    ? await post("explorer/story", { text, people }, signal).catch((error) => ({ error }))
    : asFound;
  if (error) {
    if (error.code !== "invalid_input") throw error;
    return { title: text, content: [html("p", { class: "notice error", role: "alert" }, error.message), corrections] };
  }
  const linkToEvent = (step) => linkTo("sentence", {
    text: sentences[step - 1].text,
    context: abilities.views ? sentences.slice(0, step - 1).slice(-LONGEST_CONTEXT).map((one) => one.text) : null,
    ...sentences[step - 1].people,
  });
  const chosen = story.characters.find((name) => name === params.get("character"));
  const content = story.events.length
    ? [choices(story, chosen), corrections, timeline(story, chosen, linkToEvent)]
    : html("p", { class: "card" }, "No event with a person in it was found.");
  return { title: text, json: story, content: [warnings(story), content] };
}

const colourOf = (story, name) => `person-${story.characters.indexOf(name) % COLOURS}`;

const initial = (name) => html("span", { class: "badge", "aria-hidden": "true" },
  [...name.replace(/^(the|an?|my|his|her|their|our) /i, "")][0].toUpperCase());

function choices(story, chosen) {
  const choice = (name, index) => html("li", { class: name && colourOf(story, name) },
    html("a", {
      id: `character-${index}`, href: linkWith({ character: name }),
      "aria-current": name === chosen && "true",
    }, name && initial(name), name ?? "Everyone"));
  return html("ul", { class: "chips", "aria-label": "Whose timeline" },
    [undefined, ...story.characters].map(choice));
}

/** A few characters each keep to a lane. In a crowd, each event shows just those who are in it. */
function timeline(story, chosen, linkToEvent) {
  const names = chosen ? [chosen] : story.characters;
  const hasLanes = names.length <= MOST_LANES;
  const entered = new Set();
  const rows = story.events.flatMap((event) => {
    const minds = new Map(Object.entries(event.characters));
    if (chosen && !minds.has(chosen)) return [];
    for (const name of minds.keys()) entered.add(name);
    const cells = (hasLanes ? names : [...minds.keys()]).map((name) =>
      html("div", { class: entered.has(name) && `lane ${colourOf(story, name)}` },
        minds.has(name) && mind(name, minds.get(name))));
    return html("li", {}, happening(story, event, linkToEvent), html("div", { class: "lanes" }, cells));
  });
  return html("ol", { class: `timeline ${hasLanes ? "in-lanes" : ""}` }, rows);
}

function happening(story, { step, text, speaker }, linkToEvent) {
  const causes = story.links.filter((link) => link.effect === step);
  return html("div", { class: "happening" },
    html("span", { class: "step" }, step),
    html("div", {},
      html("h2", {}, html("a", { href: linkToEvent(step) }, text)),
      speaker && html("p", {}, `Said by ${speaker}`),
      causes.map(({ cause, tail }) => html("p", {}, `↳ Follows from ${cause}: ${tail}`))));
}

function mind(name, tails) {
  const parts = Object.entries(PARTS).filter(([part]) => tails[part].length);
  return html("div", { class: "mind" },
    html("h3", {}, initial(name), name),
    parts.length > 0 && html("dl", {}, parts.map(([part, label]) => [
      html("dt", {}, label),
      html("dd", {}, html("ul", { class: "tails" }, tails[part].map(({ text }) => html("li", {}, text)))),
    ])));
}
