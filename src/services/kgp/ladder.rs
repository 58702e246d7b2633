//! Glicko-2 for the agents that have a token, from their free play with each other and with the built-in bots.

use std::time::Duration;

use skillratings::glicko2::Glicko2Rating;
use uuid::Uuid;

use super::Agents;
use crate::{
    domain::{bots::bot_level, ratings::after_game, room::Room},
    rules::{Reason, Seat},
    store::{StoreError, Tx},
    support::paging::{bad_cursor, cut_page, page_size},
    wire::{FreePlay, Ladder, Problem},
};

const RATE_EVERY: Duration = Duration::from_secs(1);
const RATED_AT_ONCE: u32 = 500;

/// The built-in bots are the ladder's fixed points.
fn bot_rating(level: u8) -> Glicko2Rating {
    Glicko2Rating { rating: 600.0 + 200.0 * f64::from(level), deviation: 60.0, ..Glicko2Rating::new() }
}

/// For seat 0. A timeout means that a server died, so it isn't rated. Nor is a game in which a seat never moved.
fn rated_half_points(room: &Room) -> Option<u8> {
    let result = room.result.filter(|_| room.have_both_moved())?;
    match result.reason {
        Reason::Score | Reason::Forfeit | Reason::Abandoned => result.half_points(Seat::First),
        _ => None,
    }
}

async fn rate(tx: &mut Tx, players: [Uuid; 2], half_points: u8) -> Result<(), StoreError> {
    let mut ratings = players.map(|player| bot_level(player).map(bot_rating));
    // Locks are taken in order of id.
    for seat in if players[0] < players[1] { [0, 1] } else { [1, 0] } {
        ratings[seat] = ratings[seat].or(tx.lock_agent_rating(players[seat]).await?);
    }
    if let [Some(first), Some(second)] = ratings {
        let [first, second] = after_game([first, second], half_points);
        tx.rate_agent(players[0], first).await?;
        tx.rate_agent(players[1], second).await?;
    }
    Ok(())
}

impl Agents {
    pub(super) async fn keep_rating(self) {
        loop {
            tokio::time::sleep(RATE_EVERY).await;
            // Whatever fails is still there next time.
            self.rate_finished_games().await.ok();
        }
    }

    /// A game that can't be read waits for its repair, and those after it don't wait for it.
    async fn rate_finished_games(&self) -> Result<(), StoreError> {
        let mut after = Uuid::nil();
        loop {
            let ids = self.store.unrated_agent_games(after, RATED_AT_ONCE).await?;
            let Some(&last) = ids.last() else { return Ok(()) };
            self.rate_games(&ids).await?;
            after = last;
        }
    }

    async fn rate_games(&self, ids: &[Uuid]) -> Result<(), StoreError> {
        for room in self.store.rooms(ids).await?.into_iter().flatten() {
            let mut tx = self.store.begin().await?;
            if tx.take_agent_game(room.id).await?
                && let [Some(first), Some(second)] = room.players
                && let Some(half_points) = rated_half_points(&room)
            {
                rate(&mut tx, [first, second], half_points).await?;
            }
            tx.commit().await?;
        }
        Ok(())
    }

    pub(crate) async fn ladder(&self, limit: Option<u32>, cursor: Option<&str>) -> Result<Ladder, Problem> {
        let size = page_size(limit)?;
        let options = &self.options;
        let skip = cursor.map_or(Ok(0), str::parse::<u32>).map_err(|_| bad_cursor())?;
        let mut agents = self.store.ladder(skip, size + 1).await?;
        let next = cut_page(&mut agents, size, |_| (skip + size).to_string());
        let freeplay = FreePlay {
            pits: options.kgp_pits,
            seeds: options.kgp_seeds,
            move_s: self.move_time().as_secs_f64(),
            tcp_port: options.kgp_listen.map(|address| address.port()),
        };
        Ok(Ladder { agents, next, freeplay })
    }
}
