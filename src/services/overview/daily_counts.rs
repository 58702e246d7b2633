//! Games and players, day by day. A day that is over is counted when it is first asked for, and the count is stored.

use jiff::{Timestamp, tz::Offset};

use super::Overview;
use crate::{
    store::{DayBounds, DayCount},
    support::{
        heavy_reads::Reader,
        time::{DAY, HOUR, MINUTE, Millis},
    },
    wire::{Code, DailyCount, DailyCounts, DailyCountsQuery, Problem},
};

const MOST_DAYS: u32 = 366;
const MOST_OFFSET_MIN: i32 = 14 * 60;
/// A result may be committed some time after its date, as during an outage.
const SETTLED_AFTER: Millis = HOUR;
/// Counts are stored as they are made, so a reader who gives up and asks again has less to wait.
const DAYS_IN_A_COMMIT: usize = 16;

/// The number of days, and how far the time zone is ahead of UTC.
fn checked(query: DailyCountsQuery) -> Result<(i64, Millis), Problem> {
    let days = query.days.unwrap_or(30);
    let offset = query.utc_offset_min.unwrap_or(0);
    if !(1..=MOST_DAYS).contains(&days) {
        return Err(Code::BadRequest.because(format!("days must be from 1 to {MOST_DAYS}, not {days}")));
    }
    if !(-MOST_OFFSET_MIN..=MOST_OFFSET_MIN).contains(&offset) || offset % 15 != 0 {
        return Err(Code::BadRequest.because(format!(
            "utc_offset_min must be a multiple of 15 from -{MOST_OFFSET_MIN} to {MOST_OFFSET_MIN}, not {offset}"
        )));
    }
    Ok((days.into(), Millis::from(offset) * MINUTE))
}

impl Overview {
    pub(crate) async fn daily_counts(&self, query: DailyCountsQuery, reader: Reader) -> Result<DailyCounts, Problem> {
        let (length, offset) = checked(query)?;
        let now = self.store.now();
        let calendar = self.store.calendar();
        // Days are numbered from 1970.
        let today = (calendar.timestamp(now).as_millisecond() + offset).div_euclid(DAY);
        let first = today + 1 - length;
        let start_of = |day: i64| calendar.server_time(day * DAY - offset);

        let stored = self.store.stored_day_counts(start_of(first)).await?;
        let mut unstored = Vec::<(DayBounds, DayCount)>::new();
        let mut days = Vec::new();
        for day in first..=today {
            let bounds = (start_of(day), start_of(day + 1));
            let count = match stored.get(&bounds) {
                Some(count) => *count,
                None => {
                    let store = self.store.clone();
                    let read = async move { Ok(store.count_day(bounds).await?) };
                    let count = self.heavy_reads.in_turn(reader.in_bulk(), read).await?;
                    unstored.extend((bounds.1 + SETTLED_AFTER < now).then_some((bounds, count)));
                    count
                }
            };
            if unstored.len() == DAYS_IN_A_COMMIT || day == today {
                // The charts must show on a full disk too. These days are then counted again next time.
                self.store.store_day_counts(&unstored).await.ok();
                unstored.clear();
            }
            let midnight = Timestamp::from_millisecond(day * DAY).unwrap_or(Timestamp::UNIX_EPOCH);
            let date = Offset::UTC.to_datetime(midnight).date();
            days.push(DailyCount { date, games: count.games, players: count.players });
        }
        Ok(DailyCounts { days })
    }
}
