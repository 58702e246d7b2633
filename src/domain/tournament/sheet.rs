//! The results as a spreadsheet reads them.

use std::collections::HashMap;

use uuid::Uuid;

use crate::{
    domain::sheet::{as_number, as_text, write_sheet},
    wire::{Format, TieBreak, Tournament},
};

/// The standings as CSV, with each round's opponent and points, or in an arena each game's.
pub(crate) fn results_sheet(tournament: &Tournament, decimal_comma: bool) -> Vec<u8> {
    let number = |value| as_number(value, decimal_comma);
    let labels: HashMap<Uuid, &str> =
        tournament.standings.iter().map(|placing| (placing.player.id, &*placing.label)).collect();
    let is_arena = tournament.summary.format == Format::Arena;
    let mut rounds = HashMap::new();
    let mut games_played = HashMap::new();
    for pairing in &tournament.pairings {
        for side in 0..2 {
            let opponent = pairing.player_ids[1 - side].map_or("(bye)".to_owned(), |id| as_text(labels[&id]));
            let points = if pairing.finished { number(pairing.points[side]) } else { String::new() };
            let games: &mut u32 = games_played.entry(pairing.player_ids[side]).or_default();
            *games += 1;
            let column = if is_arena { *games } else { pairing.round };
            rounds.insert((pairing.player_ids[side], column), [opponent, points]);
        }
    }
    let (unit, columns) = match is_arena {
        true => ("Game", games_played.into_values().max().unwrap_or(0)),
        false => ("Round", tournament.round),
    };

    // The count of wins has its own column, whether or not it breaks ties.
    let titles = tournament.tie_breaks.iter().map(|kind| match kind {
        TieBreak::HeadToHead => Some("Head to head"),
        TieBreak::Buchholz => Some("Buchholz"),
        TieBreak::SonnebornBerger => Some("Sonneborn-Berger"),
        TieBreak::Wins => None,
    });
    let mut header = vec!["Rank", "Name", "Entry number", "Points"];
    header.extend(titles.clone().flatten().chain(["Wins", "Draws", "Losses", "Withdrawn"]));
    let mut header: Vec<String> = header.into_iter().map(str::to_owned).collect();
    header.extend((1..=columns).flat_map(|n| [format!("{unit} {n} opponent"), format!("{unit} {n} points")]));

    let rows = tournament.standings.iter().map(|placing| {
        let mut row = vec![placing.rank.to_string(), as_text(&placing.label), placing.number.to_string()];
        row.push(number(placing.points));
        row.extend(titles.clone().zip(&placing.tie_breaks).filter_map(|(title, &value)| title.map(|_| number(value))));
        row.extend([placing.wins, placing.draws, placing.losses].map(|count| count.to_string()));
        row.push(if placing.withdrawn { "yes" } else { "no" }.to_owned());
        for column in 1..=columns {
            row.extend(rounds.remove(&(Some(placing.player.id), column)).unwrap_or_default());
        }
        row
    });

    write_sheet(std::iter::once(header).chain(rows), decimal_comma)
}
