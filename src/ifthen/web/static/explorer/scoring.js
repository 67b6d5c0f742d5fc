// Scoring tails of one's own. The address keeps each as `score=RELATION&tail=TEXT`.

import { go, linkWith } from "./address.js";
import { post } from "./api.js";
import { byId, html, percent, typedText, withFields } from "./dom.js";

const MOST_TAILS = 8;

/** Return the section, and add its scores to `json`. */
export async function scoring({ scene, view, params, json, signal }) {
  const relations = params.getAll("score");
  const asked = params.getAll("tail").slice(0, MOST_TAILS).map((tail, at) => [relations[at], tail]);
  const scores = await Promise.all(asked.map(([relation, tail]) =>
    post("v1/score", { text: scene.inference.text, ...view, relation, tails: [tail] }, signal)
      .then(([score]) => score, (error) => ({ relation, tail, error: error.message }))));
  if (scores.length) json.scores = scores;

  const submit = withFields(({ relation, tail: typed }) => {
    byId("own-tail").value = "";
    const tail = typedText(typed);
    const others = asked.filter((pair) => pair[0] !== relation || pair[1] !== tail);
    const all = [[relation, tail], ...others].slice(0, MOST_TAILS);
    go(linkWith({ score: all.map((pair) => pair[0]), tail: all.map((pair) => pair[1]) }));
  });
  const chosen = relations[0] ?? Object.keys(scene.inference.relations)[0];
  const options = Object.entries(scene.questions).map(([name, question]) =>
    html("option", { value: name, selected: name === chosen && "" }, question));
  return html("section", { class: "card scoring", "aria-labelledby": "scoring-title" },
    html("h2", { id: "scoring-title" }, "Try an answer of your own"),
    html("form", { class: "fields", submit },
      html("select", { name: "relation", "aria-label": "Question" }, options),
      html("input", {
        id: "own-tail", name: "tail", "aria-label": "Your answer", placeholder: "to be kind",
        required: "", autocomplete: "off", dir: "auto",
      }),
      html("button", { id: "score-tail" }, "Score")),
    scores.length > 0 && html("ul", { class: "scores" }, scores.map((score) => row(score, scene))));
}

/** Carry an answer that is typed but not yet sent into the form that replaces its own. */
export function keepDraft(from, to) {
  if (!from?.elements.tail.value || !to) return;
  const { tail, relation } = from.elements;
  to.elements.tail.value = tail.value;
  to.elements.tail.setSelectionRange(tail.selectionStart, tail.selectionEnd);
  for (const option of to.elements.relation) option.selected = option.value === relation.value;
}

function row({ relation, tail, plausibility, log_prob, error }, scene) {
  const verdict = error ? html("span", { class: "failed" }, error) : [
    plausibility !== null && [
      html("meter", { value: plausibility, "aria-label": "Plausibility" }),
      html("strong", {}, `${percent(plausibility)} plausible`),
    ],
    html("span", { class: "muted" }, `log score ${log_prob.toFixed(1)}`),
  ];
  return html("li", {},
    html("span", {}, html("span", { class: "muted" }, scene.questions[relation]), " ", tail),
    html("span", { class: "verdict" }, verdict));
}
