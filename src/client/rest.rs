//! The client's calls over HTTP.

use reqwest::{Method, RequestBuilder};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use uuid::Uuid;

use super::{Client, Error, backoff::retry, unknown::read_json};
use crate::{
    rules::{SeatMove, Setup},
    wire::{Analysis, Line, Match, NewRoom, OpenedRoom, Player, RoomPage, Session, State},
};

const LARGEST_ANSWER: usize = 16 << 20;

impl Client {
    /// Makes a new player. Without a name, the server makes one up.
    pub async fn create_guest(&self, name: Option<&str>) -> Result<Session, Error> {
        self.call(|| self.request(Method::POST, "/guests").json(&json!({ "name": name }))).await
    }

    /// Signs in as the player on another device, with the one-time code that it shows.
    pub async fn sign_in(&self, code: &str) -> Result<Session, Error> {
        self.call(|| self.request(Method::POST, "/sessions").json(&json!({ "code": code }))).await
    }

    /// The player whose token this client holds.
    pub async fn me(&self) -> Result<Player, Error> {
        self.get("/me").await
    }

    /// Opens a room and takes a seat in it. However often the call is retried, it opens one room.
    ///
    #[doc = example_begins!()]
    /// use melonpit::{
    ///     client::{Clock, NewRoom, Status},
    ///     rules::{GameKind, Setup},
    /// };
    ///
    /// let mut new = NewRoom::new(Setup::new(GameKind::Sungka));
    /// new.clock = Some(Clock::live(300, 3));
    /// new.public = true;
    /// let id = ana.open_room(&new).await?.id;
    /// assert_eq!(bea.public_rooms(None).await?.rooms[0].id, id);
    /// assert_eq!(bea.state(id).await?.status, Status::Waiting);
    /// assert_eq!(bea.match_of(id).await?.clock, new.clock);
    #[doc = example_ends!()]
    pub async fn open_room(&self, room: &NewRoom) -> Result<OpenedRoom, Error> {
        self.create("/rooms", room).await
    }

    /// A page of this player's unfinished games. `cursor` is the `next` of the page before.
    pub async fn my_rooms(&self, cursor: Option<&str>) -> Result<RoomPage, Error> {
        self.call(|| self.request(Method::GET, "/me/rooms").query(&[("cursor", cursor)])).await
    }

    /// A page of the public rooms. Like every list, it leaves out the games that this program doesn't know.
    pub async fn public_rooms(&self, cursor: Option<&str>) -> Result<RoomPage, Error> {
        self.call(|| self.request(Method::GET, "/rooms").query(&[("cursor", cursor)])).await
    }

    /// A room as it stands.
    pub async fn state(&self, room: Uuid) -> Result<State, Error> {
        self.get(&format!("/rooms/{room}")).await
    }

    /// A room's match, finished or not, with its setup and every move.
    pub async fn match_of(&self, room: Uuid) -> Result<Match, Error> {
        self.get(&format!("/matches/{room}")).await
    }

    /// The server's value of every legal move, after `moves` from `setup`. It thinks for 1.5 s at most.
    ///
    #[doc = example_begins!()]
    /// use melonpit::rules::{GameKind, Move, Seat, SeatMove, Setup};
    ///
    /// let setup = Setup::new(GameKind::Kalah).with_rule("pits", 3).with_rule("seeds", 2);
    /// let analysis = ana.analyse(&setup, &[SeatMove::new(Seat::First, Move::Sow(2))]).await?;
    /// // Seat 0 moves again, from pit 1 or pit 3. The better comes first.
    /// let [best, other] = &analysis.moves[..] else { panic!("pit 2 is empty") };
    /// assert!(best.best && best.value.score >= other.value.score);
    #[doc = example_ends!()]
    pub async fn analyse(&self, setup: &Setup, moves: &[SeatMove]) -> Result<Analysis, Error> {
        let Setup { game, rules, start } = setup.clone();
        let line = Line { game, rules: Some(rules), start, moves: moves.to_vec() };
        self.call(|| self.request(Method::POST, "/analysis").json(&line)).await
    }

    /// Every retry has the same key, so one thing is created.
    pub(super) async fn create<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T, Error> {
        let key = Uuid::new_v4().to_string();
        self.call(|| self.request(Method::POST, path).header("Idempotency-Key", &key).json(body)).await
    }

    pub(super) async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        self.call(|| self.request(Method::GET, path)).await
    }

    pub(super) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.server.http.request(method, format!("{}/api/v1{path}", self.address()));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub(super) async fn call<T: DeserializeOwned>(&self, request: impl Fn() -> RequestBuilder) -> Result<T, Error> {
        retry(self.patience, || fetch_json(request())).await
    }
}

async fn fetch_json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, Error> {
    let mut response = request.send().await.map_err(|error| Error::unreachable(&error))?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| Error::unreachable(&error))? {
        body.extend_from_slice(&chunk);
        if body.len() > LARGEST_ANSWER {
            return Err(Error::Unexpected(format!("it is over {LARGEST_ANSWER} bytes long")));
        }
    }
    if !response.status().is_success() {
        return Err(Error::from_answer(response.status(), response.headers(), &body));
    }
    read_json(&body)
}
