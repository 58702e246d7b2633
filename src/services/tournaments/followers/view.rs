//! Cuts what one follower shows out of a snapshot.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    ops::Range,
};

use serde_json::{Value, json};
use uuid::Uuid;

use super::snapshot::Snapshot;
use crate::{
    support::json_diff::diff,
    wire::{
        BoardSpan, Code, CommonView, ConnectedEntrants, EntrantKind, Format, OwnEntry, Patch, PersonalView, Placing,
        Problem, RankedRows, Showing, ShownChart, ShownGames, ShownPairing, Span, TournamentPairing,
    },
};

const MOST_ROWS: u32 = 200;
const MOST_LEADERS: usize = 3;
/// More than the largest round robin gives an entrant.
const MOST_PAIRINGS_IN_A_ROW: usize = 100;
/// Past this many, a patch is made afresh for each follower.
const MOST_SHARED_PATCHES: usize = 256;

pub(super) fn check_size(Showing { standings, games, chart }: Showing) -> Result<(), Problem> {
    let counts = [standings.map(|span| span.count), games.map(|span| span.count), chart.map(|span| span.count)];
    match counts.into_iter().flatten().find(|&count| count > MOST_ROWS) {
        Some(count) => Err(Code::BadRequest.because(format!("a `count` is at most {MOST_ROWS}, not {count}"))),
        None => Ok(()),
    }
}

/// The indexes that a span covers in a list of this length.
fn within(Span { from, count }: Span, length: usize) -> Range<usize> {
    length.min(from as usize)..length.min(from.saturating_add(count) as usize)
}

fn board_key(pairing: &TournamentPairing) -> String {
    format!("{}.{}", pairing.round, pairing.board)
}

fn without_rank(placing: &Placing) -> Value {
    let mut row = json!(placing);
    row.as_object_mut().expect("a placing is a struct").remove("rank");
    row
}

impl Snapshot {
    pub(super) fn common_view(&self, showing: Showing) -> CommonView {
        let games = showing.games.map(|span| self.shown_games(span));
        let chart = showing.chart.map(|span| self.shown_chart(span));
        let pairings = [games.as_ref().map(|games| &games.pairings), chart.as_ref().map(|chart| &chart.pairings)];
        let entrants = self.entrants_of(pairings.into_iter().flatten().flat_map(BTreeMap::values));
        CommonView {
            tournament: self.facts.clone().into(),
            counts: self.counts,
            leaders: self.rows(0..self.counts.leaders.min(MOST_LEADERS), without_rank),
            standings: showing.standings.map(|span| self.rows(within(span, self.standings.len()), without_rank)),
            games,
            chart,
            entrants,
        }
    }

    /// Turns the common view of what was shown of `earlier` into that of what is shown of this.
    pub(super) fn patch_from(&self, earlier: &Snapshot, shown: Showing, showing: Showing) -> Patch {
        let make = || diff(&json!(earlier.common_view(shown)), &json!(self.common_view(showing)));
        let key = (earlier.serial, showing);
        let mut patches = self.patches.lock();
        // One that turns a page is large, and is seldom asked for twice.
        if shown == showing && (patches.len() < MOST_SHARED_PATCHES || patches.contains_key(&key)) {
            patches.entry(key).or_insert_with(make).clone()
        } else {
            make()
        }
    }

    pub(super) fn is_organiser(&self, player: Option<Uuid>) -> bool {
        player.is_some_and(|player| self.organisers.contains(&player))
    }

    pub(super) fn personal_view(&self, player: Option<Uuid>, connected: &HashSet<Uuid>) -> PersonalView {
        PersonalView {
            me: player.and_then(|player| self.places.get(&player)).map(|&place| self.own_entry(place)),
            connected: self.is_organiser(player).then(|| self.connected_entrants(connected)),
        }
    }

    fn own_entry(&self, place: usize) -> OwnEntry {
        let pairings = || self.pairings_by_place[place].iter().rev().map(|&index| &self.pairings[index]);
        OwnEntry {
            placing: self.standings[place].clone(),
            line: place as u32 + 1,
            pairing: pairings().next().map(|pairing| self.shown_pairing(pairing)),
            game: pairings().flat_map(|pairing| self.games_of(pairing)).find(|game| game.result.is_none()).cloned(),
        }
    }

    fn connected_entrants(&self, following: &HashSet<Uuid>) -> ConnectedEntrants {
        let is_connected =
            |placing: &&Placing| following.contains(&placing.player.id) || placing.kind == EntrantKind::Bot;
        let connected = || self.standings.iter().filter(is_connected);
        ConnectedEntrants {
            count: connected().filter(|placing| !placing.withdrawn).count(),
            numbers: connected().map(|placing| (placing.number, true)).collect(),
        }
    }

    fn rows(&self, places: impl Iterator<Item = usize> + Clone, row: fn(&Placing) -> Value) -> RankedRows {
        let placings = || places.clone().map(|place| &self.standings[place]);
        RankedRows {
            numbers: placings().map(|placing| placing.number).collect(),
            ranks: placings().map(|placing| placing.rank).collect(),
            lines: places.clone().map(|place| place as u32 + 1).collect(),
            rows: placings().map(|placing| (placing.number, row(placing))).collect(),
        }
    }

    /// In order of entry, which a result doesn't change.
    fn entrants_of<'a>(&self, pairings: impl Iterator<Item = &'a ShownPairing>) -> RankedRows {
        let players = pairings.flat_map(|shown| shown.pairing.player_ids).flatten();
        let places = players.map(|player| self.places[&player]);
        let by_number = BTreeMap::from_iter(places.map(|place| (self.standings[place].number, place)));
        self.rows(by_number.values().copied(), |placing| json!({"id": placing.player.id, "label": placing.label}))
    }

    fn shown_pairing(&self, pairing: &TournamentPairing) -> ShownPairing {
        ShownPairing { pairing: pairing.clone(), room: self.games_of(pairing).last().map(|game| game.id) }
    }

    fn by_board<'a>(&self, pairings: impl Iterator<Item = &'a TournamentPairing>) -> BTreeMap<String, ShownPairing> {
        pairings.map(|pairing| (board_key(pairing), self.shown_pairing(pairing))).collect()
    }

    fn pairings_in(&self, round: u32) -> &[TournamentPairing] {
        let first = self.pairings.partition_point(|pairing| pairing.round < round);
        let end = self.pairings.partition_point(|pairing| pairing.round <= round);
        &self.pairings[first..end]
    }

    fn shown_games(&self, BoardSpan { round, from, count }: BoardSpan) -> ShownGames {
        let boards: Vec<&TournamentPairing> = match round {
            None if self.format == Format::Arena => {
                let in_play = self.pairings.iter().filter(|pairing| !pairing.finished);
                in_play.chain(self.pairings.iter().rev().filter(|pairing| pairing.finished)).collect()
            }
            _ => self.pairings_in(round.unwrap_or(self.round)).iter().collect(),
        };
        let shown = || boards[within(Span { from, count }, boards.len())].iter().copied();
        ShownGames {
            total: boards.len(),
            order: shown().map(board_key).collect(),
            pairings: self.by_board(shown()),
            games: shown().map(|pairing| (board_key(pairing), self.games_of(pairing).to_vec())).collect(),
        }
    }

    fn shown_chart(&self, span: Span) -> ShownChart {
        if self.format == Format::Knockout {
            return self.shown_bracket(span);
        }
        let places = within(span, self.standings.len());
        let rows = self.pairings_by_place[places.clone()].iter();
        let indexes = BTreeSet::from_iter(rows.flat_map(|row| row.iter().rev().take(MOST_PAIRINGS_IN_A_ROW)));
        ShownChart {
            total: self.standings.len(),
            standings: self.rows(places, without_rank),
            pairings: self.by_board(indexes.into_iter().map(|&index| &self.pairings[index])),
        }
    }

    /// It has both of the ties that feed each later one, so that one which has yet to begin can name its players.
    fn shown_bracket(&self, span: Span) -> ShownChart {
        let total = self.pairings_in(1).len();
        let boards = within(span, total);
        let is_shown = |tie: &&TournamentPairing| {
            let next_board = (tie.board as usize - 1) / 2;
            !boards.is_empty() && (boards.start >> tie.round..=(boards.end - 1) >> tie.round).contains(&next_board)
        };
        let pairings = self.by_board(self.pairings.iter().filter(is_shown));
        ShownChart { total, standings: self.rows(0..0, without_rank), pairings }
    }
}
