//! What must hold for any input. Each public function is the target of the same name.

mod class_lists;
mod games;
mod pictures;
mod protocols;
mod records;
mod texts;

pub use class_lists::{class_lists, workbooks};
pub use games::{moves, positions};
pub use pictures::pictures;
pub use protocols::{cursors, frames, kgp_lines, push_endpoints};
pub use records::records;
pub use texts::{encodings, names};
