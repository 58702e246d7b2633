//! A tournament's settings, their defaults and their limits.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    domain::{fair_start, names::checked_name, ratings},
    rules::{Game, GameKind, OptionValue, Setup},
    support::time::{Calendar, DAY, Millis, SECOND},
    wire::{BoardSize, Clock, Code, Format, NewTournament, Problem, Seeding},
};

pub(crate) const MOST_ENTRANTS: usize = 1000;
const MOST_LATER_BOARDS: usize = 11;
const DAY_S: u32 = 86_400;
/// How far from now a start may be set. A form offers whole minutes, so the one that has begun is still good.
const START_WINDOW: RangeInclusive<Millis> = -60 * SECOND..=366 * DAY;

/// What the organiser chose, checked and with the defaults filled in. It is stored as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TournamentSettings {
    pub name: String,
    pub format: Format,
    pub setup: Setup,
    pub clock: Option<Clock>,
    /// A Swiss's number of rounds. If none was chosen, it is set at the start.
    pub rounds: Option<u32>,
    #[serde(default)]
    pub has_default_rounds: bool,
    /// An arena's length.
    pub minutes: Option<u32>,
    pub starts_at: Option<Millis>,
    #[serde(default)]
    pub rated: bool,
    /// Each pairing has a board of its own, so the setup has no start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    #[serde(default)]
    pub seeding: Seeding,
    pub games_per_pairing: u32,
    pub manual_rounds: bool,
    pub break_s: u32,
    pub show_up_s: u32,
    pub public: bool,
    pub closed: bool,
    pub chat: bool,
    /// In a series, the boards that are still to come.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub later_boards: Vec<BoardSize>,
}

impl TournamentSettings {
    pub fn new(request: NewTournament, now: Millis, calendar: &Calendar) -> Result<TournamentSettings, Problem> {
        let name = tournament_name(&request.name)?;
        let starts_at = request.starts_at.map(|date| start_time(date, now, calendar)).transpose()?;
        TournamentSettings::with_checked(name, starts_at, request)
    }

    /// Checks the rest of the request. Its own name and start are not read.
    pub(super) fn with_checked(
        name: String,
        starts_at: Option<Millis>,
        request: NewTournament,
    ) -> Result<TournamentSettings, Problem> {
        check_fit_with_format(&request)?;
        check_fit_with_series(&request)?;
        let setup = Setup::of(request.game, request.rules, request.start);
        Game::new(&setup)?;
        let setup = setup.resolved()?;
        for size in &request.later_boards {
            size.applied_to(&setup)
                .resolved()
                .map_err(|error| Code::BadRequest.because(format!("later_boards: {error}")))?;
        }
        if request.fair_start {
            fair_start::check(&setup)?;
        }
        if request.rated {
            ratings::check_settings(&setup, request.fair_start, [])?;
        }
        let show_up_s = request.show_up_s.unwrap_or(default_show_up_s(request.clock));
        Ok(TournamentSettings {
            name,
            format: request.format,
            setup,
            clock: request.clock,
            rounds: request.rounds.map(|rounds| within("rounds", rounds, 1..=30)).transpose()?,
            has_default_rounds: false,
            minutes: request.minutes.map(|minutes| within("minutes", minutes, 1..=720)).transpose()?,
            starts_at,
            rated: request.rated,
            fair_start: request.fair_start,
            seeding: request.seeding,
            games_per_pairing: within("games_per_pairing", request.games_per_pairing.unwrap_or(1), 1..=2)?,
            manual_rounds: request.manual_rounds,
            break_s: within("break_s", request.break_s.unwrap_or(10), 0..=7 * DAY_S)?,
            show_up_s: within("show_up_s", show_up_s, 1..=30 * DAY_S)?,
            public: request.public,
            closed: request.closed,
            chat: request.chat.unwrap_or(true),
            later_boards: request.later_boards,
        })
    }

    /// None unless the game is Kalah.
    pub(super) fn board_size(&self) -> Option<BoardSize> {
        let number = |name: &str| match self.setup.rules.get(name)? {
            OptionValue::Number(number) if self.setup.game == GameKind::Kalah => u8::try_from(*number).ok(),
            _ => None,
        };
        Some(BoardSize { pits: number("pits")?, seeds: number("seeds")? })
    }

    pub fn check_for_agents(&self) -> Result<(), Problem> {
        if self.setup.game != GameKind::Kalah || self.setup.rules["capture"] != "needs_opposite".into() {
            return Err(Code::BadRequest.because("agents play only Kalah with the capture rule needs_opposite"));
        }
        if self.setup.rules.contains_key("swap") {
            return Err(Code::BadRequest
                .because("agents can't play with the swap rule, since their protocol has no such move")
                .with_cause("agents_cannot_swap"));
        }
        // An agent is entered without being asked, so its games must be short.
        match self.clock {
            Some(Clock::Live { initial_s: ..=3600, increment_s: ..=60 }) if self.show_up_s <= 600 => Ok(()),
            _ => Err(Code::BadRequest
                .because("agents need a clock of at most 60 minutes plus 60 s, and show_up_s of at most 600")),
        }
    }

    pub(super) fn check_entrant_count(&self, count: usize) -> Result<(), Problem> {
        // A round robin's games grow with the square of its entrants.
        let most = if self.format == Format::RoundRobin { 100 } else { MOST_ENTRANTS };
        match count <= most {
            true => Ok(()),
            false => Err(Code::RoomFull
                .because(format!("a tournament of this format holds at most {most} entrants"))
                .with_cause("tournament_full")
                .with_value("most", most)),
        }
    }

    /// A Swiss's rounds, if the organiser chose how many.
    pub(super) fn rounds_asked(&self) -> Option<u32> {
        self.rounds.filter(|_| !self.has_default_rounds)
    }
}

pub(super) fn tournament_name(typed: &str) -> Result<String, Problem> {
    let missing = || Code::BadRequest.because("a tournament needs a name").with_cause("name_missing");
    Ok(checked_name(typed)?.ok_or_else(missing)?.to_owned())
}

pub(super) fn start_time(date: Timestamp, now: Millis, calendar: &Calendar) -> Result<Millis, Problem> {
    let at = calendar.server_time(date.as_millisecond());
    match at - now {
        wait if START_WINDOW.contains(&wait) => Ok(at),
        ..0 => Err(Code::BadRequest.because(format!("starts_at, {date}, has passed")).with_cause("start_passed")),
        _ => Err(Code::BadRequest.because("starts_at must be within a year").with_cause("start_too_far")),
    }
}

pub(super) fn default_show_up_s(clock: Option<Clock>) -> u32 {
    match clock {
        Some(Clock::Correspondence { days_per_move }) => days_per_move * DAY_S,
        _ => 60,
    }
}

pub(super) fn can_be_seeded(format: Format) -> bool {
    matches!(format, Format::Swiss | Format::Knockout)
}

fn check_fit_with_format(request: &NewTournament) -> Result<(), Problem> {
    let is_arena = request.format == Format::Arena;
    let misfit = if request.rounds.is_some() && request.format != Format::Swiss {
        "rounds is for a Swiss: in other formats the entrants decide it"
    } else if request.minutes.is_some() && !is_arena {
        "minutes is for an arena: other formats last until their rounds are played"
    } else if request.seeding == Seeding::Rating && !can_be_seeded(request.format) {
        "seeding by rating is for a Swiss or a knockout"
    } else if is_arena && request.minutes.is_none() {
        "an arena needs minutes, which is how long it runs"
    } else if is_arena && request.manual_rounds {
        "an arena has no rounds, so manual_rounds must be false"
    } else if is_arena && request.games_per_pairing.is_some_and(|games| games != 1) {
        "an arena pairs players anew for each game, so games_per_pairing must be 1"
    } else {
        return Ok(());
    };
    Err(Code::BadRequest.because(misfit))
}

fn check_fit_with_series(request: &NewTournament) -> Result<(), Problem> {
    let misfit = if request.later_boards.is_empty() {
        return Ok(());
    } else if request.later_boards.len() > MOST_LATER_BOARDS {
        format!("later_boards has at most {MOST_LATER_BOARDS} boards, not {}", request.later_boards.len())
    } else if request.game != GameKind::Kalah {
        "later_boards is for Kalah".to_owned()
    } else if request.format == Format::Knockout {
        "later_boards adds up points, which don't decide a knockout".to_owned()
    } else if request.start.is_some() || request.fair_start || request.rated {
        "later_boards can't go with start, fair_start or rated, which are for one size of board".to_owned()
    } else {
        return Ok(());
    };
    Err(Code::BadRequest.because(misfit).with_cause("series_misfit"))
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
