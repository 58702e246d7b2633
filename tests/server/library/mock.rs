//! A server on loopback that says what a test tells it to, as an older or a newer release might.

use std::{collections::HashMap, sync::Arc};

use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::mpsc,
    time::timeout,
};
use tokio_tungstenite::{WebSocketStream, accept_async, tungstenite::Message};

use crate::support::PATIENCE;

/// By the path after `/api/v1`.
type Answers = Arc<Mutex<HashMap<String, Value>>>;

pub struct Mock {
    pub url: String,
    answers: Answers,
    sockets: mpsc::Receiver<MockSocket>,
}

pub struct MockSocket(WebSocketStream<BufReader<TcpStream>>);

impl Mock {
    pub async fn start() -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (opened, sockets) = mpsc::channel(1);
        let answers = Answers::default();
        let served = answers.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serve(BufReader::new(stream), served.clone(), opened.clone()));
            }
        });
        Mock { url, answers, sockets }
    }

    pub fn answer(&self, path: &str, body: Value) {
        self.answers.lock().insert(path.to_owned(), body);
    }

    /// From now on every request gets 404.
    pub fn forget_answers(&self) {
        self.answers.lock().clear();
    }

    /// Takes the next socket, and answers its first frame with these. Gives that frame too.
    pub async fn greet(&mut self, frames: Vec<Value>) -> (MockSocket, Value) {
        let mut socket = timeout(PATIENCE, self.sockets.recv()).await.unwrap().unwrap();
        let hello = socket.receive().await;
        for frame in frames {
            socket.send(frame).await;
        }
        (socket, hello)
    }
}

impl MockSocket {
    pub async fn send(&mut self, frame: Value) {
        self.0.send(Message::text(frame.to_string())).await.unwrap();
    }

    pub async fn receive(&mut self) -> Value {
        loop {
            if let Message::Text(text) = timeout(PATIENCE, self.0.next()).await.unwrap().unwrap().unwrap() {
                return serde_json::from_str(&text).unwrap();
            }
        }
    }
}

async fn serve(mut stream: BufReader<TcpStream>, answers: Answers, opened: mpsc::Sender<MockSocket>) {
    let head = String::from_utf8_lossy(stream.fill_buf().await.unwrap()).into_owned();
    let path = head.split([' ', '?']).nth(1).unwrap_or_default().trim_start_matches("/api/v1");
    if path.ends_with("/ws") {
        opened.send(MockSocket(accept_async(stream).await.unwrap())).await.ok();
        return;
    }
    let body = answers.lock().get(path).map(Value::to_string);
    let (status, body) = body.map_or(("404 Not Found", String::new()), |body| ("200 OK", body));
    let answer = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    stream.write_all(answer.as_bytes()).await.unwrap();
    // Closing with part of the request unread would reset the connection.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.ok();
}
