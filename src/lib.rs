//! A self-hosted online server for Kalah, Sungka and Watermelon Chess.

pub mod engine;
pub mod rules;
mod wire;
