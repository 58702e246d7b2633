//! The frames that a shared socket has beside those of its parts.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Problem;

/// A frame to a shared socket. Any other frame with a `part` goes to that part, and is a command of the part's route.
#[derive(Deserialize, ToSchema)]
#[schema(examples(
    json!({"type": "open", "part": 1, "path": "/events/ws"}),
    json!({"type": "close", "part": 1}),
    json!({"type": "ping"}),
))]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum SharedCommand {
    /// Open a part. It is answered only if it is refused, so the part's first frame may follow at once.
    Open {
        /// A number of the client's choice. It is in use until its `closed`.
        part: u32,
        /// `/rooms/ID/ws`, `/events/ws` or `/tournaments/ID/ws`.
        path: String,
    },
    /// Close a part, as a close frame closes a socket. The answer is `closed`.
    Close { part: u32 },
    /// Ask for a `pong`. With a `part`, that part answers.
    Ping,
}

/// A frame from a shared socket. Any other frame has a `part`, and is a frame of that part's route.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum SharedFrame {
    /// A part's last frame. The other parts go on.
    Closed {
        part: u32,
        /// The close code that a socket of its own would have had.
        code: u16,
    },
    /// A frame was refused.
    Error {
        #[serde(flatten)]
        problem: Problem,
        /// Left out if the error is the whole socket's.
        #[serde(skip_serializing_if = "Option::is_none")]
        part: Option<u32>,
    },
    Pong,
    /// The server is stopping. Connect again, and open the parts again.
    Restarting,
}
