use super::{
    GameKind, IllegalMove, Move, MoveList, Outcome, Position, Rules, Seat, SeatMove, Setup, SetupError, Step, Untraced,
    Variant, games::dispatch,
};

/// A game in some valid state, with all that the rules need to go on from there.
///
/// ```
/// use melonpit::rules::{Game, GameKind, Seat, Setup};
///
/// let mut game = Game::new(&Setup::new(GameKind::Kalah).with_rule("pits", 3).with_rule("seeds", 2))?;
/// while game.outcome().is_none() {
///     let seat = game.to_move().next().expect("the game is not over");
///     let first = game.legal(seat).next().expect("a seat that is to move has a move");
///     game.play(seat, first)?;
/// }
/// assert_eq!(game.legal(Seat::First).len(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game(pub(crate) Variant);

impl Game {
    /// The game before its first move.
    pub fn new(setup: &Setup) -> Result<Game, SetupError> {
        setup.variant().map(Game)
    }

    /// Which game this is.
    pub const fn kind(&self) -> GameKind {
        self.0.kind()
    }

    /// What stands on the board. It never shows a secret choice.
    pub fn position(&self) -> Position {
        dispatch!(&self.0, game => game.position())
    }

    /// The result, once the rules have ended the game.
    pub fn outcome(&self) -> Option<Outcome> {
        dispatch!(&self.0, game => game.outcome())
    }

    /// Whether the game waits for this seat. In a race, such as Sungka's opening, it may wait for both.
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
    ///
    /// ```
    /// use melonpit::rules::{Game, GameKind, Move, Seat, Setup, Step};
    ///
    /// let mut game = Game::new(&Setup::new(GameKind::Kalah))?;
    /// let steps = game.play_with_steps(Seat::First, Move::Sow(3))?;
    /// assert!(matches!(steps[..], [Step::Lift { count: 4, .. }, Step::Drop { .. }, Step::Again { .. }]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// The choice that waits, unseen, for the other seat's.
    pub fn secret(&self) -> Option<SeatMove> {
        dispatch!(&self.0, game => game.secret())
    }

    /// The game as it stood before the secret choice: all that the other seat may know.
    ///
    /// ```
    /// use melonpit::rules::{Game, GameKind, Move, Seat, SeatMove, Setup};
    ///
    /// let start = Game::new(&Setup::new(GameKind::Sungka))?;
    /// let mut game = start.clone();
    /// game.play(Seat::Second, Move::Sow(2))?;
    /// assert_eq!(game.secret(), Some(SeatMove::new(Seat::Second, Move::Sow(2))));
    /// assert_eq!(game.without_secret(), start);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn without_secret(&self) -> Game {
        let mut seen = self.clone();
        dispatch!(&mut seen.0, game => game.forget_secret());
        seen
    }

    /// Whether the seats are playing at once, rather than in turns.
    pub(crate) fn is_racing(&self) -> bool {
        dispatch!(&self.0, game => game.is_racing())
    }
}
