//! The client's calls over HTTP.

use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use serde_json::json;
use uuid::Uuid;

use super::{Client, Error, backoff::retry};
use crate::wire::{Match, NewRoom, OpenedRoom, Player, RoomPage, Session, State};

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
    pub async fn open_room(&self, room: &NewRoom) -> Result<OpenedRoom, Error> {
        let key = Uuid::new_v4().to_string();
        self.call(|| self.request(Method::POST, "/rooms").header("Idempotency-Key", &key).json(room)).await
    }

    /// A page of this player's unfinished games. `cursor` is the `next` of the page before.
    pub async fn my_rooms(&self, cursor: Option<&str>) -> Result<RoomPage, Error> {
        self.call(|| self.request(Method::GET, "/me/rooms").query(&[("cursor", cursor)])).await
    }

    /// A page of the public rooms.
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

    async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        self.call(|| self.request(Method::GET, path)).await
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.server.http.request(method, format!("{}/api/v1{path}", self.address()));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    async fn call<T: DeserializeOwned>(&self, request: impl Fn() -> RequestBuilder) -> Result<T, Error> {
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
    serde_json::from_slice(&body).map_err(|error| Error::Unexpected(error.to_string()))
}
