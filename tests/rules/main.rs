//! The rules, against vectors from a separate implementation and as properties.

mod properties;
mod refusals;
mod swap;
mod vectors;
