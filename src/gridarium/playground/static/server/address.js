// The address bar, which holds the set-up on show: #world=life&preset=acorn&rule=B36/S23&seed=7.

/** @import {Command, State} from "../protocol.js" */

/**
 * Writes a state's set-up into the address bar, and its world into the page's title.
 * @param {State} state
 */
export function showAddress({ world, preset, address }) {
  const query = new URLSearchParams({ world });
  if (preset) query.set("preset", preset);
  for (const [name, value] of Object.entries(address)) query.set(name, String(value));

  // A slash is allowed here, and a rule such as B36/S23 is easier to read with it.
  const hash = `#${String(query).replaceAll("%2F", "/")}`;
  if (hash !== location.hash) history.replaceState(null, "", hash);
  sessionStorage.setItem("address", hash);

  const capitalized = world[0].toUpperCase() + world.slice(1);
  document.title = `${capitalized} · Gridarium`;
}

/** Whether the address differs from the one that this page last wrote. */
export function isAddressNew() {
  return location.hash !== sessionStorage.getItem("address");
}

/**
 * The command that starts the address's set-up, or null if it names none of these worlds.
 * @param {string[]} worlds
 * @returns {Command | null}
 */
export function commandInAddress(worlds) {
  const query = new URLSearchParams(location.hash.slice(1));
  const { world, preset, ...settings } = Object.fromEntries(query);
  if (!worlds.includes(world)) return null;
  return { type: "start", name: world, preset: preset ?? null, settings };
}
