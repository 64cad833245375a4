// Whose page this is. The address says so, so each tab keeps to the listener that it shows.

export const listener = new URLSearchParams(location.search).get("listener") ?? "";

/**
 * A relative address would take on the page's "user:password@", which fetch refuses.
 * @param {string} path
 */
export function apiAddress(path) {
  const address = new URL(`api/${path}`, location.origin + location.pathname);
  if (listener) address.searchParams.set("listener", listener);
  return address;
}

/** @param {string} name A key of the tab's storage, which a switch of listener does not clear. */
export const ownKey = (name) => (listener ? `${name} of ${listener}` : name);
