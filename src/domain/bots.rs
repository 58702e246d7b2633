//! The ids of the built-in bots, from which their level can be read.

use uuid::Uuid;

use crate::wire::{Code, Problem};

/// The first bytes of every built-in bot's id. No random id has them: its version is never 8.
const BOT_PREFIX: [u8; 8] = [0, 0, 0, 0, 0, 0, 0x80, 0];

pub(crate) const BOT_LEVELS: std::ops::RangeInclusive<u8> = 1..=8;

pub(crate) fn checked_bot_level(level: i64) -> Result<u8, Problem> {
    let refusal =
        || Code::BadRequest.because(format!("bot must be a level from 1 to {}, not {level}", BOT_LEVELS.end()));
    u8::try_from(level).ok().filter(|level| BOT_LEVELS.contains(level)).ok_or_else(refusal)
}

/// The player that stands for a built-in bot level.
pub(crate) fn bot_id(level: u8) -> Uuid {
    Uuid::from_u64_pair(u64::from_be_bytes(BOT_PREFIX), 1 << 63 | u64::from(level))
}

/// A further player of that level, since a tournament may enter one level many times. Copy 0 is the bot itself.
pub(crate) fn bot_copy_id(level: u8, copy: u16) -> Uuid {
    Uuid::from_u128(bot_id(level).as_u128() | u128::from(copy) << 8)
}

/// The level, if a built-in bot plays for this id. Copies of one level differ in the bytes between.
pub(crate) fn bot_level(id: Uuid) -> Option<u8> {
    let bytes = id.as_bytes();
    Some(bytes[15]).filter(|level| bytes.starts_with(&BOT_PREFIX) && BOT_LEVELS.contains(level))
}
