/// Why a setup can't be played. The message names the option or the fault in the position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub(super) String);

impl SetupError {
    pub(super) fn start(cause: impl std::fmt::Display) -> SetupError {
        SetupError(format!("start position: {cause}"))
    }
}
