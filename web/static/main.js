import { loadStrings } from './lib/i18n.js';
import { mountParts, startRouter } from './lib/router.js';
import { services } from './registry.js';
import { buildShell, mastheadSlot } from './ui/shell.js';

const shell = loadStrings('common').then(buildShell);
startRouter(shell).then(() => mountParts(services, mastheadSlot, undefined));
