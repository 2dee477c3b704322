// A button that fetches a file from the server, saves it, and says so if it cannot.

const ICON = "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 16v3h14v-3";
const ATTEMPTS = 4;

/** @typedef {{label: string, name: string, address: string, type: string, disabled: boolean}} Offer */

/** @type {WeakMap<Element, Offer>} A new connection brings a new address for the same button. */
const offers = new WeakMap();

/** @param {() => string} address */
async function fetched(address) {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    try {
      const response = await fetch(new URL(address(), location.href));
      if (response.ok) return await response.blob();
      if (response.status === 400) return await response.text();
    } catch {
      // The server may be restarting, or the page moving to another replica.
    }
    if (attempt < ATTEMPTS) await new Promise((resume) => setTimeout(resume, 1500 * attempt));
  }
  return "The server could not be reached. Try again once the page is back.";
}

/** @param {HTMLElement} root */
async function save(root) {
  const [button, problem] = root.children;
  const offer = () => /** @type {Offer} */ (offers.get(root));
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  problem.textContent = "";
  const file = await fetched(() => offer().address);
  button.removeAttribute("aria-busy");
  if (typeof file === "string") {
    problem.textContent = `Nothing was saved. ${file}`;
    return;
  }
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: offer().name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {HTMLElement} parent */
function mount(parent) {
  const root = parent.appendChild(document.createElement("div"));
  root.className = "dl-download";
  root.innerHTML = `<button type="button"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICON}"/></svg><span></span></button><p role="alert"></p>`;
  root.children[0].addEventListener("click", () => save(root));
  return root;
}

/** @param {{parentElement: HTMLElement, data: Offer}} component */
export default function show({ parentElement, data }) {
  const root = parentElement.querySelector(".dl-download") ?? mount(parentElement);
  const button = /** @type {HTMLButtonElement} */ (root.children[0]);
  offers.set(root, data);
  button.children[1].textContent = data.label;
  Object.assign(button, { disabled: data.disabled, className: data.type });
}
