//! A tournament's settings, their defaults and their limits.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{
    domain::names::checked_name,
    rules::{Game, GameKind, Setup},
    wire::{Clock, Code, Format, NewTournament, Problem},
};

pub(crate) const MOST_ENTRANTS: usize = 1000;
const DAY_S: u32 = 86_400;

/// What the organiser chose, checked and with the defaults filled in. It is stored as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TournamentSettings {
    pub name: String,
    pub format: Format,
    pub setup: Setup,
    pub clock: Option<Clock>,
    /// A Swiss's number of rounds. If none was chosen, it is set at the start.
    pub rounds: Option<u32>,
    pub games_per_pairing: u32,
    pub manual_rounds: bool,
    pub break_s: u32,
    pub show_up_s: u32,
    pub public: bool,
    pub closed: bool,
    pub chat: bool,
}

impl TournamentSettings {
    pub fn new(request: NewTournament) -> Result<TournamentSettings, Problem> {
        let name = checked_name(&request.name)?;
        let name = name
            .ok_or_else(|| Code::BadRequest.because("a tournament needs a name").with_cause("name_missing"))?
            .to_owned();
        if request.rounds.is_some() && request.format != Format::Swiss {
            return Err(Code::BadRequest.because("rounds is for a Swiss: in other formats the entrants decide it"));
        }
        let setup = Setup::of(request.game, request.rules, request.start);
        Game::new(&setup)?;
        let default_show_up_s = match request.clock {
            Some(Clock::Correspondence { days_per_move }) => days_per_move * DAY_S,
            _ => 60,
        };
        Ok(TournamentSettings {
            name,
            format: request.format,
            setup: setup.resolved()?,
            clock: request.clock,
            rounds: request.rounds.map(|rounds| within("rounds", rounds, 1..=30)).transpose()?,
            games_per_pairing: within("games_per_pairing", request.games_per_pairing.unwrap_or(1), 1..=2)?,
            manual_rounds: request.manual_rounds,
            break_s: within("break_s", request.break_s.unwrap_or(10), 0..=7 * DAY_S)?,
            show_up_s: within("show_up_s", request.show_up_s.unwrap_or(default_show_up_s), 1..=30 * DAY_S)?,
            public: request.public,
            closed: request.closed,
            chat: request.chat.unwrap_or(true),
        })
    }

    pub fn check_for_agents(&self) -> Result<(), Problem> {
        if self.setup.game != GameKind::Kalah || self.setup.rules["capture"] != "needs_opposite".into() {
            return Err(Code::BadRequest.because("agents play only Kalah with the capture rule needs_opposite"));
        }
        // An agent can't decline or withdraw, so its games must be short.
        match self.clock {
            Some(Clock::Live { initial_s: ..=3600, increment_s: ..=60 }) if self.show_up_s <= 600 => Ok(()),
            _ => Err(Code::BadRequest
                .because("agents need a clock of at most 60 minutes plus 60 s, and show_up_s of at most 600")),
        }
    }

    /// A round robin's games grow with the square of its entrants.
    pub fn most_entrants(&self) -> usize {
        match self.format {
            Format::RoundRobin => 100,
            Format::Swiss | Format::Knockout => MOST_ENTRANTS,
        }
    }
}

fn within(name: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32, Problem> {
    match range.contains(&value) {
        true => Ok(value),
        false => Err(Code::BadRequest.because(format!(
            "{name} must be from {} to {}, not {value}",
            range.start(),
            range.end()
        ))),
    }
}
