use super::{
    IllegalMove, Move, MoveList, OptionSpec, Outcome, Position, ResolvedOptions, Seat, SeatMove, SetupError, Start,
    Trace,
};

/// What each game provides. The implementing type is the game's whole state.
pub(crate) trait Rules: Clone {
    /// The name for people.
    const TITLE: &'static str;
    const OPTIONS: &'static [OptionSpec];
    /// Options added since the game's release. Each is left out of a resolved setup while it has its default.
    const OPT_IN_OPTIONS: &'static [OptionSpec] = &[];

    /// The game before its first move.
    fn new(options: &ResolvedOptions, start: Option<&Start>) -> Result<Self, SetupError>;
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

    /// The game with its default options and usual start.
    fn standard() -> Self {
        Self::new(&ResolvedOptions::defaults(Self::OPTIONS), None).expect("the default options are valid")
    }

    /// The first of the seats that are to move. None once the game is over.
    fn first_to_move(&self) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.is_to_move(*seat))
    }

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
