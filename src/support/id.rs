//! Drawing the ids of rooms and tournaments.

use uuid::Uuid;

use super::time::Millis;

/// A UUIDv7. The time comes first, so that live rooms lie together on disk. A room's id is its invitation, so the
/// other 74 bits must all be random, which `Uuid::now_v7` doesn't promise.
pub(crate) fn new_sortable_id(now: Millis) -> Uuid {
    uuid::Builder::from_unix_timestamp_millis(now as u64, &rand::random()).into_uuid()
}
