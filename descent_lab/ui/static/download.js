// A button that fetches a file from the server, saves it, and says so if it cannot.

const ICON = "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 16v3h14v-3";
const ATTEMPTS = 4;

/** @typedef {{label: string, name: string, address: string, type: string, disabled: boolean, isFigure: boolean}} Offer */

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

/**
 * Browsers make a PDF only by printing, so the figure gets a page of its own size.
 * @param {string} drawing
 * @param {{width: number, height: number}} size
 */
async function print(drawing, { width, height }) {
  document.querySelector(".dl-printed")?.remove();
  const page = `@page { size: ${width}px ${height}px; margin: 0 } body { margin: 0 } svg { display: block }`;
  const frame = Object.assign(document.createElement("iframe"), {
    className: "dl-printed",
    tabIndex: -1,
    srcdoc: `<!doctype html><title>figure</title><style>${page}</style>${drawing}`,
  });
  frame.style.cssText = "position: fixed; width: 0; height: 0; border: 0";
  await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
  frame.contentWindow?.print();
}

/**
 * @param {Blob} file
 * @param {Offer} offer
 */
async function deliver(file, { name, isFigure }) {
  if (isFigure) {
    const figure = JSON.parse(await file.text());
    const { width, height } = figure.layout;
    const options = { format: "svg", width, height, imageDataOnly: true };
    const drawing = await Plotly.toImage(figure, options);
    if (name.endsWith(".pdf")) return print(drawing, options);
    file = new Blob([drawing], { type: "image/svg+xml" });
  }
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {HTMLElement} root */
async function save(root) {
  const [button, problem] = root.children;
  const offer = () => /** @type {Offer} */ (offers.get(root));
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  problem.textContent = "";
  const file = await fetched(() => offer().address);
  const refusal =
    typeof file === "string"
      ? file
      : await deliver(file, offer()).catch(() => "This browser could not draw the figure.");
  button.removeAttribute("aria-busy");
  if (refusal) problem.textContent = `Nothing was saved. ${refusal}`;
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
