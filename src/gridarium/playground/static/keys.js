// Keyboard shortcuts.

/** @param {Record<string, (() => void) | undefined>} shortcuts By `event.key`, in lower case. */
export function watchKeys(shortcuts) {
  document.addEventListener("keydown", (event) => {
    const shortcut = shortcuts[event.key.toLowerCase()];
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || belongsToField(event))
      return;
    // Otherwise Space would also press whichever button was clicked last.
    event.preventDefault();
    if (!(event.repeat && event.key === " ")) shortcut();
  });
}

/** @param {KeyboardEvent} event */
function belongsToField({ target, key }) {
  if (!(target instanceof HTMLInputElement)) return false;
  return target.type === "text" || (target.type === "checkbox" && key === " ");
}
