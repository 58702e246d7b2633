use std::{borrow::Cow, fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};
use utoipa::ToSchema;

use super::{
    IllegalMove, Move, MoveList, OptionSpec, Outcome, Position, Seat, SeatMove, Setup, SetupError, Start, Step, Trace,
    Untraced,
    games::{kalah::Kalah, sungka::Sungka, watermelon::Watermelon},
    options::{Resolved, canonical},
};

/// Which game is played. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GameKind {
    /// The game sold as "Mancala".
    Kalah,
    /// The Philippine mancala.
    Sungka,
    /// Watermelon Chess.
    Watermelon,
}

impl GameKind {
    /// Every game.
    pub const ALL: &[GameKind] = &[GameKind::Kalah, GameKind::Sungka, GameKind::Watermelon];

    /// The name on the wire.
    pub const fn name(self) -> &'static str {
        match self {
            GameKind::Kalah => "kalah",
            GameKind::Sungka => "sungka",
            GameKind::Watermelon => "watermelon",
        }
    }

    /// The name for people.
    pub const fn title(self) -> &'static str {
        match self {
            GameKind::Kalah => "Kalah",
            GameKind::Sungka => "Sungka",
            GameKind::Watermelon => "Watermelon Chess",
        }
    }

    /// The options that a setup of this game may set.
    pub const fn options(self) -> &'static [OptionSpec] {
        match self {
            GameKind::Kalah => Kalah::OPTIONS,
            GameKind::Sungka => Sungka::OPTIONS,
            GameKind::Watermelon => Watermelon::OPTIONS,
        }
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

impl FromStr for GameKind {
    type Err = SetupError;

    /// Takes the name or the title, in any letter case.
    fn from_str(text: &str) -> Result<GameKind, SetupError> {
        let name = canonical(text);
        let is_named = |game: &GameKind| game.name() == name || canonical(game.title()) == name;
        GameKind::ALL.iter().copied().find(is_named).ok_or_else(|| {
            let known = GameKind::ALL.iter().map(|game| game.name()).collect::<Vec<_>>().join(", ");
            SetupError(format!("unknown game {text:?}: the games are {known}"))
        })
    }
}

impl<'de> Deserialize<'de> for GameKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<GameKind, D::Error> {
        Cow::<str>::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// What each game provides.
pub(crate) trait Rules: Clone {
    const OPTIONS: &'static [OptionSpec];

    fn new(options: &Resolved, start: Option<&Start>) -> Result<Self, SetupError>;
    fn position(&self) -> Position;
    fn outcome(&self) -> Option<Outcome>;
    /// False for both seats once the game is over.
    fn is_to_move(&self, seat: Seat) -> bool;
    /// The moves of a seat that is to move, in ascending order.
    fn moves(&self, seat: Seat) -> MoveList;
    /// Why a seat that is to move can't play this. Ok exactly for [`Rules::moves`].
    fn check(&self, seat: Seat, mv: Move) -> Result<(), IllegalMove>;
    /// Plays one of [`Rules::moves`].
    fn play_unchecked(&mut self, seat: Seat, mv: Move, trace: &mut impl Trace);

    /// The choice that waits, unseen, for the other seat's.
    fn secret(&self) -> Option<SeatMove> {
        None
    }

    /// Takes back the secret choice, if there is one.
    fn forget_secret(&mut self) {}

    /// Whether the seats are playing at once, rather than in turns.
    fn is_racing(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    Kalah(Kalah),
    Sungka(Sungka),
    Watermelon(Watermelon),
}

macro_rules! dispatch {
    ($variant:expr, $game:ident => $body:expr) => {
        match $variant {
            Variant::Kalah($game) => $body,
            Variant::Sungka($game) => $body,
            Variant::Watermelon($game) => $body,
        }
    };
}

/// A game in some valid state, with all that the rules need to go on from there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game(pub(crate) Variant);

impl Game {
    /// The game before its first move.
    pub fn new(setup: &Setup) -> Result<Game, SetupError> {
        let (options, start) = (&Resolved::new(setup.game, &setup.rules)?, setup.start.as_ref());
        Ok(Game(match setup.game {
            GameKind::Kalah => Variant::Kalah(Kalah::new(options, start)?),
            GameKind::Sungka => Variant::Sungka(Sungka::new(options, start)?),
            GameKind::Watermelon => Variant::Watermelon(Watermelon::new(options, start)?),
        }))
    }

    /// Which game this is.
    pub const fn kind(&self) -> GameKind {
        match self.0 {
            Variant::Kalah(_) => GameKind::Kalah,
            Variant::Sungka(_) => GameKind::Sungka,
            Variant::Watermelon(_) => GameKind::Watermelon,
        }
    }

    /// What stands on the board. It never shows a secret choice.
    pub fn position(&self) -> Position {
        dispatch!(&self.0, game => game.position())
    }

    /// The result, once the rules have ended the game.
    pub fn outcome(&self) -> Option<Outcome> {
        dispatch!(&self.0, game => game.outcome())
    }

    /// Whether the game waits for this seat. In a Sungka race it may wait for both.
    pub fn is_to_move(&self, seat: Seat) -> bool {
        dispatch!(&self.0, game => game.is_to_move(seat))
    }

    /// The seats that the game waits for, in order.
    pub fn to_move(&self) -> impl Iterator<Item = Seat> + use<'_> {
        Seat::BOTH.into_iter().filter(|seat| self.is_to_move(*seat))
    }

    /// The seat's moves in ascending order: none unless it is to move.
    pub fn legal(&self, seat: Seat) -> impl ExactSizeIterator<Item = Move> + use<> {
        let moves = if self.is_to_move(seat) { dispatch!(&self.0, game => game.moves(seat)) } else { MoveList::new() };
        moves.into_iter()
    }

    /// Why the seat can't play this move, if it can't.
    pub fn check(&self, seat: Seat, mv: Move) -> Result<(), IllegalMove> {
        if self.outcome().is_some() {
            return Err(IllegalMove::GameOver);
        }
        if !self.is_to_move(seat) {
            return Err(IllegalMove::NotToMove(seat));
        }
        dispatch!(&self.0, game => game.check(seat, mv))
    }

    /// Plays a move. A refused one changes nothing.
    pub fn play(&mut self, seat: Seat, mv: Move) -> Result<(), IllegalMove> {
        self.check(seat, mv)?;
        self.play_unchecked(seat, mv);
        Ok(())
    }

    /// Plays a move and reports what it did. A secret choice does nothing yet.
    pub fn play_with_steps(&mut self, seat: Seat, mv: Move) -> Result<Vec<Step>, IllegalMove> {
        self.check(seat, mv)?;
        let mut steps = Vec::new();
        dispatch!(&mut self.0, game => game.play_unchecked(seat, mv, &mut steps));
        Ok(steps)
    }

    /// Plays one of [`Game::legal`].
    pub(crate) fn play_unchecked(&mut self, seat: Seat, mv: Move) {
        dispatch!(&mut self.0, game => game.play_unchecked(seat, mv, &mut Untraced));
    }

    /// The Sungka choice that waits, unseen, for the other seat's.
    pub fn secret(&self) -> Option<SeatMove> {
        dispatch!(&self.0, game => game.secret())
    }

    /// The game as it stood before the secret choice: all that the other seat may know.
    #[must_use]
    pub fn without_secret(&self) -> Game {
        let mut seen = self.clone();
        dispatch!(&mut seen.0, game => game.forget_secret());
        seen
    }

    /// Whether Sungka's simultaneous opening is still running.
    pub(crate) fn is_racing(&self) -> bool {
        dispatch!(&self.0, game => game.is_racing())
    }
}
