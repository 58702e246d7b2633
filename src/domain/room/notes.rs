//! Notes on agents' moves. The log says that a move has a comment, but the text is stored apart, so that it can be
//! erased.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Event, Room};
use crate::{
    domain::names::cut_to_one_line,
    wire::{MoveRemark, ServerChoice},
};

/// In characters.
const LONGEST_COMMENT: usize = 300;

/// A room's comments, by author and turn.
pub(crate) type Comments = HashMap<(Uuid, u32), String>;

/// What to store with a move.
#[derive(Clone, Debug, Default)]
pub(crate) struct MoveNote {
    pub by_server: Option<ServerChoice>,
    pub comment: Option<String>,
}

impl MoveNote {
    /// With its comment as one line, cut to the limit. A blank one is none.
    pub(crate) fn tidied(self) -> MoveNote {
        let comment = self.comment.map(|text| cut_to_one_line(&text, LONGEST_COMMENT));
        MoveNote { comment: comment.filter(|text| !text.is_empty()), ..self }
    }

    /// Any event but a move is left as it is.
    pub(crate) fn mark(&self, mut event: Event) -> Event {
        if let Event::Move(.., marks) = &mut event {
            marks.by_server = self.by_server;
            marks.commented = self.comment.is_some();
        }
        event
    }
}

impl Room {
    /// False until the game is over, since a comment may tell the opponent what its author plans.
    pub(crate) fn has_comments_to_show(&self) -> bool {
        self.result.is_some() && self.shown_moves().iter().any(|played| played.marks.commented)
    }

    pub(crate) fn remarks(&self, comments: &Comments) -> Vec<MoveRemark> {
        let remarks = self.shown_moves().iter().zip(1..).map(|(played, ply)| {
            let author = self.players[played.mv.seat].filter(|_| played.marks.commented);
            let comment = author.and_then(|author| comments.get(&(author, played.turn)).cloned());
            MoveRemark { ply, by_server: played.marks.by_server, comment }
        });
        remarks.filter(|remark| remark.by_server.is_some() || remark.comment.is_some()).collect()
    }
}
