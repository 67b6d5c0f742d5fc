// Shows the view that the address names, or why it cannot.
//
// A view has `prepare(params)`, which fills its form, and `render(params, signal)`, which gives
// `{content}` and, if there is something to share, `{title, json, picture}`.

import { currentAddress } from "./address.js";
import { ApiError, get, setToken } from "./api.js";
import { byId, html, replace, withFields } from "./dom.js";
import * as graph from "./graph.js";
import { changeAddress } from "./positions.js";
import { keepDraft } from "./scoring.js";
import * as sentence from "./sentence.js";
import { offerToShare } from "./sharing.js";
import * as story from "./story.js";

const VIEWS = { sentence, story, graph };

const results = byId("results");
let loading = new AbortController();
let shownTitle;

async function show() {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const position = changeAddress();
  const { view, params } = currentAddress();
  const name = Object.hasOwn(VIEWS, view) ? view : "sentence";
  switchTo(name, { isBlank: params.size === 0 });
  VIEWS[name].prepare(params);
  results.ariaBusy = "true";
  byId("status").textContent = "Working…";
  const page = await VIEWS[name].render(params, signal).catch(failure);
  if (!signal.aborted) present(page, position);
}

function switchTo(name, { isBlank }) {
  if (byId(name).hidden || document.body.classList.contains("blank") !== isBlank) {
    if (results.contains(document.activeElement)) results.focus({ preventScroll: true });
    replace(results);
    offerToShare({});
  }
  document.body.classList.toggle("blank", isBlank);
  byId("people-form").hidden = true;
  for (const tab of document.querySelectorAll("[data-tab]")) {
    byId(tab.dataset.tab).hidden = tab.dataset.tab !== name;
    tab.ariaCurrent = tab.dataset.tab === name ? "page" : null;
  }
}

/** Focus stays on a control that is still there, and otherwise goes to the top of the results. */
function present(page, position) {
  const isNew = page.title !== shownTitle;
  shownTitle = page.title;
  const focused = results.contains(document.activeElement) && document.activeElement;
  const draft = byId("own-tail")?.form;
  replace(results, page.content).ariaBusy = "false";
  keepDraft(draft, byId("own-tail")?.form);
  offerToShare(page);
  document.title = page.title ? `${page.title.slice(0, 80)} · ifthen` : "ifthen";
  byId("status").textContent = page.title ? `Showing results for ${page.title.slice(0, 80)}` : "";
  const successor = focused && ((focused.id && byId(focused.id)) || results);
  if (successor) successor.focus({ preventScroll: true });
  if (position !== undefined || isNew || successor === results) scrollTo(0, position ?? 0);
}

function failure(error) {
  if (error.code === "unauthorized") return { content: tokenForm() };
  if (!(error instanceof ApiError) && error.name !== "AbortError") reportError(error);
  const retry = error.isPassing && html("button", { class: "small", click: show }, "Try again");
  return {
    content: html("div", { class: "notice error", role: "alert" }, html("p", {}, error.message), retry),
  };
}

function tokenForm() {
  const submit = withFields(({ token }) => {
    setToken(token.trim());
    show();
  });
  return html("form", { class: "card token", submit },
    html("h2", {}, "This server needs a token"),
    html("p", { class: "muted", role: "alert" },
      "The token is missing or wrong. Whoever started the server has it."),
    html("div", { class: "fields" },
      html("input", {
        id: "token", name: "token", type: "password", "aria-label": "Token", required: "",
        pattern: " *[!-~]+ *", autocomplete: "current-password",
      }),
      html("button", { class: "primary" }, "Continue")));
}

addEventListener("hashchange", show);
show();
get("healthz").then((server) => {
  byId("model").textContent = `${server.model} ·`;
  document.querySelector("[data-tab=graph]").hidden = !server.graph;
}, console.warn);
