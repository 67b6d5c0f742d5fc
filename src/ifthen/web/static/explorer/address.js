// Every view is a function of its address. That lives after the #, which browsers do not send.

export function currentAddress() {
  const [, view, query] = location.hash.match(/^(?:#\/?(\w*)\??)?(.*)$/s);
  return { view: view || "sentence", params: new URLSearchParams(query) };
}

/** Empty values are left out, and an array repeats its name. */
export function toQuery(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value].flat().filter(Boolean).map((one) => [name, one]));
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const linkTo = (view, values = {}) =>
  `#/${view === "sentence" ? "" : view}${toQuery(values)}`;

/** The current address, with some values changed. */
export function linkWith(changes) {
  const { view, params } = currentAddress();
  return linkTo(view, { ...valuesOf(params), ...changes });
}

export const valuesOf = (params) =>
  Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));

export function go(link) {
  if (link === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = link;
}
