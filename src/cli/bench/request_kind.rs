//! The kinds of request that simulated browsers make.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Move,
    TournamentMove,
    CorrespondenceMove,
    BotAnswer,
    Page,
    File,
    OfflineCheck,
    OfflineFile,
    Cookie,
    Guest,
    Socket,
    Inbox,
    HomeList,
    NewRoom,
    Match,
    Join,
    Rematch,
    ChatHistory,
    ChatLine,
    ReadMark,
    HistoryList,
    Replay,
    Review,
    Tournament,
    Round,
    Subscription,
    Push,
}

impl Kind {
    /// Each with its label in the summary.
    pub(super) const ALL: [(Kind, &str); 27] = [
        (Kind::Move, "Move"),
        (Kind::TournamentMove, "Tournament move"),
        (Kind::CorrespondenceMove, "Correspondence move"),
        (Kind::BotAnswer, "Bot's answer"),
        (Kind::Page, "Page"),
        (Kind::File, "First visit's file"),
        (Kind::OfflineCheck, "Offline copy's check"),
        (Kind::OfflineFile, "Offline copy's file"),
        (Kind::Cookie, "Cookie"),
        (Kind::Guest, "New guest"),
        (Kind::Socket, "Opening a socket"),
        (Kind::Inbox, "Inbox"),
        (Kind::HomeList, "Home page's list"),
        (Kind::NewRoom, "New room"),
        (Kind::Match, "Match"),
        (Kind::Join, "Entering a room"),
        (Kind::Rematch, "Rematch"),
        (Kind::ChatHistory, "Chat's history"),
        (Kind::ChatLine, "Chat line"),
        (Kind::ReadMark, "Chat's read mark"),
        (Kind::HistoryList, "History's list"),
        (Kind::Replay, "Replay"),
        (Kind::Review, "Review"),
        (Kind::Tournament, "Tournament"),
        (Kind::Round, "Next round"),
        (Kind::Subscription, "Push subscription"),
        (Kind::Push, "Push"),
    ];
}
