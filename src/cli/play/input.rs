//! What the player types.

use std::io::BufRead;

use tokio::sync::mpsc;
use unicode_normalization::UnicodeNormalization;

use crate::{
    client::{Command, OfferKind, State},
    rules::{Move, Seat},
};

pub(super) const HELP: &str = "\
Commands:
  3, u, u-q                  sow a pit, place a piece, or move one
  swap                       with the swap rule, take the starter's side in place of your first move
  draw, takeback, rematch    offer it, or agree to it
  accept, decline            answer the offer that stands
  withdraw                   take back your own offer
  resign                     give up the game
  abort                      cancel the invitation, or a game in which not both have moved
  claim                      take the win from an opponent who has left
  board, or Enter            show the board again
  quit                       leave; the seat stays yours";

pub(super) enum Input {
    Send(Command),
    Board,
    Help,
    Quit,
}

/// Lines of standard input, from a thread of their own: a blocked read can't be cancelled, and would hold up the exit.
pub(super) fn lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut typed = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        typed.try_for_each(|line| sender.blocking_send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

pub(super) fn parse(line: &str, state: &State, seat: Option<Seat>) -> Result<Input, String> {
    // Compatibility forms, because a Chinese or Japanese keyboard types full-width letters and digits.
    let line = line.nfkc().collect::<String>().to_lowercase();
    let words: Vec<&str> = line.split_whitespace().collect();
    let command = match (words.as_slice(), seat) {
        ([] | ["board"], _) => return Ok(Input::Board),
        (["help" | "?"], _) => return Ok(Input::Help),
        (["quit" | "exit"], _) => return Ok(Input::Quit),
        (_, None) => return Err("you are watching: type board or quit".to_owned()),
        (["resign"], _) => Command::Resign,
        (["abort" | "cancel"], _) => Command::Abort,
        (["claim"], _) => Command::Claim,
        (["accept" | "yes", kind @ ..], Some(seat)) => {
            Command::Accept { kind: chosen_offer(kind, state, seat.other())? }
        }
        (["decline" | "no", kind @ ..], Some(seat)) => {
            Command::Decline { kind: chosen_offer(kind, state, seat.other())? }
        }
        (["withdraw", kind @ ..], Some(seat)) => Command::Withdraw { kind: chosen_offer(kind, state, seat)? },
        (["offer", kind @ ..] | kind, Some(seat)) => match offer_kind(kind) {
            Some(kind) if offers(state, seat.other()).any(|offered| offered == kind) => Command::Accept { kind },
            // The server takes these two for resends, and would answer with no news.
            Some(kind) if offers(state, seat).any(|own| own == kind) => return Err("that offer stands".to_owned()),
            None if state.secret.is_some() => return Err("your choice is in, and can't be changed".to_owned()),
            Some(kind) => Command::Offer { kind },
            None => Command::Move { turn: state.turn.into(), mv: parse_move(&words.join(" "))?.to_string() },
        },
    };
    Ok(Input::Send(command))
}

fn parse_move(text: &str) -> Result<Move, String> {
    text.parse::<Move>().map_err(|error| match text.chars().count() {
        ..=3 => error.to_string(),
        _ => "that is neither a move nor a command: type help for a list".to_owned(),
    })
}

fn offer_kind(words: &[&str]) -> Option<OfferKind> {
    match words.concat().as_str() {
        "draw" => Some(OfferKind::Draw),
        "takeback" | "undo" => Some(OfferKind::Takeback),
        "rematch" => Some(OfferKind::Rematch),
        _ => None,
    }
}

fn offers(state: &State, maker: Seat) -> impl Iterator<Item = OfferKind> {
    state.offers.iter().filter(move |offer| offer.seat == maker).map(|offer| offer.kind)
}

/// The offer that is named, or else the only one that `maker` has made.
fn chosen_offer(named: &[&str], state: &State, maker: Seat) -> Result<OfferKind, String> {
    match (named, offers(state, maker).collect::<Vec<_>>().as_slice()) {
        ([], []) => Err("there is no such offer".to_owned()),
        ([], [only]) => Ok(*only),
        _ => offer_kind(named).ok_or_else(|| "say which offer: draw, takeback or rematch".to_owned()),
    }
}
