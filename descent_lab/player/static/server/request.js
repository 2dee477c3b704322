// Asks one of the server's own routes, and puts any failure in plain words.

/**
 * @template Body
 * @param {string} address
 * @param {RequestInit} options
 * @param {(response: Response) => Promise<Body>} read
 */
export async function request(address, options, read) {
  let refusal = "The server could not be reached. Try again once the connection is back.";
  try {
    const response = await fetch(address, options);
    if (response.ok) return await read(response);
    if (response.status === 400) refusal = await response.text();
    else if (response.status === 413) refusal = "It is too large for this server.";
    else if (response.status < 502) refusal = `The server answered ${response.status}.`;
  } catch {
    // Each browser has its own words for a lost network, and none is plain.
  }
  throw new Error(refusal);
}
