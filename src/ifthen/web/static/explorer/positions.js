// How far down each address was left, so that going back returns to the same place.

import { currentAddress } from "./address.js";

const positions = new Map();
let [shown, isReturning] = [null, false];

history.scrollRestoration = "manual"; // The browser would scroll before the results are there.

/** For a link that leads back, as the browser's own button does. */
export const returnWherePossible = () => (isReturning = true);

/** Note where the last address was left. Return where to scroll for this one, if it is a return. */
export function changeAddress() {
  const { view, params } = currentAddress();
  params.sort();
  positions.set(shown, scrollY);
  shown = `${view} ${params}`;
  const position = isReturning || history.state?.wasShown ? positions.get(shown) : undefined;
  isReturning = false;
  history.replaceState({ wasShown: true }, "");
  return position;
}
