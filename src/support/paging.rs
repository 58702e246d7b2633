//! Keyset paging: the pages of a list, and the cursors that lead from one to the next.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use jiff::Timestamp;
use uuid::Uuid;

use crate::{
    support::time::Millis,
    wire::{Code, Problem},
};

const DEFAULT_PAGE: u32 = 50;
const LARGEST_PAGE: u32 = 200;

pub(crate) fn page_size(limit: Option<u32>) -> Result<u32, Problem> {
    checked_size(limit.unwrap_or(DEFAULT_PAGE), LARGEST_PAGE)
}

pub(crate) fn checked_size(size: u32, largest: u32) -> Result<u32, Problem> {
    match (1..=largest).contains(&size) {
        true => Ok(size),
        false => Err(Code::BadRequest.because(format!("limit must be from 1 to {largest}, not {size}"))),
    }
}

/// A cursor names the last item of a page, so items that are added later don't shift the following pages.
pub(crate) fn write_cursor((at, id): (Millis, Uuid)) -> String {
    URL_SAFE_NO_PAD.encode([&at.to_be_bytes()[..], id.as_bytes()].concat())
}

pub(crate) fn read_cursor(cursor: &str) -> Result<(Millis, Uuid), Problem> {
    let bytes = URL_SAFE_NO_PAD.decode(cursor).unwrap_or_default();
    let read =
        bytes.split_first_chunk().and_then(|(at, id)| Some((Millis::from_be_bytes(*at), Uuid::from_slice(id).ok()?)));
    let read = read.filter(|(at, _)| (0..=Timestamp::MAX.as_millisecond()).contains(at));
    read.ok_or_else(bad_cursor)
}

/// For a list that is ordered by id alone.
pub(crate) fn write_id_cursor(id: Uuid) -> String {
    write_cursor((0, id))
}

pub(crate) fn read_id_cursor(cursor: Option<&str>) -> Result<Option<Uuid>, Problem> {
    Ok(cursor.map(read_cursor).transpose()?.map(|(_, id)| id))
}

pub(crate) fn bad_cursor() -> Problem {
    Code::BadRequest.because("the cursor is not the `next` of an earlier page")
}

/// Takes up to `size + 1` items. Cuts them to a page, and gives the next cursor if there was one more.
pub(crate) fn cut_page<T>(items: &mut Vec<T>, size: u32, cursor_after: impl Fn(&T) -> String) -> Option<String> {
    let has_more = items.len() > size as usize;
    items.truncate(size as usize);
    items.last().filter(|_| has_more).map(cursor_after)
}
