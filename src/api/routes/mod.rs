//! The handlers, in a file for each feature.

mod accounts;
mod agent_entries;
mod analysis;
mod backups;
mod blocks;
mod bot_accounts;
mod certificate;
mod chat;
mod class_games;
mod class_lists;
mod class_pupils;
mod classes;
pub(super) mod cookie;
mod embedding;
mod entrants;
mod event_socket;
mod feed;
mod fixtures;
mod history;
mod imports;
mod invitations;
pub(super) mod kgp;
mod lobby;
mod merge;
mod moderation;
mod overview;
mod pictures;
mod players;
mod practice;
pub(super) mod probes;
mod profiles;
mod progress;
mod push;
mod reports;
mod room_socket;
mod rooms;
mod scoped_tokens;
mod series;
mod settings;
mod shared_socket;
mod site;
pub(super) mod specs;
mod staff;
mod takedowns;
mod tournament_socket;
mod tournaments;

use utoipa_axum::router::OpenApiRouter;

use super::App;

/// Everything under `/api/v1` that OpenAPI describes.
pub(super) fn documented_routes() -> OpenApiRouter<App> {
    let features = [
        players::routes(),
        accounts::routes(),
        invitations::routes(),
        cookie::routes(),
        merge::routes(),
        bot_accounts::routes(),
        scoped_tokens::routes(),
        profiles::routes(),
        staff::routes(),
        moderation::routes(),
        lobby::routes(),
        chat::routes(),
        blocks::routes(),
        reports::routes(),
        takedowns::routes(),
        push::routes(),
        rooms::routes(),
        shared_socket::routes(),
        fixtures::routes(),
        history::routes(),
        embedding::routes(),
        pictures::routes(),
        feed::routes(),
        imports::routes(),
        class_lists::routes(),
        analysis::routes(),
        tournaments::routes(),
        tournament_socket::routes(),
        entrants::routes(),
        agent_entries::routes(),
        series::routes(),
        classes::routes(),
        class_pupils::routes(),
        class_games::routes(),
        progress::routes(),
        practice::routes(),
        backups::routes(),
        kgp::routes(),
        overview::routes(),
        certificate::routes(),
        site::routes(),
        settings::routes(),
    ];
    features.into_iter().fold(OpenApiRouter::new(), OpenApiRouter::merge)
}
