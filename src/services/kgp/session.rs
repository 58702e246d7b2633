//! One agent's connection, from the greeting to the last `goodbye`.

use std::{convert::Infallible, time::Duration};

use futures_util::{FutureExt, future::OptionFuture};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{
    Agents,
    admission::Admission,
    channel::{Channel, SessionEnd, Transport},
    line::{Line, board, quoted},
    profile::Profile,
    turn::{AgentSeat, Request},
};
use crate::{
    domain::bots::BOT_LEVELS,
    rules::{Outcome, Position, Reason},
    services::players::ShownToken,
    store::{AgentSeek, TournamentActivity},
    support::{
        net::Address,
        time::{Millis, SECOND},
    },
    wire::{Code, Player, Problem, State},
};

const MODE_WAIT: Duration = Duration::from_secs(60);
const SEARCH_EVERY: Duration = Duration::from_millis(250);
const CATCH_UP_FOR: Duration = Duration::from_millis(20);
const KEEP_ALIVE_EVERY: Duration = Duration::from_secs(15);
/// A tournament keeps its agents from free play between rounds, unless it has stood still for this long.
const RESERVED_FOR: Millis = 600 * SECOND;
const ABORTED: Outcome = Outcome::no_winner(Reason::Aborted);

struct Session<'a, L> {
    agents: &'a Agents,
    address: Address,
    channel: Channel<'a, L>,
    admission: Admission,
    profile: Profile,
    /// The player, and the profile that it was made from.
    identity: Option<(Player, Profile)>,
    wants_games: bool,
    seek: Option<AgentSeek>,
    /// A room that was found, until the seat in it is taken.
    found: Option<Uuid>,
    game: Option<AgentSeat>,
    request: Option<Request>,
    /// It rises with each win in free play, and falls with each loss.
    bot_level: u8,
}

impl Agents {
    /// Returns when the agent has gone, or has been sent away.
    pub(crate) async fn serve(
        &self,
        transport: &mut impl Transport,
        address: Address,
        header: ShownToken,
        stopping: &CancellationToken,
    ) {
        let mut session = Session {
            agents: self,
            address,
            channel: Channel::new(transport),
            admission: Admission::new(header),
            profile: Profile::default(),
            identity: None,
            wants_games: false,
            seek: None,
            found: None,
            game: None,
            request: None,
            bot_level: *BOT_LEVELS.start(),
        };
        let end = stopping.run_until_cancelled(session.run_while_allowed()).await;
        if let Some(Err(SessionEnd::Refused(cause) | SessionEnd::ShutOut(cause))) = &end {
            session.channel.send_error(None, cause).await.ok();
        }
        if !matches!(end, Some(Err(SessionEnd::Gone))) {
            session.channel.send(None, "goodbye").await.ok();
        }
        let is_own_doing = !matches!(end, None | Some(Err(SessionEnd::ShutOut(_))));
        // If this fails, the game's clock ends it.
        session.leave_free_play(is_own_doing).await.ok();
    }
}

impl<L: Transport> Session<'_, L> {
    async fn run_while_allowed(&mut self) -> Result<Infallible, SessionEnd> {
        let agents = self.agents;
        tokio::select! {
            biased;
            () = agents.settings.wait_until(|settings| !settings.agents) => {
                Err(SessionEnd::ShutOut("the host has turned agents off".to_owned()))
            }
            end = self.run() => end,
        }
    }

    async fn run(&mut self) -> Result<Infallible, SessionEnd> {
        self.channel.transport.send("kgp 1 0 1\r\n".to_owned()).await.ok_or(SessionEnd::Gone)?;
        let mode_due = Instant::now() + MODE_WAIT;
        let [mut game_search, mut keep_alive] = [SEARCH_EVERY, KEEP_ALIVE_EVERY].map(|period| {
            let mut timer = interval(period);
            timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
            timer.reset();
            timer
        });
        loop {
            let deadline = OptionFuture::from(self.request.as_ref().map(|request| sleep_until(request.deadline)));
            let next_state = OptionFuture::from(self.game.as_mut().map(AgentSeat::next_state));
            tokio::select! {
                line = self.channel.read_line() => self.handle_line(&line?).await?,
                Some(state) = next_state => self.follow(state).await?,
                Some(()) = deadline => self.time_is_up().await?,
                _ = game_search.tick(), if self.wants_games => self.tick().await?,
                _ = keep_alive.tick() => self.channel.transport.keep_alive().await.ok_or(SessionEnd::Gone)?,
                () = sleep_until(mode_due), if !self.wants_games => {
                    return Err(SessionEnd::Refused(format!("no mode was chosen within {} s", MODE_WAIT.as_secs())));
                }
            }
        }
    }

    /// What fails here is tried again at the next tick.
    async fn tick(&mut self) -> Result<(), SessionEnd> {
        let needs_member = match self.admission.check(self.agents, &self.profile).await {
            Ok(needs_member) => needs_member,
            Err(problem) if problem.code == Code::Forbidden => return Err(SessionEnd::ShutOut(problem.detail)),
            Err(_) => return Ok(()),
        };
        match self.look_for_game(needs_member).await {
            Ok(Some(opponent)) => self.introduce(&opponent).await,
            Err(problem) if problem.code == Code::Forbidden => Err(SessionEnd::Refused(problem.detail)),
            _ => Ok(()),
        }
    }

    async fn handle_line(&mut self, text: &str) -> Result<(), SessionEnd> {
        let line = match Line::parse(text) {
            Ok(line) => line,
            Err(cause) => return self.channel.send_error(None, cause).await,
        };
        // An answer to a request that has had its `stop` is ignored.
        let request = self.request.as_mut().filter(|request| line.answers.is_none_or(|id| id == request.id));
        match (line.name.as_str(), line.arguments.as_slice()) {
            ("move", pit) => request.into_iter().for_each(|request| request.choice = Some(pit.join(" "))),
            ("yield", _) if request.is_some() => self.stop_and_move().await?,
            ("set", [option, value @ ..]) => self.profile.set(option, &value.join(" ")),
            ("mode", [mode]) if mode.eq_ignore_ascii_case("freeplay") => {
                self.wants_games = true;
                self.channel.send(line.id, "ok").await?;
            }
            ("mode", _) => return Err(SessionEnd::Refused("unsupported mode: the only one is freeplay".to_owned())),
            ("ping", _) => drop(self.channel.send(line.id, "pong").await?),
            ("goodbye", _) => return Err(SessionEnd::Gone),
            ("yield" | "set" | "pong" | "ok" | "error", _) => {}
            _ => self.channel.send_error(line.id, "unknown command").await?,
        }
        Ok(())
    }

    async fn stop(&mut self) -> Result<Option<Request>, SessionEnd> {
        let Some(request) = self.request.take() else { return Ok(None) };
        self.channel.send(Some(request.id), "stop").await?;
        Ok(Some(request))
    }

    async fn stop_and_move(&mut self) -> Result<(), SessionEnd> {
        if let (Some(request), Some(game)) = (self.stop().await?, &self.game) {
            game.play_choice(self.agents, request).await;
        }
        Ok(())
    }

    /// Moves that arrived in time count, though this task may have been too busy to read them.
    async fn time_is_up(&mut self) -> Result<(), SessionEnd> {
        let began = Instant::now();
        while began.elapsed() < CATCH_UP_FOR
            && let Some(line) = self.channel.read_line().now_or_never()
        {
            self.handle_line(&line?).await?;
        }
        self.stop_and_move().await
    }

    /// `state` is None if the room connection was dropped, and then the seat is taken again.
    async fn follow(&mut self, state: Option<Box<State>>) -> Result<(), SessionEnd> {
        if self.request.as_ref().is_some_and(|request| !state.as_ref().is_some_and(|state| request.stands_in(state))) {
            self.stop().await?;
        }
        let (Some(game), Some(state)) = (&mut self.game, state) else {
            self.found = self.game.take().map(|game| game.room);
            return Ok(());
        };
        if let Some(result) = state.result {
            let step = result.winner.map_or(0, |winner| if winner == game.seat { 1 } else { -1 });
            self.bot_level = self.bot_level.saturating_add_signed(step).clamp(*BOT_LEVELS.start(), *BOT_LEVELS.end());
            self.game = None;
        } else if game.wants_move(&state)
            && let Position::Mancala(position) = &state.position
        {
            let id = self.channel.send(None, &format!("state {}", board(position, game.seat))).await?;
            self.request = Some(game.request(id, &state));
        }
        Ok(())
    }

    /// Gives the opponent when a game begins. A tournament's game comes before free play, even in its midst.
    async fn look_for_game(&mut self, needs_member: bool) -> Result<Option<Player>, Problem> {
        let Agents { store, rooms, limits, .. } = self.agents;
        let player = self.player(needs_member).await?;
        limits.storage.set_address(player.id, self.address);
        let is_between_games = self.game.is_none() && self.seek.is_none();
        if is_between_games && store.player_record(player.id).await?.is_none_or(|record| record.is_banned) {
            return Err(Code::Forbidden.because("the host has banned this agent"));
        }
        let has_token = self.identity.as_ref().is_some_and(|(_, profile)| profile.has_token());
        let activity = match has_token && self.game.as_ref().is_none_or(|game| game.is_free_play) {
            true => store.tournament_activity(player.id, store.now() - RESERVED_FOR).await?,
            false => TournamentActivity::Free,
        };
        match (&self.game, activity) {
            (Some(game), TournamentActivity::Playing { .. }) => {
                return rooms.end(game.room, ABORTED).await.map(|()| None);
            }
            (Some(_), _) => return Ok(None),
            (None, _) if self.found.is_some() => {}
            (None, TournamentActivity::Playing { room }) => {
                self.leave_free_play(false).await?;
                self.found = Some(room);
            }
            (None, TournamentActivity::AwaitingGame) => {
                self.leave_free_play(false).await?;
                self.found = None;
            }
            (None, TournamentActivity::Free) => {
                if self.seek.is_none() {
                    limits.storage.admit_bulk(player.id)?;
                }
                self.found = self.agents.seek(&mut self.seek, player.id, self.bot_level).await?
            }
        }
        let Some(room) = self.found else { return Ok(None) };
        let taken = AgentSeat::take(self.agents, room, &player).await;
        // A room that the database has lost is not worth another try.
        if !taken.as_ref().is_err_and(|problem| problem.code != Code::NotFound) {
            self.found = None;
        }
        let (game, opponent) = taken?;
        self.game = Some(game);
        Ok(opponent)
    }

    /// What the agent has said of itself takes effect between games.
    async fn player(&mut self, needs_member: bool) -> Result<Player, Problem> {
        let is_busy = self.game.is_some() || self.found.is_some();
        let earlier = match &self.identity {
            Some((player, profile)) if is_busy || *profile == self.profile => return Ok(player.clone()),
            Some((player, profile)) if !profile.has_token() => Some(player.id),
            _ => None,
        };
        self.leave_free_play(false).await?;
        let player = self.profile.sign_in(&self.agents.store, earlier, needs_member).await?;
        self.identity = Some((player.clone(), self.profile.clone()));
        Ok(player)
    }

    async fn introduce(&mut self, opponent: &Player) -> Result<(), SessionEnd> {
        let room = self.game.as_ref().map(|game| game.room.to_string()).unwrap_or_default();
        self.channel.send(None, &format!("set game:id {}", quoted(&room))).await?;
        self.channel.send(None, &format!("set game:opponent {}", quoted(&opponent.name))).await.map(drop)
    }

    /// Ends any seek and any game of free play. A tournament's game waits for the agent to come back.
    async fn leave_free_play(&mut self, is_own_doing: bool) -> Result<(), Problem> {
        let Agents { store, rooms, .. } = self.agents;
        if let Some(seek) = self.seek.take()
            && let Some(room) = store.end_agent_seek(seek.id).await?
        {
            rooms.end(room, ABORTED).await?;
        }
        let Some(game) = self.game.take_if(|game| game.is_free_play) else { return Ok(()) };
        let abandoned = Outcome::win(game.seat.other(), Reason::Abandoned);
        rooms.end(game.room, if is_own_doing { abandoned } else { ABORTED }).await
    }
}
