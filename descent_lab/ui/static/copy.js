// A box of text with a Copy button. It copies by selection, since plain HTTP has no clipboard API.

const SAID_MS = 4000;

/** @param {HTMLElement} parent */
function mount(parent) {
  const root = parent.appendChild(document.createElement("div"));
  root.className = "dl-copy";
  root.innerHTML = `<strong></strong><span role="status"></span><button type="button">Copy</button><textarea readonly wrap="off" spellcheck="false"></textarea>`;
  const [, status, button] = root.children;
  const box = /** @type {HTMLTextAreaElement} */ (root.lastElementChild);
  let timer = 0;
  button.addEventListener("click", () => {
    box.focus();
    box.setSelectionRange(0, box.value.length, "backward");
    box.scrollTo(0, 0);
    const isCopied = document.execCommand("copy");
    status.textContent = isCopied ? "Copied" : "Selected: press Ctrl+C or ⌘C";
    clearTimeout(timer);
    timer = window.setTimeout(() => status.replaceChildren(), SAID_MS);
  });
  return root;
}

/** @param {{parentElement: HTMLElement, data: {label: string, text: string, rows: number}}} component */
export default function show({ parentElement, data: { label, text, rows } }) {
  const root = parentElement.querySelector(".dl-copy") ?? mount(parentElement);
  const [title, , button] = root.children;
  const box = /** @type {HTMLTextAreaElement} */ (root.lastElementChild);
  title.textContent = label;
  button.setAttribute("aria-label", `Copy ${label}`);
  box.setAttribute("aria-label", label);
  box.rows = rows;
  // Writing the same text again would drop the selection.
  if (box.value !== text) box.value = text;
}
