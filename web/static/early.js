// The first script to run. It begins the round trips that main.js would wait for, while that is still on its way.
import { syncCookie } from './lib/api.js';
import { loadStrings } from './lib/i18n.js';
import { isOutsider } from './lib/members.js';
import { openRoomId } from './lib/paths.js';
import { playersHere } from './lib/session.js';
import { connect } from './lib/shared-socket.js';

// main.js makes both calls again, and deals with any failure.
loadStrings('lib/strings').catch(() => {});
// A sync may sign players out, and what must hear of that is not listening yet.
if (!playersHere().length) syncCookie().catch(() => {});

if (openRoomId() && !isOutsider()) connect();
