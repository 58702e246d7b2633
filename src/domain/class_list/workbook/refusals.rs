//! Why a workbook is not read.

use crate::{
    domain::class_list::grid::too_large,
    wire::{Code, Problem},
};

pub(super) const MOST_SHEETS: usize = 100;

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Problem {
    Code::BadRequest
        .because(format!("the file can't be read ({cause}): save it again, or copy the names and paste them"))
        .with_cause("list_damaged")
}

pub(super) fn locked() -> Problem {
    Code::BadRequest
        .because("the workbook has a password: save it without one, or copy the names and paste them")
        .with_cause("list_password")
}

pub(super) fn too_many_sheets() -> Problem {
    too_large(format!("a workbook has at most {MOST_SHEETS} sheets"))
}
