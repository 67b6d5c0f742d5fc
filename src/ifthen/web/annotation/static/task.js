// Adds drafts, shortcuts and sending without leaving the page. The form works without them.

const PATIENCE_MS = 30_000;
const NOT_SENT =
  "Your answer could not be sent. What you typed is still here: try again in a moment.";

const form = document.querySelector("#task");
const message = document.querySelector("#message");
const inputs = [...form.querySelectorAll("input:not([type=hidden])")];
const draftKey = `draft ${form.dataset.worker} ${form.elements.task.value}`;
const knownKey = `knows ${form.dataset.worker} ${document.title}`;
const storage = openStorage();

function openStorage() {
  try {
    return localStorage;
  } catch {
    return null; // The browser is set to block it.
  }
}

function saveDraft() {
  const values = inputs.map((input) => (input.type === "text" ? input.value : input.checked));
  storage?.setItem(draftKey, JSON.stringify(values));
}

function restoreDraft() {
  const values = JSON.parse(storage?.getItem(draftKey) ?? "[]");
  if (values.length !== inputs.length) return;
  inputs.forEach((input, at) => (input[input.type === "text" ? "value" : "checked"] = values[at]));
}

/** Focus the next field, or with `leaveGroup` the next question. */
function moveOn(from, leaveGroup) {
  const group = from.closest("fieldset");
  const next = inputs
    .slice(inputs.indexOf(from) + 1)
    .find((input) => input.offsetParent && !(leaveGroup && group.contains(input)));
  (next ?? form.querySelector("button")).focus();
}

function onKey(event) {
  const { key, target } = event;
  if (event.isComposing || event.altKey) return;
  if (key === "Enter" && event.repeat) {
    // A key that is held down must not go on into the next task.
  } else if (event.ctrlKey || event.metaKey) {
    if (key !== "Enter") return;
    form.requestSubmit();
  } else if (!inputs.includes(target)) {
    return;
  } else if (key === "Enter" && target.type !== "checkbox") {
    moveOn(target, target.type === "radio" || !target.value.trim());
  } else if (!useShortcut(target, key)) {
    return;
  }
  event.preventDefault();
}

/** Y and N only answer an open question. Otherwise, typing at a Yes goes to its answer. */
function useShortcut(target, key) {
  const choices = [...target.closest("fieldset").elements];
  const choice = choices.find((input) => input.ariaKeyShortcuts === key.toUpperCase());
  const isRadio = target.type === "radio";
  const answered = isRadio && choices.find((input) => input.checked);
  if (choice && !answered) {
    choice.click();
    if (isRadio) moveOn(choice, true);
    return true;
  }
  if (isRadio && answered?.value !== "no" && /^\S$/u.test(key)) {
    choices[0].click();
    const fields = [...target.closest(".relation").querySelectorAll(".tails input")];
    (fields.find((field) => !field.value) ?? fields.at(-1)).focus();
  }
  return false;
}

function onInput({ target }) {
  if (target.type === "checkbox" && target.checked) {
    // "None of these" and the options rule each other out.
    for (const other of inputs) if (other.name !== target.name) other.checked = false;
  }
  const card = target.closest(".card");
  const longest = Math.max(...[...card.querySelectorAll("input[type=text]")].map(({ value }) => [...value].length));
  const limit = Number(form.dataset.longest);
  mark(card, longest > limit ? `An answer has ${longest} characters, and the limit is ${limit}.` : "");
  if (!form.querySelector(".fault:not(:empty)")) message.textContent = "";
  saveDraft();
}

/** A field would run pasted lines together into one answer. Give each a field, if there are enough. */
function onPaste(event) {
  const { target, clipboardData } = event;
  const lines = clipboardData.getData("text").split("\n").map((line) => line.trim()).filter(Boolean);
  const empty = inputs.slice(inputs.indexOf(target)).filter(({ name, value }) => name === target.name && !value);
  if (target.value || lines.length < 2 || lines.length > empty.length) return;
  event.preventDefault();
  lines.forEach((line, at) => (empty[at].value = line));
  onInput(event);
}

/** Show a question's fault, or that it has none, and return the field to mend it in. */
function mark(card, fault) {
  card.querySelector(".fault").textContent = fault;
  const isWriting = !card.querySelector(".relevance") || card.querySelector("[value=yes]:checked");
  const field = (isWriting && card.querySelector(".tails input")) || card.querySelector("input");
  for (const input of card.querySelectorAll("input")) input.ariaInvalid = fault && input === field ? "true" : null;
  return field;
}

/** Post the form. Return null if it was taken, and otherwise the page that says why not. */
async function post(submitter) {
  try {
    const response = await fetch(location.pathname, {
      method: "POST",
      body: new URLSearchParams(new FormData(form, submitter)),
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.type === "opaqueredirect") return null;
    return parse(response.status < 500 ? await response.text() : "");
  } catch {
    return parse("");
  }
}

const parse = (markup) => new DOMParser().parseFromString(markup, "text/html");

function showRefusal(page) {
  message.textContent = page.querySelector("#message")?.textContent || NOT_SENT;
  const faulty = [...form.querySelectorAll(".fault")].flatMap(({ id, parentElement }) => {
    const fault = page.getElementById(id)?.textContent ?? "";
    const field = mark(parentElement, fault);
    return fault ? [field] : [];
  });
  faulty[0]?.focus({ preventScroll: true });
  (faulty[0]?.closest(".card") ?? message).scrollIntoView({ block: "nearest" });
}

async function onSubmit(event) {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  message.textContent = "";
  const refusal = await post(event.submitter);
  if (refusal) {
    form.ariaBusy = "false";
    showRefusal(refusal);
    return;
  }
  const isSkip = event.submitter?.name === "skip";
  if (!isSkip) { // The draft of a skipped task stays, since the worker can take it back.
    storage?.removeItem(draftKey);
    storage?.setItem(knownKey, "yes");
  }
  location.replace(`${location.pathname}?after=${isSkip ? form.elements.task.value : "send"}`);
}

// A click on Yes or No moves on as its key does, so that what is typed next lands in a field.
let isPointing = false;
addEventListener("pointerdown", () => (isPointing = true));
addEventListener("keydown", () => (isPointing = false), { capture: true });
form.addEventListener("click", ({ target }) => {
  if (isPointing && target.type === "radio") moveOn(target, true);
});

addEventListener("keydown", onKey);
form.addEventListener("input", onInput);
form.addEventListener("paste", onPaste);
form.addEventListener("submit", onSubmit);
history.replaceState(null, "", location.pathname); // A reload does not confirm an answer again.
restoreDraft();
// The instructions fold away once the worker has sent a task of this kind.
document.querySelector("details").open = !storage?.getItem(knownKey);
inputs[0].focus({ preventScroll: true });
