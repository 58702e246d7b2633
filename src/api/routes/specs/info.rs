//! What a reader meets first: the guides, and the groups of routes.

use serde_json::{Value, json};

use crate::api::API;

pub(super) const HTTP_GUIDE: &str = include_str!("http.md");
pub(super) const SOCKET_GUIDE: &str = include_str!("sockets.md");

/// In the order in which a newcomer needs them.
const TAGS: &[(&str, &str)] = &[
    ("players", "Guests, accounts, tokens and devices, and players' profiles and ratings."),
    ("rooms", "The games on offer. Open a room for yourself or for two others, and play over a socket or plain HTTP."),
    ("history", "Matches: lists, the feed of results, positions, records, exports and imports."),
    (
        "embedding",
        "Show a live board or a replay on your own page, by `/embed/{id}` in an `iframe`, or any position as a picture.",
    ),
    ("lobby", "Find an opponent by a challenge or quick pairing, and hear of your games on the event stream."),
    (
        "tournaments",
        "Run a tournament, enter it and follow it. Also the agents that connect by the Kalah Game Protocol.",
    ),
    ("bots", "Accounts for your own programs, which play and earn ratings under their own names."),
    ("engine", "Analysis of a position, reviews of a match, puzzles and lessons."),
    ("chat", "A room's chat, and muting or blocking a player."),
    ("classes", "A teacher's classes: pupils, their sign-in cards, their games and their progress."),
    ("reports", "Tell the site's moderators of a line of chat, a name, a game or a tournament."),
    ("site", "What this server is called, and what its host has turned on."),
    ("admin", "Running the site. These routes are for its moderators and administrators."),
];

/// `api` is where the API is on this server.
pub(super) fn info(guide: &str, api: &str) -> Value {
    // A checkout on Windows may have changed the line ends.
    let description = guide.replace('\r', "").replace(API, api);
    let license = json!({"name": "MIT", "url": "https://opensource.org/license/mit"});
    json!({"title": "Melonpit", "version": env!("CARGO_PKG_VERSION"), "description": description, "license": license})
}

pub(super) fn tags() -> Value {
    TAGS.iter().map(|(name, description)| json!({"name": name, "description": description})).collect()
}
