// Keeps the address bar on the current race, and notices when the user goes back to another.

/** @type {Map<string, string>} Streamlit blanks a page's query as it leaves, so remember it. */
const lastQueries = new Map();
/** @type {string | null} */
let returnedTo = null;
let timer = 0;
let framing = "";
/** @type {{page: string, query: string} | null} Where the player is on show. */
let framed = null;

addEventListener("popstate", () => {
  returnedTo = location.search.slice(1) || (lastQueries.get(location.pathname) ?? "");
});

/** The query that Back or Forward has led to, once. */
export function takeReturn() {
  const query = returnedTo;
  returnedTo = null;
  return query;
}

/** @param {string} text */
export function showFraming(text) {
  framing = text;
  if (framed?.page === location.pathname) showAddress(framed.query, true);
}

/**
 * Replaces instead of pushing, so that a drag does not fill the history. Safari allows only a few
 * such calls a second.
 * @param {string} race
 * @param {boolean} isFramed
 */
export function showAddress(race, isFramed) {
  const page = location.pathname;
  const query = [race, isFramed && framing].filter(Boolean).join("&");
  framed = isFramed ? { page, query: race } : null;
  const write = () => {
    if (location.pathname !== page || returnedTo !== null) return;
    lastQueries.set(page, query);
    if (location.search.slice(1) !== query)
      history.replaceState(history.state, "", query ? `?${query}` : page);
  };
  if (!timer) write();
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    timer = 0;
    write();
  }, 150);
}
