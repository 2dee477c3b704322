// Tells which edits belong together: those made while one pointer or one key is held down.

/** @type {string | null} */
let gesture = null;

/** @param {Event} event */
function begin(event) {
  if (!(event instanceof KeyboardEvent && event.repeat))
    gesture = Math.random().toString(36).slice(2);
}

for (const type of ["pointerdown", "keydown"]) addEventListener(type, begin, { capture: true });
for (const type of ["pointerup", "keyup"])
  addEventListener(type, () => (gesture = null), { capture: true });

export const currentGesture = () => gesture;
