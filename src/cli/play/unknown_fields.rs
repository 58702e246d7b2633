//! What a newer server has sent that this program doesn't know.

use std::collections::HashSet;

use serde_json::Value;

use super::{screen::Screen, text::sentence};
use crate::client::{State, Unknown};

#[derive(Default)]
pub(super) struct UnknownFields {
    /// The latest state that had any.
    latest: Option<Unknown>,
    /// The fields that the player has been told of.
    told: HashSet<String>,
}

impl UnknownFields {
    /// Tells of each field of a state once, and gives whether it did. The protocol lets a client ignore other frames.
    pub(super) fn note(&mut self, unknown: Unknown, screen: &Screen) -> bool {
        if unknown.frame()["type"] != "state" {
            return false;
        }
        let told_before = self.told.len();
        self.told.extend(unknown.fields().map(str::to_owned));
        let is_news = self.told.len() > told_before;
        if is_news {
            screen.say(&format!("{} Update melonpit, or open the link in a browser.", sentence(&unknown.to_string())));
        }
        self.latest = Some(unknown);
        is_news
    }

    pub(super) fn sent_as(&self, state: &State) -> Option<&Value> {
        self.latest.as_ref().map(Unknown::frame).filter(|sent| sent["seq"] == state.seq)
    }
}
