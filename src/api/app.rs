//! What every handler is given. The store is not among it: only services call that.

use std::{sync::Arc, time::Duration};

use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    config::Site,
    services::{
        analysis::Analyses, backups::Backups, certificates::Certificates, chat::Chat, class_lists::ClassLists,
        classes::Classes, departures::Departures, embedding::Embedding, feed::Feed, fixtures::Fixtures, health::Health,
        history::History, kgp::Agents, limits::Limits, lobby::Lobby, overview::Overview, players::Players,
        practice::Practice, push::Push, reports::Reports, rooms::Rooms, settings::Settings, takedowns::Takedowns,
        tournaments::Tournaments,
    },
    support::{metrics::Metrics, open_files::OpenFiles},
};

/// The path under which the API is served.
pub(super) const API: &str = "/api/v1";

pub(crate) type App = Arc<AppState>;

pub(crate) struct AppState {
    pub rooms: Rooms,
    pub players: Arc<Players>,
    pub lobby: Arc<Lobby>,
    pub chat: Arc<Chat>,
    pub reports: Reports,
    pub takedowns: Arc<Takedowns>,
    pub push: Arc<Push>,
    pub tournaments: Arc<Tournaments>,
    pub classes: Arc<Classes>,
    pub fixtures: Arc<Fixtures>,
    pub history: History,
    pub embedding: Arc<Embedding>,
    pub feed: Feed,
    pub backups: Arc<Backups>,
    pub class_lists: ClassLists,
    pub analyses: Arc<Analyses>,
    pub practice: Practice,
    pub kgp: Agents,
    pub departures: Arc<Departures>,
    pub health: Health,
    pub overview: Arc<Overview>,
    /// None without a domain.
    pub certificates: Option<Arc<Certificates>>,

    pub limits: Arc<Limits>,
    pub metrics: Metrics,
    pub site: Site,
    pub settings: Arc<Settings>,
    /// How often a quiet socket is pinged.
    pub heartbeat: Duration,
    pub stopping: CancellationToken,
    /// The tasks of connections and sockets, which a stopping server waits for.
    pub connections: TaskTracker,
    pub open_files: OpenFiles,
}
