//! Deletes the rows that have expired. `retention.rs` has those that expire only if the host says so.

use super::feed::expired_feed;
use crate::{
    domain::free_play::MEETINGS_KEPT,
    store::db::{BatchedDelete, Store, StoreError},
    support::time::{DAY, Millis},
};

fn expired_rows(now: Millis) -> Vec<BatchedDelete> {
    vec![
        expired_feed(now),
        BatchedDelete {
            table: "idempotency_keys",
            key: "player, key",
            condition: "created_at < $1",
            parameter: Some((now - DAY).into()),
            order: "created_at",
        },
        BatchedDelete {
            table: "sightings",
            key: "room, seat",
            condition: "NOT EXISTS (SELECT 1 FROM rooms WHERE id = room)",
            parameter: None,
            order: "room",
        },
        BatchedDelete {
            table: "connected_entrants",
            key: "tournament, node",
            condition: "expires_at < $1",
            parameter: Some(now.into()),
            order: "tournament",
        },
        // Not at once: after an outage, its node renews it.
        BatchedDelete {
            table: "agent_connections",
            key: "id",
            condition: "expires_at < $1",
            parameter: Some((now - DAY).into()),
            order: "id",
        },
        BatchedDelete {
            table: "agent_seeks",
            key: "id",
            condition: "expires_at < $1",
            parameter: Some((now - DAY).into()),
            order: "id",
        },
        BatchedDelete {
            table: "agent_meetings",
            key: "player0, player1",
            condition: "met_at < $1",
            parameter: Some((now - MEETINGS_KEPT).into()),
            order: "met_at",
        },
        BatchedDelete {
            table: "node_warnings",
            key: "node",
            condition: "expires_at < $1",
            parameter: Some(now.into()),
            order: "node",
        },
        BatchedDelete {
            table: "daily_counts",
            key: "starts_at, ends_at",
            condition: "starts_at < $1",
            parameter: Some((now - 400 * DAY).into()),
            order: "starts_at",
        },
        BatchedDelete {
            table: "challenges",
            key: "id",
            condition: "changed_at < $1 AND status <> 'open' \
                        AND 1 <> (SELECT count(*) FROM rooms r WHERE r.id = challenges.fixture)",
            parameter: Some((now - DAY).into()),
            order: "changed_at",
        },
        BatchedDelete {
            table: "player_changes",
            key: "at, id, subject",
            condition: "at < $1",
            parameter: Some((now - DAY).into()),
            order: "at",
        },
        BatchedDelete {
            table: "chat",
            key: "room, at, id",
            condition: "at < $1",
            parameter: Some((now - 30 * DAY).into()),
            order: "at",
        },
        // A mark is no older than the lines that it covers.
        BatchedDelete {
            table: "inbox_marks",
            key: "player, room",
            condition: "changed_at < $1",
            parameter: Some((now - 30 * DAY).into()),
            order: "changed_at",
        },
        BatchedDelete {
            table: "sign_in_codes",
            key: "player",
            condition: "expires_at < $1",
            parameter: Some(now.into()),
            order: "player",
        },
        BatchedDelete {
            table: "invitations",
            key: "id",
            condition: "expires_at < $1",
            parameter: Some((now - 90 * DAY).into()),
            order: "expires_at",
        },
        BatchedDelete {
            table: "class_cards",
            key: "hash",
            condition: "expires_at < $1",
            parameter: Some(now.into()),
            order: "expires_at",
        },
        BatchedDelete {
            table: "friendly_games",
            key: "room",
            condition: "NOT EXISTS (SELECT 1 FROM rooms WHERE id = room)",
            parameter: None,
            order: "room",
        },
        BatchedDelete {
            table: "reports",
            key: "id",
            condition: "closed_at < $1",
            parameter: Some((now - 30 * DAY).into()),
            order: "closed_at",
        },
    ]
}

/// No index finds these, so each table is read whole. Some follow from the deletion of [`expired_rows`].
fn scattered_rows(now: Millis) -> Vec<BatchedDelete> {
    vec![
        BatchedDelete {
            table: "departures",
            key: "player",
            condition: "finished_at < $1",
            parameter: Some((now - 30 * DAY).into()),
            order: "player",
        },
        BatchedDelete {
            table: "push_subscriptions",
            key: "id",
            condition: "NOT EXISTS (SELECT 1 FROM tokens WHERE hash = token)",
            parameter: None,
            order: "id",
        },
        BatchedDelete {
            table: "pushes",
            key: "subscription, subject, kind",
            condition: "NOT EXISTS (SELECT 1 FROM push_subscriptions WHERE id = subscription) \
                        OR (kind = 'reminder' AND NOT EXISTS (SELECT 1 FROM rooms WHERE id = subject))",
            parameter: None,
            order: "subscription",
        },
        BatchedDelete {
            table: "former_pupil_names",
            key: "player",
            condition: "NOT EXISTS (SELECT 1 FROM tournament_entrants e \
                        WHERE e.player = former_pupil_names.player AND kind = 'pupil')",
            parameter: None,
            order: "player",
        },
        BatchedDelete {
            table: "report_complaints",
            key: "report, reporter",
            condition: "NOT EXISTS (SELECT 1 FROM reports WHERE id = report)",
            parameter: None,
            order: "report",
        },
        BatchedDelete {
            table: "report_players",
            key: "report, player",
            condition: "NOT EXISTS (SELECT 1 FROM reports WHERE id = report)",
            parameter: None,
            order: "report",
        },
        BatchedDelete {
            table: "report_lines",
            key: "report, at, line",
            condition: "NOT EXISTS (SELECT 1 FROM reports WHERE id = report)",
            parameter: None,
            order: "report",
        },
        // A class or a tournament may be deleted just as the one is entered in the other.
        BatchedDelete {
            table: "tournament_classes",
            key: "tournament, class",
            condition: "NOT EXISTS (SELECT 1 FROM tournaments WHERE id = tournament) \
                        OR NOT EXISTS (SELECT 1 FROM classes WHERE id = class)",
            parameter: None,
            order: "tournament",
        },
    ]
}

fn log_failure(delete: &BatchedDelete, outcome: Result<(), StoreError>) {
    if let Err(error) = outcome {
        tracing::warn!(%error, "can't delete the expired rows of {}", delete.table);
    }
}

impl Store {
    /// A table that fails is logged, and doesn't stop the others.
    pub(crate) async fn prune(&self) {
        for delete in expired_rows(self.now()) {
            log_failure(&delete, self.delete_in_batches(&delete).await);
        }
        for delete in scattered_rows(self.now()) {
            log_failure(&delete, self.delete_in_ranges(&delete).await);
        }
    }
}
