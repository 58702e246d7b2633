//! A client for a Melonpit server, which reconnects and resends by itself.
//!
//! A [`Client`] makes the calls. It gives a [`Room`] to play or watch in, and an [`EventStream`] of a player's
//! challenges and games. In these pages' examples, `ana` and `bea` are clients for two guests of one server.
//!
//! ```
//! use melonpit::{
//!     client::{Client, Error, Event, NewRoom, Uuid},
//!     rules::{GameKind, Outcome, Setup},
//! };
//!
//! /// A whole bot, which always plays its first legal move.
//! async fn play(client: &Client, id: Uuid) -> Result<Outcome, Error> {
//!     let mut room = client.join(id).await?;
//!     let seat = room.seat().expect("a player has a seat");
//!     loop {
//!         let Event::State(state) = room.next().await? else { continue };
//!         if let Some(&first) = state.legal[seat].first() {
//!             room.play(&state, first)?;
//!         } else if let Some(result) = state.result {
//!             return Ok(result);
//!         }
//!     }
//! }
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let options = melonpit::server::Options::new().listen(([127, 0, 0, 1], 0)).no_table_builds(true);
//! # let options = options.database(folder.path().join("games.db")).tables(folder.path());
//! # let server = melonpit::server::Server::start(options.build()?).await?;
//! # let address = server.address().to_string();
//!
//! let client = Client::new(&address)?;
//! let ana = client.with_token(&client.create_guest(Some("Ana")).await?.token);
//! let bea = client.with_token(&client.create_guest(Some("Bea")).await?.token);
//! let id = ana.open_room(&NewRoom::new(Setup::new(GameKind::Kalah))).await?.id;
//! let (result, _) = tokio::try_join!(play(&ana, id), play(&bea, id))?;
//! assert_eq!(client.match_of(id).await?.result, Some(result));
//! # Ok(()) }
//! ```

/// The hidden first lines of an example. They start a server, and make its guests `ana` and `bea`.
macro_rules! example_begins {
    () => {
        r#"```
# #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
# let folder = tempfile::tempdir()?;
# let options = melonpit::server::Options::new().listen(([127, 0, 0, 1], 0)).no_table_builds(true);
# let options = options.database(folder.path().join("games.db")).tables(folder.path());
# let server = melonpit::server::Server::start(options.build()?).await?;
# let client = melonpit::client::Client::new(&server.address().to_string())?;
# let ana = client.with_token(&client.create_guest(Some("Ana")).await?.token);
# let bea = client.with_token(&client.create_guest(Some("Bea")).await?.token);"#
    };
}

macro_rules! example_ends {
    () => {
        "# Ok(()) }\n```"
    };
}

mod backoff;
mod challenges;
mod driver;
mod entrance;
mod error;
mod event;
mod following;
mod handle;
mod link;
mod notice;
mod outbox;
mod place;
mod rest;
mod room;
mod socket;
mod stream;
mod unknown;

pub use error::Error;
pub use event::Event;
pub use handle::Client;
pub use jiff::Timestamp;
pub use notice::Notice;
pub use room::Room;
pub use stream::EventStream;
pub use unknown::Unknown;
pub use uuid::Uuid;

pub use crate::wire::{
    Account, Action, Analysis, Challenge, ChallengeStatus, Clock, Code, Command, EndedOffer, Imported, Match, MoreTime,
    MoveRemark, NewChallenge, NewRoom, Offer, OfferEnd, OfferKind, OpenedRoom, Player, Presence, Problem, ReservedSeat,
    RoomPage, RoomSummary, ServerChoice, Session, State, Status, TableBuild, Valuation, ValuedMove, Verdict, Wish,
};
