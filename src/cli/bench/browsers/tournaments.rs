//! One Swiss after another, with entrants who play it and onlookers who show its standings.

use std::{convert::Infallible, future::pending, sync::Arc};

use futures_util::future::try_join_all;
use serde_json::json;
use tokio::{sync::Barrier, time::Instant};
use uuid::Uuid;

use super::{
    browser::Browser,
    live_game::{load_chats, play_to_end},
    mix::Mix,
    shares::{BREAK_BETWEEN_ROUNDS, MOST_ROUNDS, ONLOOKERS_PER_ENTRANT},
    tab::Tab,
    tally::Counted,
};
use crate::cli::bench::request_kind::Kind;

/// `entrants` is even, so that nobody has a bye.
pub(super) async fn play(mix: Arc<Mix>, entrants: u32) {
    loop {
        let Err(Counted) = play_tournaments(&mix, entrants).await;
        mix.pause().await;
    }
}

async fn play_tournaments(mix: &Arc<Mix>, entrants: u32) -> Result<Infallible, Counted> {
    let mut players = arrive(mix, entrants * (1 + ONLOOKERS_PER_ENTRANT)).await?;
    let mut onlookers = players.split_off(entrants as usize);
    let organiser = Arc::clone(&onlookers[0].browser);
    let rounds = MOST_ROUNDS.min(entrants - 1);
    let break_s = (mix.run.interval * BREAK_BETWEEN_ROUNDS).as_secs();
    let swiss = json!({
        "name": "Swiss", "format": "swiss", "game": "kalah", "clock": mix.clock, "rounds": rounds, "break_s": break_s,
    });
    loop {
        let id = organiser.create(Kind::Tournament, Instant::now(), "/tournaments", swiss.clone()).await?;
        let looking_on = try_join_all(Vec::from_iter(onlookers.iter_mut().map(|tab| look_on(mix, tab, id))));
        tokio::select! {
            played = Box::pin(play_swiss(mix, &organiser, &mut players, id, rounds)) => played?,
            looked = looking_on => drop(looked?),
        }
    }
}

async fn arrive(mix: &Arc<Mix>, count: u32) -> Result<Vec<Tab>, Counted> {
    let _permit = mix.run.connecting.acquire().await;
    try_join_all(Vec::from_iter((0..count).map(|_| Tab::of_regular(mix)))).await
}

async fn look_on(mix: &Mix, tab: &mut Tab, id: Uuid) -> Result<Infallible, Counted> {
    tab.go_to_tournament(id).await?;
    tab.listen_during(pending()).await.map_err(|error| mix.tally.fault(Kind::Tournament, &error))
}

async fn play_swiss(mix: &Mix, organiser: &Browser, players: &mut [Tab], id: Uuid, rounds: u32) -> Result<(), Counted> {
    for tab in players.iter_mut() {
        tab.go_to_tournament(id).await?;
        tab.browser.post(Kind::Tournament, &format!("/tournaments/{id}/entrants"), json!({})).await?;
    }
    organiser.post(Kind::Tournament, &format!("/tournaments/{id}/start"), json!({})).await?;
    let mut due = Instant::now();
    for _ in 0..rounds {
        let waits = Vec::from_iter(players.iter_mut().map(wait_for_game));
        mix.timed(Kind::Round, due, try_join_all(waits)).await?;
        players.sort_by_key(|tab| tab.given_game);
        let (pairs, _) = players.as_chunks_mut::<2>();
        let round_end = Barrier::new(pairs.len());
        try_join_all(Vec::from_iter(pairs.iter_mut().map(|pair| play_game(mix, pair, id, &round_end)))).await?;
        due = Instant::now() + mix.run.interval * BREAK_BETWEEN_ROUNDS;
    }
    Ok(())
}

async fn wait_for_game(tab: &mut Tab) -> anyhow::Result<()> {
    tab.wait_for(|tab| tab.given_game.is_some()).await
}

/// Afterwards the two show the standings until the round is over.
async fn play_game(mix: &Mix, tabs: &mut [Tab; 2], id: Uuid, round_end: &Barrier) -> Result<(), Counted> {
    let mut slot = Instant::now() + mix.run.interval.mul_f64(1.0 + rand::random::<f64>());
    for tab in tabs.iter_mut() {
        tab.go_to_room(Instant::now(), tab.given_game.unwrap_or_default()).await?;
        tab.follow(id, json!({})).await?;
    }
    load_chats(tabs).await?;
    play_to_end(mix, Kind::TournamentMove, tabs, &mut slot).await?;
    for tab in tabs.iter_mut() {
        tab.go_to_tournament(id).await?;
    }
    let [first, second] = tabs;
    let waited = first.listen_during(second.listen_during(round_end.wait())).await;
    waited.flatten().map(drop).map_err(|error| mix.tally.fault(Kind::Tournament, &error))
}
