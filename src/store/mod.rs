//! All SQL, behind methods named for what they mean.
//!
//! `journal` imports `queries`, and both import `db`. Each file adds its own methods to [`Store`] and [`Tx`]. Those
//! that take SQL are `pub(in crate::store)`, so no other layer can run a statement.

mod db;
mod journal;
mod queries;

pub(crate) use db::{CopyProgress, Draft, Restore, Role, Store, StoreError, Tx, database_is_down};
pub(crate) use journal::{
    append::{Append, Appended},
    handle::{Journal, PendingAppend},
};
pub(crate) use queries::{
    accounts::Login,
    agent_connections::AgentConnection,
    all_logs::AllLogs,
    backup_state::FailedBackup,
    certificates::{CertificateId, CertificateRow, FailedOrder},
    challenges::Seek,
    changes::Change,
    chat::ChatRow,
    class_rules::PupilInChat,
    counts::Counted,
    departures::Departure,
    directory::{ListedPlayer, PlayerFilter},
    feed::{FeedEntry, FeedPlace},
    followers::TournamentStamp,
    heads::NextEvent,
    history_search::{Ending, MatchQuery, Visibility},
    idempotency::IdempotencyClaim,
    imports::Fingerprint,
    invitations::InvitationRecord,
    last_seen::LastSeen,
    lessons::MOST_LESSONS,
    lobby::RoomHead,
    logs::Log,
    overview::{DayBounds, DayCount, RoomActivity},
    players::{PlayerKind, PlayerRecord, SecretHash},
    progress::ProgressQuery,
    push_subscriptions::PushSubscription,
    pushes::QueuedPush,
    ratings::RankedRating,
    repair::{Indexed, Repair},
    report_queue::ReportList,
    reports::ReportedThing,
    retention::Expiring,
    reviews::{KeptReview, ReviewAttempt},
    rooms::{Reschedule, RoomList},
    scoped_tokens::ScopedTokenRecord,
    seating::Seating,
    totals::Tally,
    tournaments::{Rounds, TournamentList},
};
