//! Tournaments. A [`Contest`] is a plain value with no I/O, which `arbiter` loads, changes and stores.

mod commands;
mod model;
mod pairing;
mod progress;
mod settings;
mod sheet;
mod standings;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use model::{Contest, Entrant, Leg, Pairing};
pub(crate) use settings::Settings;
pub(crate) use sheet::results_sheet;

pub(crate) const MOST_ENTRANTS: usize = 1000;
