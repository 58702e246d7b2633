// The server writes these into the page's HTML, so they need no request.

export const siteName = () => document.documentElement.dataset.siteName || 'Melonpit';

/** Whether the host has given a contact or rules. */
export const hasAboutPage = () => 'hasAboutPage' in document.documentElement.dataset;
