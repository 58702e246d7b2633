//! A client for a Melonpit server, which reconnects and resends by itself.
//!
//! ```no_run
//! use melonpit::{
//!     client::{Client, Event, NewRoom},
//!     rules::{GameKind, Setup},
//! };
//!
//! # async fn play() -> Result<(), melonpit::client::Error> {
//! let client = Client::new("http://127.0.0.1:8080")?;
//! let client = client.with_token(&client.create_guest(Some("First pit")).await?.token);
//! let opened = client.open_room(&NewRoom::new(Setup::new(GameKind::Kalah))).await?;
//! println!("Play me at {}", client.link(opened.id));
//!
//! let mut room = client.join(opened.id).await?;
//! loop {
//!     let Event::State(state) = room.next().await? else { continue };
//!     if let Some(&first) = state.legal[opened.seat].first() {
//!         room.play(&state, first)?;
//!     } else if state.result.is_some() {
//!         return Ok(());
//!     }
//! }
//! # }
//! ```

mod backoff;
mod driver;
mod error;
mod event;
mod handle;
mod outbox;
mod place;
mod rest;
mod room;
mod socket;

pub use error::Error;
pub use event::Event;
pub use handle::Client;
pub use jiff::Timestamp;
pub use room::Room;
pub use uuid::Uuid;

pub use crate::wire::{
    Account, Action, Clock, Code, Command, EndedOffer, Imported, Match, MoreTime, MoveRemark, NewRoom, Offer, OfferEnd,
    OfferKind, OpenedRoom, Player, Presence, Problem, RoomPage, RoomSummary, ServerChoice, Session, State, Status,
};
