//! One agent's connection, from the greeting to the last `goodbye`: its commands, and its timers.

use std::{convert::Infallible, time::Duration};

use futures_util::{FutureExt, future::OptionFuture};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};
use tokio_util::sync::CancellationToken;

use super::{
    Agents,
    admission::Admission,
    channel::{Channel, SessionEnd, Transport},
    contestant::Contestant,
    games::Games,
    line::Line,
    liveness::Liveness,
    profile::Profile,
    verify::Exercise,
};
use crate::{services::players::ShownToken, support::net::Address, wire::Code};

const MODE_WAIT: Duration = Duration::from_secs(60);
const SEARCH_EVERY: Duration = Duration::from_millis(250);
const CATCH_UP_FOR: Duration = Duration::from_millis(20);
const KEEP_ALIVE_EVERY: Duration = Duration::from_secs(15);

/// What a transport knows of a new connection.
pub(crate) struct Arrival {
    pub address: Address,
    /// From a WebSocket's upgrade.
    pub header: ShownToken,
    /// The site's address, as this agent's author would open it.
    pub site_url: String,
    /// How long the agent may be silent before it is pinged.
    pub heartbeat: Duration,
}

enum Mode {
    FreePlay,
    Verify(Exercise),
}

struct Session<'a, L> {
    agents: &'a Agents,
    address: Address,
    channel: Channel<'a, L>,
    liveness: Liveness,
    admission: Admission,
    profile: Profile,
    mode: Option<Mode>,
    contestant: Contestant<'a>,
    games: Games<'a>,
}

impl Agents {
    /// Returns when the agent has gone, or has been sent away.
    pub(crate) async fn serve(&self, transport: &mut impl Transport, arrival: Arrival, stopping: &CancellationToken) {
        let mut session = Session {
            agents: self,
            address: arrival.address,
            channel: Channel::new(transport),
            liveness: Liveness::new(arrival.heartbeat, self.move_time()),
            admission: Admission::new(arrival.header),
            profile: Profile::default(),
            mode: None,
            contestant: Contestant::new(self, arrival.address),
            games: Games::new(self, arrival.site_url),
        };
        let end = stopping.run_until_cancelled(session.run_while_allowed()).await;
        if let Some(Err(SessionEnd::Refused(cause) | SessionEnd::ShutOut(cause))) = &end {
            session.channel.send_error(None, cause).await.ok();
        }
        if !matches!(end, Some(Err(SessionEnd::Gone))) {
            session.channel.send(None, "goodbye").await.ok();
        }
        let is_own_doing = !matches!(end, None | Some(Err(SessionEnd::ShutOut(_))));
        session.contestant.leave(&mut session.games, is_own_doing).await;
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
        let [mut ticks, mut keep_alive] = [SEARCH_EVERY, KEEP_ALIVE_EVERY].map(|period| {
            let mut timer = interval(period);
            timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
            timer.reset();
            timer
        });
        loop {
            let deadline = OptionFuture::from(self.games.deadline().map(sleep_until));
            let has_mode = self.mode.is_some();
            tokio::select! {
                line = self.channel.read_line() => self.handle_line(&line?).await?,
                ended = self.games.follow() => {
                    if let Some((seat, result)) = ended.filter(|(seat, _)| seat.is_free_play) {
                        self.contestant.free_play.note_end(&seat, result);
                        ticks.reset_immediately();
                    }
                }
                Some(()) = deadline => self.time_is_up().await?,
                _ = ticks.tick(), if has_mode => self.tick().await?,
                silence = self.liveness.silence(), if has_mode => {
                    silence?;
                    self.channel.send(None, "ping").await?;
                }
                _ = keep_alive.tick() => self.channel.transport.keep_alive().await.ok_or(SessionEnd::Gone)?,
                () = sleep_until(mode_due), if !has_mode => {
                    return Err(SessionEnd::Refused(format!("no mode was chosen within {} s", MODE_WAIT.as_secs())));
                }
            }
            self.games.proceed(&mut self.channel).await?;
        }
    }

    /// What fails here is tried again at the next tick.
    async fn tick(&mut self) -> Result<(), SessionEnd> {
        let Some(needs_member) = self.admit().await? else { return Ok(()) };
        if matches!(self.mode, Some(Mode::FreePlay))
            && let Err(problem) = self.contestant.look_for_games(&mut self.games, &self.profile, needs_member).await
            && problem.code == Code::Forbidden
        {
            return Err(SessionEnd::Refused(problem.detail));
        }
        Ok(())
    }

    /// Whether the agent is let in only by a member's token. None if that can't be told now.
    async fn admit(&mut self) -> Result<Option<bool>, SessionEnd> {
        match self.admission.check(self.agents, &self.profile).await {
            Err(problem) if problem.code == Code::Forbidden => Err(SessionEnd::ShutOut(problem.detail)),
            checked => Ok(checked.ok()),
        }
    }

    async fn handle_line(&mut self, text: &str) -> Result<(), SessionEnd> {
        self.liveness.note_line();
        let line = match Line::parse(text) {
            Ok(line) => line,
            Err(cause) => return self.channel.send_error(None, cause).await,
        };
        let request = self.games.request_for(&line);
        match (line.name.as_str(), line.arguments.as_slice()) {
            ("move", pit) => request.into_iter().for_each(|request| request.choice = Some(pit.join(" "))),
            ("yield", _) if request.is_some() => self.games.stop_and_move(&mut self.channel).await?,
            ("set", [option, value @ ..]) => self.set(&line, &option.to_lowercase(), value.join(" ")).await?,
            ("mode", words) => self.choose_mode(&line, &words.join(" ").to_lowercase()).await?,
            ("solution", _) => match &mut self.mode {
                Some(Mode::Verify(exercise)) => exercise.mark(&mut self.channel, &line).await?,
                _ => self.channel.send_error(line.id, "a solution needs the mode verify").await?,
            },
            ("ping", _) => drop(self.channel.send(line.id, "pong").await?),
            ("goodbye", _) => return Err(SessionEnd::Gone),
            ("yield" | "set" | "pong" | "ok" | "error", _) => {}
            _ => self.channel.send_error(line.id, "unknown command").await?,
        }
        Ok(())
    }

    async fn set(&mut self, line: &Line, option: &str, value: String) -> Result<(), SessionEnd> {
        match option {
            "auth:token" if value.is_empty() => {
                self.channel.send_error(line.id, "auth:token must not be empty").await?
            }
            "auth:forget" => {
                if let Err(problem) = self.profile.forget(self.agents, &value, self.address).await {
                    self.channel.send_error(line.id, &problem.detail).await?;
                }
            }
            "info:comment" => {
                if let Some(request) = self.games.request_for(line) {
                    request.comment = Some(value);
                }
            }
            _ => self.profile.set(option, &value),
        }
        Ok(())
    }

    async fn choose_mode(&mut self, line: &Line, name: &str) -> Result<(), SessionEnd> {
        let refuse = |cause: &str| Err(SessionEnd::Refused(cause.to_owned()));
        match (name, &self.mode) {
            ("freeplay", None | Some(Mode::FreePlay)) => {
                self.mode = Some(Mode::FreePlay);
                self.channel.send(line.id, "ok").await.map(drop)
            }
            ("verify", None) => {
                self.admit().await?;
                self.mode = Some(Mode::Verify(Exercise::set(&mut self.channel).await?));
                Ok(())
            }
            ("freeplay" | "verify", Some(_)) => refuse("the mode has been chosen, and can't be changed"),
            _ => refuse("unsupported mode: there are freeplay and verify"),
        }
    }

    /// Moves that arrived in time count, though this task may have been too busy to read them.
    async fn time_is_up(&mut self) -> Result<(), SessionEnd> {
        let began = Instant::now();
        while began.elapsed() < CATCH_UP_FOR
            && let Some(line) = self.channel.read_line().now_or_never()
        {
            self.handle_line(&line?).await?;
        }
        self.games.stop_and_move(&mut self.channel).await
    }
}
