// Who is who in a sentence, and whose view is taken.

import { linkWith } from "./address.js";
import { byId, html } from "./dom.js";

const VARIABLES = ["PersonX", "PersonY", "PersonZ"];
const VOICES = { speaker: "The speaker", listener: "The listener" };
const NOBODY = Object.fromEntries(VARIABLES.map((variable) => [variable, null]));

const fields = byId("people-form").elements;

/** The people whom the address names, or null to let the server guess. */
export function peopleIn(params) {
  const named = VARIABLES.filter((variable) => params.get(variable));
  return named.length ? Object.fromEntries(named.map((name) => [name, params.get(name)])) : null;
}

/** With `keepTyped`, a name that was typed while the answer was on its way stays. */
export function showPeople(people, { keepTyped = false } = {}) {
  for (const variable of VARIABLES) {
    const typed = keepTyped && isEdited(variable) ? fields[variable].value : null;
    fields[variable].defaultValue = people?.[variable] ?? "";
    fields[variable].value = typed ?? fields[variable].defaultValue;
  }
}

const isEdited = (variable) => fields[variable].value !== fields[variable].defaultValue;

export function swapPeople() {
  [fields.PersonX.value, fields.PersonY.value] = [fields.PersonY.value, fields.PersonX.value];
}

/** The address's values for what was typed. An earlier choice lasts while the text has its names. */
export function chosenPeople(params, text) {
  const isThere = (name) => text.toLowerCase().includes(name.toLowerCase());
  const names = VARIABLES.map((variable) => fields[variable].value.trim());
  if (VARIABLES.some(isEdited) || (peopleIn(params) && names.every(isThere))) {
    const kept = names.map((name, at) => (isEdited(VARIABLES[at]) || isThere(name) ? name : null));
    return { ...asPeople(kept), about: null };
  }
  const about = params.get("about");
  return { ...NOBODY, about: about && (Object.hasOwn(VOICES, about) || isThere(about)) ? about : null };
}

const asPeople = (names) => Object.fromEntries(VARIABLES.map((variable, at) => [variable, names[at]]));

/** Return a function from a name to the address of their view. Corrections stay, in a new order. */
export function viewLinks({ people }, params, abilities) {
  const names = Object.values(people);
  const unscored = { score: null, tail: null }; // They answered questions about someone else.
  return (name) => {
    if (name === people.PersonX) return linkWith({});
    const isReordered = names.includes(name) && (peopleIn(params) || !abilities.views);
    return linkWith(isReordered
      ? { ...unscored, ...asPeople([name, ...names.filter((other) => other !== name)]) }
      : { ...unscored, ...NOBODY, about: name });
  };
}

export function viewChoices({ text, people }, params, abilities, linkToView) {
  const told = [text, ...params.getAll("context")].join(" ").toLowerCase();
  const isVoice = (name) => abilities.views && Object.values(VOICES).some((voice) => voice.toLowerCase() === name);
  const choice = (name, label, variable, isCurrent) =>
    html("li", { class: variable && `person-${VARIABLES.indexOf(variable)}` },
      html("a", { id: `view-${encodeURIComponent(name)}`, href: linkToView(name), "aria-current": isCurrent && "true" },
        variable && html("span", { class: "badge", "aria-hidden": "true" }, variable.at(-1)), label));
  const named = Object.entries(people)
    .filter(([, name]) => !isVoice(name))
    .sort(([, one], [, other]) => told.indexOf(one.toLowerCase()) - told.indexOf(other.toLowerCase()))
    .map(([variable, name]) => choice(name, name, variable, variable === "PersonX"));
  const voices = Object.entries(abilities.views ? VOICES : {}).map(([voice, label]) =>
    choice(voice, label, null, params.get("about") === voice || people.PersonX === label.toLowerCase()));
  return named.length + voices.length > 1 && html("nav", { class: "views", "aria-labelledby": "views-title" },
    html("span", { id: "views-title" }, "Whose view"), html("ul", { class: "chips" }, named, voices));
}
