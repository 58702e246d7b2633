use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::{Fixture, MatchSummary};
use crate::rules::GameKind;

/// Where to read the feed from, and what to hear of. A blank value is the same as none.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct FeedFilter {
    /// The `next` of the page before, or `now` to skip all that has ended so far. Left out, the feed is read from the
    /// oldest match that it keeps.
    pub cursor: Option<String>,
    /// How many seconds to wait while there is nothing new. Left out, it is 25 with a page's `next`, and otherwise 0.
    #[param(maximum = 25)]
    pub wait_s: Option<u32>,
    /// The most to give, of `matches` and `called_off` together. 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
    /// If true, only the rooms that the caller opened with `reserved`. It needs a token.
    pub my_fixtures: Option<bool>,
    /// Only this player's.
    pub player: Option<Uuid>,
    /// Only this game.
    #[param(inline)]
    pub game: Option<GameKind>,
    /// Only rated games, or only unrated ones.
    pub rated: Option<bool>,
    /// Only this tournament's games.
    pub tournament: Option<Uuid>,
    /// If true, only agents' free play, which is otherwise left out.
    pub free_play: Option<bool>,
}

/// What has ended since a cursor. Both lists are empty if nothing came in time.
#[derive(Serialize, ToSchema)]
pub(crate) struct FeedPage {
    /// Oldest first.
    pub matches: Vec<MatchSummary>,
    /// The fixtures that were declined, were cancelled or have expired, oldest first. Only a fixture's opener and its
    /// players hear of it.
    pub called_off: Vec<Fixture>,
    /// The `cursor` of the next request. Store it once this page has been dealt with.
    pub next: String,
    /// Whether the next request has more to read at once.
    pub more: bool,
    /// True if the database has gone back to before the cursor, as after a restore. The feed goes on from what is left.
    /// Results that were heard before may have been undone, or may come again.
    pub went_back: bool,
}
