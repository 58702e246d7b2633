//! A self-hosted online server for Kalah, Sungka and Watermelon Chess.

pub mod client;
pub mod engine;
mod record;
pub mod rules;
mod wire;
