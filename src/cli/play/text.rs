//! What a room's state means, in English.

use std::time::Duration;

use serde_json::Value;

use super::board::{self, PIECES};
use crate::{
    client::{Clock, Match, OfferKind, Player, RoomSummary, State, Status},
    rules::{Move, Outcome, Position, Reason, Seat, Step},
};

/// A state, as seen from a seat or by a spectator, `age` after it was sent.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub state: &'a State,
    pub me: Option<Seat>,
    pub age: Duration,
    /// The state as it was sent, if this program doesn't know all of it.
    pub sent: Option<&'a Value>,
}

impl View<'_> {
    pub(super) fn name(&self, seat: Seat) -> &str {
        name(&self.state.players[seat])
    }

    fn subject(&self, seat: Seat) -> &str {
        if self.me == Some(seat) { "You" } else { self.name(seat) }
    }

    fn near(&self) -> Seat {
        self.me.unwrap_or(Seat::First)
    }

    /// The server's own word for something that this program doesn't know.
    fn sent_word(&self, pointer: &str) -> &str {
        self.sent.and_then(|sent| sent.pointer(pointer)?.as_str()).unwrap_or("unknown")
    }

    /// The seat's moves, with those that this program doesn't know.
    pub(super) fn legal(&self, seat: Seat) -> Vec<String> {
        match self.sent.and_then(|sent| sent["legal"][seat as usize].as_array()) {
            Some(moves) => moves.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            None => self.state.legal[seat].iter().map(ToString::to_string).collect(),
        }
    }

    /// The moves that led here, with those that this program doesn't know.
    fn last(&self) -> Vec<(Seat, String)> {
        let read =
            |last: &Value| Some((Seat::try_from(last["seat"].as_i64()?).ok()?, last["move"].as_str()?.to_owned()));
        match self.sent.and_then(|sent| sent["last"].as_array()) {
            Some(moves) => moves.iter().filter_map(read).collect(),
            None => self.state.last.iter().map(|last| (last.seat, last.mv.to_string())).collect(),
        }
    }

    /// The board between its two players.
    pub(super) fn board(&self) -> String {
        let board = board::draw(&self.state.position, self.near());
        format!("{}\n{board}\n{}", self.caption(self.near().other()), self.caption(self.near()))
    }

    fn caption(&self, seat: Seat) -> String {
        let you = if self.me == Some(seat) { " (you)" } else { "" };
        let mark = match &self.state.position {
            Position::Mancala(_) | Position::Other(_) => String::new(),
            Position::Watermelon(_) => format!("{} ", PIECES[seat]),
        };
        let (held, held_as) = match &self.state.position {
            Position::Mancala(board) => (board.in_hand.unwrap_or_default()[seat], "in hand"),
            Position::Watermelon(board) => (board.to_place[seat].into(), "to place"),
            Position::Other(_) => (0, ""),
        };
        let parts = [
            Some(format!("  {mark}{}{you}", self.name(seat))),
            self.clock(seat),
            (held > 0).then(|| format!("{held} {held_as}")),
            self.state.series.map(|points| format!("series: {}", points[seat])),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("   ")
    }

    fn clock(&self, seat: Seat) -> Option<String> {
        let allowance = self.state.allowance_ms.and_then(|allowance| allowance[seat]).map(Duration::from_millis);
        let spent = allowance.map_or(Duration::ZERO, |allowance| self.age.saturating_sub(allowance));
        Some(time(Duration::from_millis(self.state.clocks_ms?[seat]).saturating_sub(spent)))
    }

    /// Its width stays the same as the clocks run.
    pub(super) fn prompt(&self) -> String {
        let labels = if self.me.is_some() { ["you", "them"] } else { ["bottom", "top"] };
        match (self.state.status, self.clock(self.near()), self.clock(self.near().other())) {
            (Status::Playing, Some(near), Some(far)) => format!("{} {near:<8} {} {far:<8} > ", labels[0], labels[1]),
            _ => "> ".to_owned(),
        }
    }

    /// What the last move was, and what came of it.
    pub(super) fn last_move(&self) -> String {
        let moves = self.last().into_iter().map(|(seat, mv)| format!("{} played {mv}.", self.subject(seat)));
        let effects = self.state.steps.iter().filter_map(|step| match step {
            Step::Capture { seat, count, .. } => Some(format!("{} captured {count}.", self.subject(*seat))),
            Step::Remove { seat, points } => {
                let points: Vec<String> = points.chars().map(String::from).collect();
                Some(format!("{} lost {}.", self.subject(*seat), points.join(", ")))
            }
            Step::Again { seat } => Some(format!("{} earned another move.", self.subject(*seat))),
            Step::Pass { seat } => Some(format!("{} had no move.", self.subject(*seat))),
            Step::Swap { .. } => Some("Each row and its store have passed to the other player.".to_owned()),
            Step::Round { round, .. } => Some(format!("Round {round} begins.")),
            _ => None,
        });
        moves.chain(effects).collect::<Vec<_>>().join(" ")
    }

    /// What the game waits for, or how it ended.
    pub(super) fn status(&self) -> String {
        let state = self.state;
        let names: Vec<&str> = state.to_move.iter().map(|seat| self.name(*seat)).collect();
        match (state.result, self.me.filter(|me| state.to_move.contains(me)), state.secret) {
            (Some(result), ..) => self.result(result),
            _ if state.status == Status::Waiting => "Waiting for an opponent.".to_owned(),
            _ if state.status == Status::Other && names.is_empty() => {
                format!("The game's status is: {}.", self.sent_word("/status"))
            }
            (_, Some(me), _) => {
                let legal = self.legal(me);
                format!("Your move{}: {}", if names.len() > 1 { " (both choose at once)" } else { "" }, legal.join(" "))
            }
            (.., Some(secret)) => format!("You chose {secret} in secret. Waiting for {}.", names.join(" and ")),
            _ => format!("Waiting for {}.", names.join(" and ")),
        }
    }

    /// What a swap would do, while the viewer may play it.
    pub(super) fn swap_hint(&self) -> String {
        match self.me.filter(|me| self.state.legal[*me].contains(&Move::Swap)) {
            Some(me) => format!("Type swap to take {}'s row and store in exchange for yours.", self.name(me.other())),
            None => String::new(),
        }
    }

    fn result(&self, Outcome { winner, reason }: Outcome) -> String {
        let how = match (reason, &self.state.position) {
            (Reason::Aborted, _) => return "Game over: it was called off.".to_owned(),
            (Reason::Score, Position::Mancala(board)) => {
                let first = winner.unwrap_or(Seat::First);
                format!("{} to {}", board.stores[first], board.stores[first.other()])
            }
            (Reason::Timeout, _) => "on time".to_owned(),
            (Reason::Abandoned, _) => "as the opponent left".to_owned(),
            (Reason::NoProgress, _) => "for lack of captures".to_owned(),
            (Reason::Other, _) => format!("by {}", self.sent_word("/result/reason")),
            _ => format!("by {}", reason.name()),
        };
        match winner {
            Some(_) if self.me == winner => format!("Game over: you win {how}."),
            Some(seat) => format!("Game over: {} wins {how}.", self.name(seat)),
            None => format!("Game over: drawn {how}."),
        }
    }

    pub(super) fn offers(&self) -> impl Iterator<Item = String> {
        self.state.offers.iter().map(|offer| {
            let advice = match self.me {
                Some(me) if me != offer.seat => " Type accept or decline.",
                _ => "",
            };
            let undone = self.state.takeback_moves.filter(|_| offer.kind == OfferKind::Takeback);
            let extent = undone.filter(|moves| *moves > 1).map(|moves| format!(" of {moves} moves"));
            let extent = extent.unwrap_or_default();
            format!("{} proposed a {}{extent}.{advice}", self.subject(offer.seat), offer_name(offer.kind))
        })
    }
}

pub(super) fn offer_name(kind: OfferKind) -> &'static str {
    match kind {
        OfferKind::Draw => "draw",
        OfferKind::Takeback => "takeback",
        OfferKind::Rematch => "rematch",
    }
}

pub(super) fn heading(played: &Match) -> String {
    let rules: Vec<String> = played.rules.iter().map(|(name, value)| format!("{name}={value}")).collect();
    format!("{} ({}), {}", played.game.title(), rules.join(", "), time_control(played.clock))
}

pub(super) fn summary(room: &RoomSummary) -> String {
    let [first, second] = room.players.each_ref().map(name);
    let to_move = room.to_move.iter().map(|seat| format!(", {} to move", name(&room.players[*seat])));
    format!("{}, {}: {first} v {second}{}", room.game.title(), time_control(room.clock), to_move.collect::<String>())
}

/// A cause from the server or the rules, with a capital and a full stop.
pub(super) fn sentence(cause: &str) -> String {
    let mut letters = cause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn name(player: &Option<Player>) -> &str {
    player.as_ref().map_or("(free seat)", |player| &player.name)
}

fn time_control(clock: Option<Clock>) -> String {
    match clock {
        None => "no clock".to_owned(),
        Some(Clock::Live { initial_s, increment_s }) => {
            format!("{} + {increment_s} s", time(Duration::from_secs(initial_s.into())))
        }
        Some(Clock::Correspondence { days_per_move }) => format!("{days_per_move} d a move"),
    }
}

pub(super) fn time(left: Duration) -> String {
    match left.as_secs() {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds @ ..86_400 => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        seconds => format!("{}d {}h", seconds / 86_400, seconds / 3600 % 24),
    }
}
