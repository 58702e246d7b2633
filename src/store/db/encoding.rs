//! How values are stored as text.

use serde::Serialize;

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is plain data")
}

/// A plain enum is stored under the name that it has on the wire.
pub(crate) fn name_of(value: impl Serialize) -> String {
    to_json(&value).trim_matches('"').to_owned()
}
