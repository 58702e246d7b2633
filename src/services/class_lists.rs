//! Reads class lists, for the teacher to check. Nothing is stored.

use std::{panic::catch_unwind, sync::Arc};

use crate::{
    domain::class_list::{damaged, read_class_list},
    support::{
        heavy_reads::{HeavyReads, Reader},
        net::Address,
    },
    wire::{ClassList, ListChoices, Problem},
};

/// Lists take turns, so the memory that a workbook may need is taken only twice at once.
pub(crate) struct ClassLists(Arc<HeavyReads>);

impl ClassLists {
    pub(crate) fn start() -> std::io::Result<ClassLists> {
        HeavyReads::start().map(ClassLists)
    }

    pub(crate) async fn read(&self, from: Address, file: Vec<u8>, choices: ListChoices) -> Result<ClassList, Problem> {
        // A library that panics on a damaged file would do so again, so the caller is not told to retry.
        let read = move || catch_unwind(|| read_class_list(&file, &choices)).map_err(|_| damaged("it is damaged"))?;
        self.0.compute_in_turn(Reader::new(from, None), read).await
    }
}
