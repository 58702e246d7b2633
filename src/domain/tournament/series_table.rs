//! A series' one table of results, and its sheet. Nothing of it is stored, so a corrected result shows at once.

use std::collections::HashMap;

use uuid::Uuid;

use super::TournamentState;
use crate::{
    domain::{
        names::numbered_namesakes,
        sheet::{as_number, as_text, write_sheet},
    },
    wire::{Placing, Series, SeriesBoard, SeriesPlacing, TournamentStatus},
};

/// From each tournament in order of play, with its standings. It needs neither their entrants nor their rounds.
pub(crate) fn series_table(
    id: Uuid,
    tournaments: &[(&TournamentState, &[Placing])],
    authors: &HashMap<Uuid, String>,
) -> Option<Series> {
    let &(latest, _) = tournaments.last()?;
    let mut boards = Vec::new();
    let mut columns = Vec::new();
    for &(tournament, standings) in tournaments {
        let Some(size) = tournament.settings.board_size() else { continue };
        boards.push(SeriesBoard { size, tournament: Some(tournament.id), status: tournament.status });
        columns.push((tournament.status, standings));
    }
    if latest.status != TournamentStatus::Finished {
        let to_come = |&size| SeriesBoard { size, tournament: None, status: TournamentStatus::Open };
        boards.extend(latest.settings.later_boards.iter().map(to_come));
    }
    Some(Series {
        id,
        name: latest.settings.name.clone(),
        organiser: latest.organiser.clone(),
        format: latest.settings.format,
        status: match latest.status {
            TournamentStatus::Open if tournaments.len() > 1 => TournamentStatus::Running,
            status => status,
        },
        standings: ranked(lines(&columns, boards.len(), authors)),
        boards,
    })
}

/// In order of entry.
fn lines(
    columns: &[(TournamentStatus, &[Placing])],
    width: usize,
    authors: &HashMap<Uuid, String>,
) -> Vec<SeriesPlacing> {
    let mut lines: Vec<SeriesPlacing> = Vec::new();
    let mut places = HashMap::new();
    for (column, &(status, standings)) in columns.iter().enumerate() {
        let mut placings = Vec::from_iter(standings);
        placings.sort_by_key(|placing| placing.number);
        for placing in placings {
            let place = *places.entry(placing.player.id).or_insert(lines.len());
            if place == lines.len() {
                lines.push(SeriesPlacing {
                    rank: 0,
                    player: placing.player.clone(),
                    label: String::new(),
                    authors: authors.get(&placing.player.id).cloned().unwrap_or_default(),
                    points: vec![None; width],
                    total: 0.0,
                    withdrawn: true,
                });
            }
            let line = &mut lines[place];
            let has_results = placing.points > 0.0 || placing.losses > 0;
            let took_part = status != TournamentStatus::Open && (has_results || !placing.withdrawn);
            line.points[column] = took_part.then_some(placing.points);
            line.total += placing.points;
            line.withdrawn = placing.withdrawn || column + 1 < columns.len();
        }
    }
    lines
}

fn ranked(mut lines: Vec<SeriesPlacing>) -> Vec<SeriesPlacing> {
    let labels = numbered_namesakes(lines.iter().map(|line| line.player.name.as_str()));
    for (line, label) in lines.iter_mut().zip(labels) {
        line.label = label;
    }
    lines.sort_by(|a, b| b.total.total_cmp(&a.total));
    for place in 0..lines.len() {
        let is_shared = place > 0 && lines[place - 1].total == lines[place].total;
        lines[place].rank = if is_shared { lines[place - 1].rank } else { place as u32 + 1 };
    }
    lines
}

/// The table as CSV.
pub(crate) fn series_sheet(series: &Series, decimal_comma: bool) -> Vec<u8> {
    let number = |value| as_number(value, decimal_comma);
    let mut header = Vec::from(["Rank", "Name", "Authors"].map(str::to_owned));
    header.extend(series.boards.iter().map(|board| format!("{}x{}", board.size.pits, board.size.seeds)));
    header.extend(["Total", "Withdrawn"].map(str::to_owned));
    let rows = series.standings.iter().map(|line| {
        let mut row = vec![line.rank.to_string(), as_text(&line.label), as_text(&line.authors)];
        row.extend(line.points.iter().map(|points| points.map(number).unwrap_or_default()));
        row.extend([number(line.total), if line.withdrawn { "yes" } else { "no" }.to_owned()]);
        row
    });
    write_sheet(std::iter::once(header).chain(rows), decimal_comma)
}
