//! Builds the services, and starts their background tasks.

use std::{sync::Arc, time::Duration};

use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::backend::Backend;
use crate::{
    api::{App, AppState},
    config::Flags,
    services::{
        analysis::Analyses,
        backups::Backups,
        bots::Bots,
        certificates::Certificates,
        chat::Chat,
        class_lists::ClassLists,
        classes::Classes,
        departures::Departures,
        embedding::Embedding,
        feed::Feed,
        fixtures::Fixtures,
        health::Health,
        history::History,
        kgp::Agents,
        limits::Limits,
        lobby::Lobby,
        overview::Overview,
        players::Players,
        practice::Practice,
        push::Push,
        reports::Reports,
        retention::Retention,
        rooms::{RoomCharges, Rooms},
        settings::Settings,
        table_builds::TableBuilds,
        takedowns::Takedowns,
        tournaments::Tournaments,
    },
    store::CertificateId,
    support::{background::BackgroundTasks, heavy_reads::HeavyReads, open_files::OpenFiles},
};

pub(super) async fn build_app(
    flags: Flags,
    Backend { store, journal, bus, metrics, .. }: &Backend,
    table_builds: Arc<TableBuilds>,
) -> anyhow::Result<App> {
    let limits = Arc::new(Limits::new(flags.limits));
    let settings = Settings::load(store.clone(), flags.settings).await?;
    let timeouts = flags.timeouts.into();
    let rooms = Rooms::new(store.clone(), journal.clone(), bus.clone(), timeouts, limits.clone(), metrics.clone());
    let players = Arc::new(Players::new(store.clone(), limits.clone(), settings.clone()));
    let lobby = Arc::new(Lobby::new(store.clone(), rooms.clone(), players.clone(), limits.clone(), bus.clone()));
    let tournaments = Arc::new(Tournaments::new(
        store.clone(),
        rooms.clone(),
        limits.clone(),
        settings.clone(),
        HeavyReads::start()?,
    ));
    let classes =
        Arc::new(Classes::new(store.clone(), rooms.clone(), players.clone(), tournaments.clone(), limits.clone()));
    let departures =
        Arc::new(Departures::new(store.clone(), players.clone(), tournaments.clone(), classes.clone(), rooms.clone()));
    let push = Push::start(store.clone(), rooms.clone(), limits.clone(), metrics.clone(), &flags.site).await?;
    let heavy_reads = HeavyReads::start()?;
    let certificates = match flags.ports.domain.clone() {
        Some(domain) => {
            let id = CertificateId { domain, directory: flags.acme_directory.to_string() };
            Some(Arc::new(Certificates::load(store.clone(), metrics.clone(), id).await?))
        }
        None => None,
    };
    let bots = Box::new(Bots::start(table_builds.clone(), &limits)?);
    rooms.set_observers(vec![lobby.observer(), bots, tournaments.observer(), Box::new(RoomCharges)]);
    let chat = Arc::new(Chat::new(store.clone(), rooms.clone(), bus.clone(), limits.clone(), settings.clone()));
    let takedowns = Arc::new(Takedowns::new(store.clone(), rooms.clone(), players.clone(), tournaments.clone()));
    let history = History::new(store.clone(), rooms.clone(), heavy_reads.clone(), settings.clone());
    Ok(Arc::new(AppState {
        reports: Reports::new(
            store.clone(),
            rooms.clone(),
            players.clone(),
            chat.clone(),
            tournaments.clone(),
            takedowns.clone(),
            limits.clone(),
        ),
        takedowns,
        chat,
        push: Arc::new(push),
        embedding: Embedding::new(store.clone(), rooms.clone(), history.clone(), settings.clone(), heavy_reads.clone()),
        history,
        feed: Feed::new(store.clone(), heavy_reads.clone(), settings.clone()),
        fixtures: Arc::new(Fixtures {
            store: store.clone(),
            rooms: rooms.clone(),
            players: players.clone(),
            limits: limits.clone(),
            heavy_reads: heavy_reads.clone(),
        }),
        overview: Overview::new(store.clone(), heavy_reads, bus.clone(), metrics.incidents.clone()),
        backups: Backups::new(store.clone(), flags.backups, metrics.backups.clone()),
        class_lists: ClassLists::start()?,
        analyses: Analyses::start(settings.clone(), store.clone(), table_builds, metrics)?,
        kgp: Agents::new(
            store.clone(),
            rooms.clone(),
            players.clone(),
            limits.clone(),
            settings.clone(),
            departures.clone(),
            flags.kgp,
        ),
        departures,
        practice: Practice::new(store.clone(), limits.clone()),
        health: Health::new(rooms.clone(), bus.clone(), metrics.clone()),
        certificates,
        rooms,
        players,
        lobby,
        tournaments,
        classes,
        limits,
        metrics: metrics.clone(),
        site: flags.site,
        settings,
        heartbeat: Duration::from_millis(flags.heartbeat as u64),
        stopping: CancellationToken::new(),
        connections: TaskTracker::new(),
        open_files: OpenFiles::count(),
    }))
}

pub(super) fn spawn_tasks(app: &App, backend: &Backend, tasks: &mut BackgroundTasks) {
    if let Some(certificates) = &app.certificates {
        tasks.spawn("certificates", certificates.clone().keep_renewing());
    }
    backend.spawn_tasks(tasks);
    app.rooms.spawn_tasks(tasks);
    let changes = &app.players.changes;
    changes.subscribe("settings", app.settings.clone(), tasks);
    changes.subscribe("players in rooms", Arc::new(app.rooms.clone()), tasks);
    changes.subscribe("players in chat", app.chat.clone(), tasks);
    changes.subscribe("players in inboxes", app.lobby.clone(), tasks);
    changes.subscribe("players in tournaments", app.tournaments.clone(), tasks);
    app.backups.spawn_tasks(tasks);
    app.departures.spawn_tasks(tasks);
    let retention =
        Retention { store: backend.store.clone(), settings: app.settings.clone(), departures: app.departures.clone() };
    retention.spawn_tasks(tasks);
    app.players.spawn_tasks(backend.journal.clone(), tasks);
    app.lobby.spawn_tasks(tasks);
    app.fixtures.spawn_tasks(tasks);
    app.feed.spawn_tasks(tasks);
    app.chat.spawn_tasks(tasks);
    app.overview.spawn_tasks(tasks);
    app.push.spawn_tasks(app.connections.clone(), tasks);
    app.tournaments.spawn_tasks(tasks);
    app.classes.spawn_tasks(tasks);
    app.kgp.spawn_tasks(tasks);
}
