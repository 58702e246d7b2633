import { href, sitePath } from '../lib/paths.js';
import { navigate } from '../lib/router.js';

/** What a class's page does on a computer where nobody is signed in: it goes to the account page, which leads back. */
export function signInFirst() {
  navigate(href('/account', { next: `${sitePath(location.pathname)}${location.search}` }), { replace: true });
  return null;
}
