//! Reading frames and answers, and naming what in them this program doesn't know.

use std::fmt;

use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::Value;

use super::Error;
use crate::{
    rules::{Position, Reason, Step},
    wire::{Action, Frame, State, Status},
};

/// The most characters of one field that a message quotes.
const LONGEST_QUOTE: usize = 200;

/// Something from a newer server that this program doesn't know. As text, it quotes the fields in question.
#[derive(Clone, Debug)]
pub struct Unknown {
    fields: Vec<&'static str>,
    frame: Value,
}

impl Unknown {
    /// A frame of which nothing could be used.
    pub(super) fn whole(text: &str) -> Unknown {
        Unknown::within(text, vec!["type"])
    }

    pub(super) fn within(text: &str, fields: Vec<&'static str>) -> Unknown {
        Unknown { fields, frame: serde_json::from_str(text).unwrap_or_else(|_| text.into()) }
    }

    /// The frame's fields that hold it, such as `status` or `legal`. It is `type` if none of the frame could be used.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().copied()
    }

    /// The whole frame, as it was sent.
    pub fn frame(&self) -> &Value {
        &self.frame
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = |field: &str| {
            let value = self.frame[field].to_string();
            match value.char_indices().nth(LONGEST_QUOTE) {
                Some((end, _)) => format!("{field} {}…", &value[..end]),
                None => format!("{field} {value}"),
            }
        };
        let quotes = Vec::from_iter(self.fields().map(quote));
        write!(f, "the server sent what this program doesn't know: {}", quotes.join(", "))
    }
}

/// An error names the field that can't be read.
pub(super) fn read_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json))
        .map_err(|error| Error::Unexpected(error.to_string()))
}

/// Fails only for a state that breaks the protocol, since a room can't go on without its states.
pub(super) fn read_frame(text: &str) -> Result<(Frame, Option<Unknown>), Error> {
    let frame = match serde_json::from_str(text) {
        Ok(Frame::Other) | Err(_) => {
            let unknown = Unknown::whole(text);
            if unknown.frame["type"] != "state" {
                return Ok((Frame::Other, Some(unknown)));
            }
            Frame::State(read_json(text.as_bytes())?)
        }
        Ok(frame) => frame,
    };
    let Frame::State(state) = &frame else { return Ok((frame, None)) };
    let sent = serde_json::from_str(text).map_err(|error| Error::Unexpected(error.to_string()))?;
    let fields = unknown_fields(state, &sent);
    Ok((frame, (!fields.is_empty()).then(|| Unknown::within(text, fields))))
}

/// How much was sent, in the fields of a state that leave out what they don't know.
#[derive(Deserialize)]
struct Sent {
    legal: [Vec<IgnoredAny>; 2],
    last: Vec<IgnoredAny>,
    #[serde(default)]
    offers: Vec<IgnoredAny>,
    secret: Option<IgnoredAny>,
    ended_offer: Option<IgnoredAny>,
}

fn unknown_fields(state: &State, sent: &Sent) -> Vec<&'static str> {
    let fields = [
        ("status", state.status == Status::Other),
        ("position", matches!(state.position, Position::Other(_))),
        ("legal", state.legal.each_ref().map(Vec::len) != sent.legal.each_ref().map(Vec::len)),
        ("result", state.result.is_some_and(|result| result.reason == Reason::Other)),
        ("last", state.last.len() != sent.last.len()),
        ("steps", state.steps.contains(&Step::Other)),
        ("secret", state.secret.is_some() != sent.secret.is_some()),
        ("offers", state.offers.len() != sent.offers.len()),
        ("may", state.may.iter().any(|actions| actions.contains(&Action::Other))),
        ("ended_offer", state.ended_offer.is_some() != sent.ended_offer.is_some()),
    ];
    fields.into_iter().filter_map(|(name, is_unknown)| is_unknown.then_some(name)).collect()
}
