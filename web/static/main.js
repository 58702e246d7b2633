import { loadStrings } from './lib/i18n.js';
import { mountParts, startRouter } from './lib/router.js';
import { routes } from './routes.js';
import { buildShell, mastheadSlot } from './shell/shell.js';
import { guardSecondTaps } from './ui/second-tap.js';

/** Started once, after the first page shows. What they draw goes in the masthead. */
const SERVICES = [() => import('./challenges/events.js'), () => import('./outbox/sender.js')];

guardSecondTaps();
const shell = loadStrings('lib/strings').then(buildShell);
startRouter(routes, shell).then(() => mountParts(SERVICES, mastheadSlot, undefined));
