//! Reads class lists, for the teacher to check. Nothing is stored.

use crate::{
    domain::class_list::read_class_list,
    wire::{ClassList, Code, ListChoices, Problem},
};

pub(crate) async fn preview(file: Vec<u8>, choices: ListChoices) -> Result<ClassList, Problem> {
    let read = tokio::task::spawn_blocking(move || read_class_list(&file, &choices)).await;
    read.map_err(|_| Code::BadRequest.because("the list can't be read"))?
}
