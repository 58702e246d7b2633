//! One agent's end of a connection.

use std::collections::{HashMap, HashSet};

use futures_util::{SinkExt, StreamExt};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::timeout,
};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{PATIENCE, Server, Socket};

pub enum Link {
    Tcp(BufReader<TcpStream>),
    Web(Box<Socket>),
}

pub struct Agent {
    link: Link,
    ids: HashSet<u64>,
    /// The last `game:id`.
    pub room: String,
    /// The last value of each option that the server has set.
    pub options: HashMap<String, String>,
}

impl Agent {
    pub fn new(link: Link) -> Agent {
        Agent { link, ids: HashSet::new(), room: String::new(), options: HashMap::new() }
    }

    pub async fn over_tcp(server: &Server) -> Agent {
        let port = server.get("/agents").await.ok()["freeplay"]["tcp_port"].as_u64().unwrap() as u16;
        Agent::greeted(Link::Tcp(BufReader::new(TcpStream::connect(("127.0.0.1", port)).await.unwrap()))).await
    }

    pub async fn over_websocket(server: &Server) -> Agent {
        Agent::greeted(Link::Web(Box::new(Socket::try_open(&format!("{}/socket", server.url)).await.unwrap()))).await
    }

    pub async fn greeted(link: Link) -> Agent {
        let mut agent = Agent::new(link);
        assert_eq!(agent.line().await.unwrap(), "kgp 1 0 1");
        agent
    }

    pub async fn send(&mut self, text: &str) {
        match &mut self.link {
            Link::Tcp(stream) => stream.write_all(text.as_bytes()).await.unwrap(),
            Link::Web(socket) => socket.stream.send(Message::text(text)).await.unwrap(),
        }
    }

    /// The next line but a `ping`, which it answers.
    pub async fn line(&mut self) -> Option<String> {
        loop {
            let line = self.any_line().await?;
            let Some(id) = line.strip_suffix(" ping") else { return Some(line) };
            self.send(&format!("@{id} pong\n")).await;
        }
    }

    /// None once the server has closed the connection.
    pub async fn any_line(&mut self) -> Option<String> {
        let mut line = String::new();
        while line.is_empty() {
            match &mut self.link {
                Link::Tcp(stream) => {
                    timeout(PATIENCE, stream.read_line(&mut line)).await.unwrap().ok().filter(|&count| count > 0)?;
                }
                Link::Web(socket) => {
                    if let Message::Text(text) = timeout(PATIENCE, socket.stream.next()).await.unwrap()?.ok()? {
                        line = text.to_string();
                    }
                }
            }
        }
        let line = line.strip_suffix("\r\n").expect("every line ends with CRLF");
        if let Ok(id) = line.split([' ', '@']).next().unwrap().parse::<u64>() {
            assert!(id % 2 == 0 && self.ids.insert(id), "{line}");
        }
        if let Some((_, room)) = line.split_once(" set game:id ") {
            self.room = room.trim_matches('"').to_owned();
        }
        if let Some((option, value)) = line.split_once(" set ").and_then(|(_, rest)| rest.split_once(' ')) {
            self.options.insert(option.to_owned(), value.to_owned());
        }
        Some(line.to_owned())
    }

    /// An empty token is not sent.
    pub async fn join(mut self, name: &str, token: &str) -> Agent {
        let token = if token.is_empty() { String::new() } else { format!("set \"auth:token\" \"{token}\"\n") };
        self.send(&format!("1 set info:name \"{name}\"\r\n{token}set x:y 1\n3 mode \"freeplay\"\r\n")).await;
        assert_eq!(self.line().await.unwrap(), "2@3 ok");
        self
    }

    /// The id of the next request, and its board's numbers.
    pub async fn state(&mut self) -> (String, Vec<usize>) {
        loop {
            if let Some((id, board)) = self.line().await.unwrap().split_once(" state ") {
                let board: Vec<usize> = board.trim_matches(['<', '>']).split(',').map(|n| n.parse().unwrap()).collect();
                assert!(board[3..3 + board[0]].iter().filter(|&&seeds| seeds > 0).count() > 1, "forced: {board:?}");
                return (id.to_owned(), board);
            }
        }
    }

    pub async fn answer(&mut self, id: &str, lines: &str) {
        self.send(&lines.replace("ID", id)).await;
        assert!(self.line().await.unwrap().ends_with(&format!("@{id} stop")));
    }

    /// Plays its first pit that has seeds, after a move that would lose if it counted, and before a late one.
    pub async fn play(&mut self, (id, board): (String, Vec<usize>)) {
        let pit = board[3..].iter().position(|&seeds| seeds > 0).unwrap() + 1;
        let comment = format!("set info:comment \"pit {pit}\"\r\n");
        let late = "@ID move 0\r\n@ID set info:comment late\r\n";
        self.answer(&id, &format!("5@ID move 99\r\n@ID move {pit}\r\n{comment}@ID yield\r\n{late}")).await;
    }

    pub async fn play_on(&mut self) {
        loop {
            let state = self.state().await;
            self.play(state).await;
        }
    }

    /// Plays its other games until this room wants a move.
    pub async fn state_in(&mut self, room: &str) -> (String, Vec<usize>) {
        loop {
            let state = self.state().await;
            if self.room == room {
                return state;
            }
            self.play(state).await;
        }
    }

    pub async fn expect_goodbye(mut self, why: &str) {
        let mut lines = Vec::new();
        while let Some(line) = self.line().await {
            lines.push(line);
        }
        let [.., error, goodbye] = &lines[..] else { panic!("{lines:?}") };
        assert!(error.contains("error \"") && error.contains(why) && goodbye.ends_with("goodbye"), "{lines:?}");
    }
}
