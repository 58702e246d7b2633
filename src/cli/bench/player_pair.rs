//! Two simulated players, who play game after game, with one move due in each slot of their schedule.

use std::{sync::Arc, time::Duration};

use anyhow::bail;
use rand::seq::IndexedRandom;
use tokio::{
    sync::watch,
    time::{Instant, sleep, sleep_until},
};

use super::{
    context::{RunContext, next_slot},
    spectators::WatchedGame,
    summary::{Count, Timing},
};
use crate::{
    client::{Client, Code, Error, Event, NewRoom, Room, State},
    rules::Seat,
};

pub(super) struct PlayerPair {
    run: Arc<RunContext>,
    new_room: Arc<NewRoom>,
    /// When the next move is due. It advances by the interval however late a move is, so a stall is measured in full.
    slot: Instant,
    /// Set for the game that has spectators.
    watched: Option<watch::Sender<Option<WatchedGame>>>,
}

impl PlayerPair {
    pub(super) fn new(
        run: Arc<RunContext>,
        new_room: Arc<NewRoom>,
        slot: Instant,
        watched: Option<watch::Sender<Option<WatchedGame>>>,
    ) -> PlayerPair {
        PlayerPair { run, new_room, slot, watched }
    }

    pub(super) async fn play(mut self, servers: [Client; 2]) -> anyhow::Result<()> {
        let run = Arc::clone(&self.run);
        let mut players = None;
        let mut has_arrived = false;
        loop {
            let opening = async {
                let _permit = if has_arrived { None } else { run.connecting.acquire().await.ok() };
                self.open(&servers, &mut players).await
            };
            let Some(opened) = run.stop.run_until_cancelled(Box::pin(opening)).await else { return Ok(()) };
            if !std::mem::replace(&mut has_arrived, true) {
                run.metrics.arrive();
            }
            let (count, pause) = match opened {
                Ok(rooms) => {
                    self.play_game(rooms).await?;
                    continue;
                }
                Err(Error::Refused(problem)) if problem.code == Code::RateLimited => {
                    (Count::RefusedRooms, Duration::from_millis(problem.retry_after_ms.unwrap_or(0)))
                }
                Err(Error::Refused(problem)) if problem.code != Code::Unavailable => bail!(problem),
                Err(_) => (Count::FailedRooms, Duration::ZERO),
            };
            run.metrics.count(count);
            run.stop.run_until_cancelled(sleep(pause + Duration::from_millis(rand::random_range(500..1500)))).await;
        }
    }

    /// Opening is not retried, so that a refusal is counted. Joining is, so that no room is left with one player.
    async fn open(&self, servers: &[Client; 2], players: &mut Option<[Client; 2]>) -> Result<[Room; 2], Error> {
        let players = match players {
            Some(players) => players,
            None => {
                let tokens = self.guests(&servers[0].with_patience(Duration::ZERO)).await?;
                players.insert(Seat::each(|seat| servers[seat].with_token(&tokens[seat])))
            }
        };
        let began = Instant::now();
        let id = players[0].with_patience(Duration::ZERO).open_room(&self.new_room).await?.id;
        let (first, second) = tokio::try_join!(players[0].join(id), players[1].join(id))?;
        self.run.metrics.time(Timing::Opening, began.elapsed());
        Ok([first, second])
    }

    /// One address may make only so many guests. After that, guests are reused in several games at once.
    async fn guests(&self, server: &Client) -> Result<[String; 2], Error> {
        let make = async { Ok([server.create_guest(None).await?.token, server.create_guest(None).await?.token]) };
        let made = make.await;
        let mut pairs = self.run.guest_tokens.lock();
        match made {
            Err(Error::Refused(problem)) if problem.code == Code::RateLimited => {
                pairs.choose(&mut rand::rng()).cloned().ok_or(Error::Refused(problem))
            }
            made => made.inspect(|pair| pairs.push(pair.clone())),
        }
    }

    /// Returns when the game or the run is over.
    async fn play_game(&mut self, mut rooms: [Room; 2]) -> anyhow::Result<()> {
        let run = Arc::clone(&self.run);
        let timing = if self.watched.is_some() { Timing::WatchedMove } else { Timing::Move };
        // Skip the slots that passed while there was no game.
        self.slot = next_slot(self.slot, run.interval);
        self.announce(&rooms[0], None);

        let _playing = run.metrics.playing();
        let stopped = run.stop.cancelled();
        tokio::pin!(stopped);
        let mut latest: Option<Box<State>> = None;
        // The seat that has yet to see the move which was played in this turn.
        let mut awaited: Option<(Seat, u32)> = None;
        let mut offline = [None, None];
        loop {
            let mover = latest.as_ref().and_then(|state| state.to_move.first().copied()).filter(|_| awaited.is_none());
            let [first, second] = &mut rooms;
            let (seat, event) = tokio::select! {
                event = first.next() => (Seat::First, event?),
                event = second.next() => (Seat::Second, event?),
                () = sleep_until(self.slot), if mover.is_some() => {
                    if let (Some(mover), Some(state)) = (mover, &latest) {
                        let Some(&mv) = state.legal[mover].choose(&mut rand::rng()) else { bail!("no legal move") };
                        self.announce(&rooms[mover], Some((state.turn, self.slot)));
                        rooms[mover].play(state, mv)?;
                        awaited = Some((mover.other(), state.turn));
                    }
                    continue;
                }
                () = &mut stopped => {
                    if awaited.is_some() && self.slot.elapsed() > run.interval {
                        run.metrics.count(Count::StalledGames);
                        run.metrics.time(timing, self.slot.elapsed());
                    }
                    return Ok(());
                }
            };
            match event {
                // Thousands of sockets are closing, which is no part of the measurement.
                _ if run.stop.is_cancelled() => {}
                Event::State(state) => {
                    if awaited.take_if(|(awaited, turn)| *awaited == seat && *turn < state.turn).is_some() {
                        run.metrics.time(timing, self.slot.elapsed());
                        self.slot += run.interval;
                    }
                    // A game that ends by a timeout leaves the turn as it was, and the awaited move unplayed.
                    if state.result.is_some() && awaited.is_none_or(|(awaited, _)| awaited == seat) {
                        run.metrics.count(Count::FinishedGames);
                        return Ok(());
                    }
                    if latest.as_ref().is_none_or(|latest| latest.seq < state.seq) {
                        latest = Some(state);
                    }
                }
                Event::Disconnected(_) => offline[seat] = Some(run.metrics.offline()),
                Event::Reconnected(_) => offline[seat] = None,
                Event::Delayed(_) => run.metrics.count(Count::DelayedMoves),
                Event::Refused(problem) if problem.code == Code::NotPlaying => {}
                Event::Refused(problem) => bail!("a legal move was refused: {problem}"),
                Event::Presence(_) | Event::Unknown(_) => {}
            }
        }
    }

    /// Publishes the room and its last move to the spectators. Only a change of room wakes them.
    fn announce(&self, room: &Room, last_move: Option<(u32, Instant)>) {
        if let Some(watched) = &self.watched {
            let room = room.id();
            watched.send_if_modified(|watched| {
                watched.replace(WatchedGame { room, last_move }).is_none_or(|old| old.room != room)
            });
        }
    }
}
