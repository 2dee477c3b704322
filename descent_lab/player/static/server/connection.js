// Says so while the server is away. Every page loads this, also one without a player.

import { h } from "../base/dom.js";

const HEALTH = new URL("../../../_stcore/health", import.meta.url);
const STATE = "data-test-connection-state";
/** A socket that is back within this time is not worth a word. */
const GRACE_MS = 1000;
const ANSWER_MS = 5000;
const RETRY_MS = 2000;

const banner = document.body.appendChild(h("div", { class: "dl-away", role: "status" }));
const signs = { isClosed: false, isSilent: false };
let isAsking = false;
let timer = 0;

/** Dispatches `reconnect` when Streamlit has a socket again. */
export const connection = new EventTarget();

/** Streamlit's own dialog would block the player, and tell a student to restart the server. */
function dismissDialog() {
  /** @type {HTMLElement | null} */
  const close = document.querySelector("[data-testid=stDialog] button[aria-label=Close]");
  close?.click();
}

const dialogs = new MutationObserver(dismissDialog);

function tell() {
  if (!signs.isClosed && !signs.isSilent) banner.replaceChildren();
  else if (!banner.hasChildNodes())
    banner.append(
      h("strong", {}, "The server cannot be reached."),
      " Keep this page open: it will reconnect with your race and your changes.",
    );
}

/** A network that drops leaves the socket open and silent, so ask until the server answers. */
export async function doubtServer() {
  if (isAsking) return;
  isAsking = true;
  do {
    signs.isSilent = await fetch(HEALTH, {
      cache: "no-store",
      signal: AbortSignal.timeout(ANSWER_MS),
    }).then(
      (response) => !response.ok,
      () => true,
    );
    tell();
    if (signs.isSilent) await new Promise((resume) => setTimeout(resume, RETRY_MS));
  } while (signs.isSilent);
  isAsking = false;
}

addEventListener("offline", doubtServer);

new MutationObserver(([{ target }]) => {
  if (/** @type {Element} */ (target).getAttribute(STATE) === "CONNECTED") {
    clearTimeout(timer);
    [timer, signs.isClosed, signs.isSilent] = [0, false, false];
    dialogs.disconnect();
    tell();
    connection.dispatchEvent(new Event("reconnect"));
  } else
    timer ||= window.setTimeout(() => {
      signs.isClosed = true;
      tell();
      dismissDialog();
      dialogs.observe(document.body, { childList: true, subtree: true });
    }, GRACE_MS);
}).observe(document.body, { subtree: true, attributeFilter: [STATE] });
