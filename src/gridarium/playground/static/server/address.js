// The address bar holds the set-up on show: #world=life&preset=acorn&rule=B36/S23&seed=7.

/** @import {State} from "../protocol.js" */

/** @param {State} state */
export function showAddress({ world, preset, address }) {
  const parts = Object.entries({ world, ...(preset ? { preset } : {}), ...address });
  const query = new URLSearchParams(parts.map(([name, value]) => [name, String(value)]));
  const hash = `#${String(query).replaceAll("%2F", "/")}`;
  if (hash !== location.hash) history.replaceState(null, "", hash);
  sessionStorage.setItem("address", hash);
  document.title = `${world[0].toUpperCase()}${world.slice(1)} · Gridarium`;
}

/** Whether the address is not the one that this page last wrote. */
export function isAddressNew() {
  return location.hash !== sessionStorage.getItem("address");
}

/**
 * The command that starts what the address names, if it names one of these worlds.
 * @param {string[]} worlds
 */
export function addressed(worlds) {
  const { world, preset, ...settings } = Object.fromEntries(
    new URLSearchParams(location.hash.slice(1)),
  );
  if (!worlds.includes(world)) return null;
  return { type: "start", name: world, preset: preset ?? null, settings };
}
