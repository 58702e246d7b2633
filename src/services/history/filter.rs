//! From a query string to a query: dates and results.

use jiff::{Timestamp, civil::Date, tz::Offset};
use uuid::Uuid;

use crate::{
    store::{Ending, MatchQuery, Visibility},
    support::{
        paging::read_cursor,
        time::{Calendar, DAY, Millis},
    },
    wire::{Code, MatchFilter, Problem},
};

/// A date stands for its midnight in UTC, and `into_day` later.
fn read_time(name: &str, text: &str, into_day: Millis) -> Result<Millis, Problem> {
    // An offset's plus sign that wasn't escaped arrives as a space.
    let with_plus = text.rsplit_once(' ').map(|(time, offset)| format!("{time}+{offset}")).unwrap_or_default();
    if let Ok(time) = text.parse::<Timestamp>().or_else(|_| with_plus.parse()) {
        return Ok(time.as_millisecond());
    }
    let date = Date::strptime("%Y-%m-%d", text.replace(['/', '.'], "-")).ok().filter(|date| date.year() >= 1000);
    let midnight = date.and_then(|date| Offset::UTC.to_timestamp(date.at(0, 0, 0, 0)).ok());
    midnight.map(|midnight| midnight.as_millisecond() + into_day).ok_or_else(|| {
        Code::BadRequest.because(format!("{name} must be like 2026-01-31 or 2026-01-31T12:00:00Z, not {text:?}"))
    })
}

/// Takes each end's name and text. Gives the server's time at the start, and the cursor at the end.
pub(super) fn read_period(
    start: (&str, Option<&str>),
    end: (&str, Option<&str>),
    calendar: &Calendar,
) -> Result<(Option<Millis>, (Millis, Uuid)), Problem> {
    let start = start.1.map(|text| read_time(start.0, text, 0)).transpose()?;
    let end = end.1.map(|text| read_time(end.0, text, DAY)).transpose()?;
    let [start, end] = [start, end].map(|date| date.map(|date| calendar.server_time(date)));
    Ok((start, (end.unwrap_or(Millis::MAX), Uuid::nil())))
}

fn read_ending(text: &str) -> Result<Ending, Problem> {
    match text.to_lowercase().as_str() {
        "win" => Ok(Ending::Win),
        "loss" => Ok(Ending::Loss),
        "draw" => Ok(Ending::Draw),
        "aborted" => Ok(Ending::Aborted),
        _ => Err(Code::BadRequest.because(format!("result must be win, loss, draw or aborted, not {text:?}"))),
    }
}

pub(super) fn query(filter: &MatchFilter, visibility: Visibility, calendar: &Calendar) -> Result<MatchQuery, Problem> {
    let ending = filter.result.as_deref().map(read_ending).transpose()?;
    if filter.player.is_none() && (filter.opponent.is_some() || matches!(ending, Some(Ending::Win | Ending::Loss))) {
        return Err(Code::BadRequest.because("opponent, and a result of win or loss, need a player"));
    }
    if filter.rated == Some(true) && filter.free_play == Some(true) {
        return Err(Code::BadRequest.because("free play is never rated, so rated and free_play can't both be true"));
    }
    let (since, until) = read_period(("since", filter.since.as_deref()), ("until", filter.until.as_deref()), calendar)?;
    let before = filter.cursor.as_deref().map(read_cursor).transpose()?.map_or(until, |cursor| cursor.min(until));
    let MatchFilter { player, opponent, game, rated, free_play, tournament, .. } = *filter;
    Ok(MatchQuery { visibility, player, opponent, ending, game, rated, free_play, tournament, since, before })
}
