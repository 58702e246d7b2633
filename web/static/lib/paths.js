// This code is served in a file of {base}/static/{version}/bundle/.
const files = new URL('..', import.meta.url);
const base = new URL('../..', files).pathname.slice(0, -1);

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * A path on this server, under its base path. Blank values are left out.
 * @type {(path: string, query?: Query) => string}
 */
export function href(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== '');
  const search = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return base + path + (search && `?${search}`);
}

/**
 * The inverse of `href`, or null for a path outside the site.
 * @param {string} pathname
 */
export function sitePath(pathname) {
  return `${pathname}/`.startsWith(`${base}/`) ? pathname.slice(base.length).replace(/\/+$/, '') || '/' : null;
}

/**
 * The address of a file in web/static.
 * @param {string} name
 */
export const fileUrl = (name) => new URL(name, files).href;

/** The id of the room that is open, if one is. */
export const openRoomId = () => /\/r\/([\w-]+)$/.exec(location.pathname)?.[1];

/** The account page, which leads back to the open room. */
export const accountHref = () => href('/account', { room: openRoomId() });
