import { loadStrings } from './lib/i18n.js';
import { mountParts, startRouter } from './lib/router.js';
import { services } from './routes.js';
import { buildShell, mastheadSlot } from './shell/shell.js';

const shell = loadStrings('lib/strings').then(buildShell);
startRouter(shell).then(() => mountParts(services, mastheadSlot, undefined));
