//! Judging a player's command: it becomes an event, has no effect, or is refused.

use uuid::Uuid;

use super::{CallOff, Event, Marks, Room, RoomSettings, offers::MOST_UNACCEPTED};
use crate::{
    rules::{Move, Outcome, Reason, Seat, SeatMove},
    support::time::{Millis, SECOND},
    wire::{Code, Command, OfferKind, Problem, Status},
};

/// What a judgement needs beside the log.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CommandContext {
    /// The id for the next room, should the command agree a rematch.
    pub rematch_id: Uuid,
    pub lag_ms: [u16; 2],
    /// Whether the other seat is connected, though its hold after an outage still stands.
    pub other_is_back: bool,
    /// How long until each seat may claim the game; None while its opponent is there, or if it never may.
    pub claim_in: [Option<Millis>; 2],
}

/// Why a seat may not abort or offer. Every state lists what each seat may do, so this is cheap until it is displayed.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("the game has not begun: a seat is still free")]
    Waiting,
    #[error("the game is over")]
    Over,
    #[error("a rematch follows a game that was played here and is over")]
    NothingToRepeat,
    #[error("a rematch is already agreed")]
    Rematched,
    #[error("both seats have moved: resign, or offer a draw")]
    UnderWay,
    #[error("a draw can be offered once both seats have moved")]
    NotUnderWay,
    #[error("a tournament game has no abort, takeback or rematch")]
    Tournament,
    #[error("a rated game has no takebacks")]
    Rated,
    #[error(
        "you have no move to take back; a choice in the opening race can't be, nor a move that the game began with"
    )]
    NothingToTakeBack,
    #[error("the other seat's offer is waiting for your answer")]
    Unanswered,
    #[error("you have already asked in this position")]
    AskedThisTurn,
    #[error("you have asked {MOST_UNACCEPTED} times, and may not ask again in this room")]
    AskedTooOften,
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Problem {
        let forbidden = Code::Forbidden.because(refusal);
        match refusal {
            Refusal::Waiting | Refusal::Over => Code::NotPlaying.because(refusal),
            Refusal::UnderWay => forbidden.with_cause("too_late_to_abort"),
            Refusal::Unanswered => forbidden.with_cause("offer_unanswered"),
            Refusal::AskedThisTurn | Refusal::AskedTooOften => forbidden.with_cause("asked_already"),
            _ => forbidden.with_cause("not_in_this_game"),
        }
    }
}

impl Room {
    /// The seat that a joining player has, or can take.
    pub(crate) fn seat_for(&self, player: Uuid) -> Result<Seat, Problem> {
        let unreserved = Seat::BOTH.into_iter().find(|seat| self.expected_players()[*seat].is_none());
        let free = self.expected_seat_of(player).or(unreserved);
        match (self.seat_of(player), free) {
            (Some(own), _) => Ok(own),
            (None, None) if !self.is_match() => {
                Err(Code::RoomFull.because("the seats are reserved for other players; you can watch"))
            }
            (None, None) => Err(Code::RoomFull.because("both seats are taken; you can watch")),
            (None, Some(free)) if self.status() == Status::Waiting => Ok(free),
            (None, Some(_)) => {
                Err(Code::NotPlaying.because("this room is closed; you can watch").with_cause("room_closed"))
            }
        }
    }

    /// None for a command that has already had its effect.
    pub(crate) fn judge(
        &self,
        seat: Seat,
        command: &Command,
        context: CommandContext,
    ) -> Result<Option<Event>, Problem> {
        let event = match *command {
            Command::Move { turn, ref mv } => return self.judge_move(seat, turn, mv, context),
            Command::GiveTime { given } => return self.judge_gift(seat, given),
            Command::Resign => {
                self.check_playing().map(|()| Event::End(Outcome::win(seat.other(), Reason::Resignation)))?
            }
            Command::Abort => self.judge_abort(CallOff::Declined(seat))?,
            Command::Claim => self.judge_claim(seat, context.claim_in[seat])?,
            Command::Offer { kind } => match self.offerer(kind) {
                Some(offerer) if offerer == seat => return Ok(None),
                Some(offerer) if kind != OfferKind::Takeback => acceptance(offerer, kind, context.rematch_id),
                _ => self.check_offer(seat, kind).map(|()| Event::Offer(seat, kind))?,
            },
            Command::Accept { kind } => {
                self.check_stands(seat.other(), kind).map(|()| acceptance(seat.other(), kind, context.rematch_id))?
            }
            Command::Decline { kind } => self.check_stands(seat.other(), kind).map(|()| Event::Decline(kind))?,
            Command::Withdraw { kind } => self.check_stands(seat, kind).map(|()| Event::Withdraw(kind))?,
            _ => return Err(Code::BadRequest.because("this command is not one for a seat")),
        };
        Ok(Some(event))
    }

    fn judge_move(&self, seat: Seat, turn: i64, text: &str, context: CommandContext) -> Result<Option<Event>, Problem> {
        let parsed = text.parse::<Move>();
        if parsed.as_ref().is_ok_and(|&mv| self.played.contains(turn, SeatMove { seat, mv })) {
            return Ok(None);
        }
        if turn != i64::from(self.turn) {
            return Err(Code::StaleTurn.because(format!("the move is for turn {turn}, but it is turn {}", self.turn)));
        }
        self.check_playing()?;
        if self.game.secret().is_some_and(|secret| secret.seat == seat) {
            return Err(Code::NotYourTurn.because("your choice is in, and can't be changed"));
        }
        if !self.game.is_to_move(seat) {
            return Err(Code::NotYourTurn.because("it is not your turn"));
        }
        let mv = parsed?;
        self.game.check(seat, mv)?;
        let marks = Marks { other_is_back: context.other_is_back, ..Marks::default() };
        Ok(Some(Event::Move(seat, mv, context.lag_ms, marks)))
    }

    fn judge_claim(&self, seat: Seat, claim_in: Option<Millis>) -> Result<Event, Problem> {
        self.check_playing()?;
        Err(Code::Forbidden
            .because(match claim_in {
                Some(..=0) => return Ok(Event::End(self.left_by(seat.other()))),
                Some(wait) => format!("your opponent has {} s more to come back", (wait + SECOND - 1) / SECOND),
                None => "a game can be claimed only while the opponent is gone, and not by correspondence".to_owned(),
            })
            .with_cause("claim_too_early"))
    }

    pub(super) fn check_playing(&self) -> Result<(), Refusal> {
        match self.status() {
            Status::Waiting => Err(Refusal::Waiting),
            Status::Playing => Ok(()),
            Status::Finished | Status::Other => Err(Refusal::Over),
        }
    }

    fn check_stands(&self, offerer: Seat, kind: OfferKind) -> Result<(), Problem> {
        if self.offerer(kind) == Some(offerer) {
            return Ok(());
        }
        if kind != OfferKind::Rematch {
            self.check_playing()?;
        }
        Err(Code::Forbidden.because(format!("seat {offerer} has no such offer standing")).with_cause("offer_gone"))
    }

    pub(super) fn check_abort(&self) -> Result<(), Refusal> {
        first_refusal([
            (self.result.is_some(), Refusal::Over),
            (self.settings.tournament.is_some(), Refusal::Tournament),
            (self.have_both_moved(), Refusal::UnderWay),
        ])
    }

    pub(super) fn check_offer(&self, seat: Seat, kind: OfferKind) -> Result<(), Refusal> {
        let in_tournament = (self.settings.tournament.is_some(), Refusal::Tournament);
        let asked_this_turn = (self.offers.was_made_this_turn(seat, kind), Refusal::AskedThisTurn);
        match kind {
            OfferKind::Draw => {
                self.check_playing()?;
                first_refusal([(!self.have_both_moved(), Refusal::NotUnderWay), asked_this_turn])?;
            }
            OfferKind::Takeback => {
                self.check_playing()?;
                let has_no_move = (self.played.takeback_point(seat).is_none(), Refusal::NothingToTakeBack);
                first_refusal([in_tournament, (self.settings.rated, Refusal::Rated), has_no_move, asked_this_turn])?;
            }
            OfferKind::Rematch => first_refusal([
                (self.result.is_none() || self.players.contains(&None), Refusal::NothingToRepeat),
                in_tournament,
                (self.rematch.is_some(), Refusal::Rematched),
            ])?,
        }
        first_refusal([
            (self.offerer(kind).is_some(), Refusal::Unanswered),
            (self.offers.is_spent(seat, kind), Refusal::AskedTooOften),
        ])
    }

    /// The same game with the seats swapped, and the score carried on. It is the players' own, and no fixture.
    pub(crate) fn rematch_settings(&self) -> RoomSettings {
        let same = RoomSettings { reserved: None, ..RoomSettings::clone(&self.settings) };
        // A fair start's board is to be played once from each side.
        if self.settings.fair_start && !self.has_counted() {
            return RoomSettings { players: self.players, series: Some(self.series()), ..same };
        }
        let [first, second] = self.players;
        let [first_points, second_points] = self.series();
        RoomSettings { players: [second, first], series: Some([second_points, first_points]), ..same }
    }

    /// Whether it counted, and was the second, fourth and so on of its series to do so.
    pub(crate) fn ends_pair_of_games(&self) -> bool {
        let [first, second] = self.series();
        self.has_counted() && ((first + second) as u32).is_multiple_of(2)
    }

    fn has_counted(&self) -> bool {
        self.result.is_some_and(|result| result.half_points(Seat::First).is_some())
    }

    /// Each seat's points in this game and the ones that it is a rematch of.
    pub(super) fn series(&self) -> [f32; 2] {
        let before = self.settings.series.unwrap_or_default();
        let gained = |seat: Seat| self.result.and_then(|result| result.half_points(seat)).unwrap_or(0);
        Seat::each(|seat| before[seat] + f32::from(gained(seat)) / 2.0)
    }
}

fn first_refusal<const N: usize>(checks: [(bool, Refusal); N]) -> Result<(), Refusal> {
    checks.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, refusal)| Err(refusal))
}

fn acceptance(offerer: Seat, kind: OfferKind, rematch_id: Uuid) -> Event {
    match kind {
        OfferKind::Draw => Event::End(Outcome::no_winner(Reason::Agreement)),
        OfferKind::Takeback => Event::TakeBack(offerer),
        OfferKind::Rematch => Event::Rematch(rematch_id),
    }
}
