use std::pin::Pin;

use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::Server;

/// Sent when it is awaited.
pub struct Request(reqwest::RequestBuilder);

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// Null if the body is not JSON.
    pub json: Value,
}

#[derive(Clone, Debug)]
pub struct Guest {
    pub id: String,
    pub token: String,
}

impl Request {
    pub fn by(self, guest: &Guest) -> Request {
        Request(self.0.bearer_auth(&guest.token))
    }

    pub fn header(self, name: &str, value: &str) -> Request {
        Request(self.0.header(name, value))
    }

    pub fn json(self, body: Value) -> Request {
        Request(self.0.json(&body))
    }

    pub fn body(self, body: impl Into<Vec<u8>>) -> Request {
        Request(self.0.body(body.into()))
    }

    /// For when the server may be down.
    pub async fn try_send(self) -> reqwest::Result<Answer> {
        let response = self.0.send().await?;
        let (status, headers, text) = (response.status().as_u16(), response.headers().clone(), response.text().await?);
        Ok(Answer { status, headers, json: serde_json::from_str(&text).unwrap_or_default(), text })
    }
}

impl IntoFuture for Request {
    type Output = Answer;
    type IntoFuture = Pin<Box<dyn Future<Output = Answer> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async { self.try_send().await.unwrap() })
    }
}

impl Answer {
    /// The JSON of an answer that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text);
        self.json
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, code: &str, cause: &str) {
        assert_eq!((self.status, self.json["code"].as_str()), (status, Some(code)), "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert!(self.json["detail"].as_str().unwrap().contains(cause), "{}", self.text);
    }
}

impl Guest {
    pub fn from_session(session: &Value) -> Guest {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        Guest { id: text(&session["player"]["id"]), token: text(&session["token"]) }
    }
}

impl Server {
    /// `path` is from the server's root, such as `/readyz`.
    pub fn request(&self, method: &str, path: &str) -> Request {
        Request(self.http.request(method.parse().unwrap(), format!("{}{path}", self.url)))
    }

    /// `path` is under `/api/v1`, here and in `get` and `post`.
    pub fn api(&self, method: &str, path: &str) -> Request {
        self.request(method, &format!("/api/v1{path}"))
    }

    pub fn get(&self, path: &str) -> Request {
        self.api("GET", path)
    }

    pub fn post(&self, path: &str, body: Value) -> Request {
        self.api("POST", path).json(body)
    }

    pub async fn guest(&self, name: &str) -> Guest {
        Guest::from_session(&self.post("/guests", json!({"name": name})).await.ok())
    }

    /// Opens a room with its maker in seat 0, unless `room` says otherwise.
    pub async fn open_room(&self, maker: &Guest, mut room: Value) -> String {
        room.as_object_mut().unwrap().entry("seat").or_insert(json!(0));
        self.post("/rooms", room).by(maker).await.ok()["id"].as_str().unwrap().to_owned()
    }

    /// `name` is without `melonpit_`.
    pub async fn metric(&self, name: &str) -> f64 {
        let (text, prefix) = (self.request("GET", "/metrics").await.text, format!("melonpit_{name} "));
        text.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap().parse().unwrap()
    }
}
