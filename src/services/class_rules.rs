//! What a pupil is told who asks for something that is open to everyone. `store/queries/class_rules.rs` has the rules.

use uuid::Uuid;

use crate::{
    store::Store,
    wire::{Code, Problem},
};

/// Refuses a pupil who plays only within their class.
pub(crate) async fn check_may_meet_strangers(store: &Store, player: Uuid) -> Result<(), Problem> {
    match store.is_class_only(player).await? {
        true => Err(Code::Forbidden.because("this pupil plays only within their class").with_cause("class_only")),
        false => Ok(()),
    }
}
