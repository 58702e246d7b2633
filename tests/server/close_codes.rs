//! Frames that break the WebSocket protocol, on each kind of socket.

use futures_util::StreamExt;
use serde_json::json;
use tokio::{io::AsyncWriteExt, time::timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Database, PATIENCE, Server, Socket};

const FINAL: u8 = 0x80;
const MASKED: u8 = 0x80;
const TEXT: u8 = 1;
const CLOSE: u8 = 8;
const PING: u8 = 9;

/// Its mask is zero, which leaves the payload as it is.
fn frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    let length = match payload.len() {
        length @ ..126 => vec![MASKED | length as u8],
        length @ ..65_536 => [&[MASKED | 126][..], &(length as u16).to_be_bytes()].concat(),
        length => [&[MASKED | 127][..], &(length as u64).to_be_bytes()].concat(),
    };
    [&[first_byte][..], &length, &[0; 4], payload].concat()
}

async fn close_code_after(url: &str, bytes: &[u8]) -> Option<u16> {
    let mut stream = Socket::try_open(url).await.unwrap().stream;
    stream.get_mut().write_all(bytes).await.unwrap();
    loop {
        if let Message::Close(close) = timeout(PATIENCE, stream.next()).await.unwrap()?.ok()? {
            return close.map(|close| close.code.into());
        }
    }
}

#[tokio::test]
async fn each_fault_has_its_close_code() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let faults = [
        ("no mask", vec![FINAL | TEXT, 2, b'{', b'}'], 1002),
        ("a reserved bit", frame(FINAL | 0x40 | TEXT, b"{}"), 1002),
        ("an unknown opcode", frame(FINAL | 3, b"{}"), 1002),
        ("a continuation of nothing", frame(FINAL, b"{}"), 1002),
        ("a message inside another", [frame(TEXT, b"{"), frame(FINAL | TEXT, b"{}")].concat(), 1002),
        ("a ping in pieces", frame(PING, b"a"), 1002),
        ("a long ping", frame(FINAL | PING, &[0; 126]), 1002),
        ("half a close code", frame(FINAL | CLOSE, &[3]), 1002),
        ("a close code that must not be sent", frame(FINAL | CLOSE, &1005_u16.to_be_bytes()), 1002),
        ("bad UTF-8", frame(FINAL | TEXT, b"\xff"), 1007),
        ("bad UTF-8 across pieces", [frame(TEXT, b"\xe4"), frame(FINAL, b"a")].concat(), 1007),
        ("bad UTF-8 as the reason for closing", frame(FINAL | CLOSE, b"\x03\xe8\xff"), 1007),
        ("a large frame", frame(FINAL | TEXT, &[b' '; 70_000]), 1009),
        ("a large message", [frame(TEXT, &[b' '; 40_000]), frame(FINAL, &[b' '; 40_000])].concat(), 1009),
        ("an ordinary close", frame(FINAL | CLOSE, &1000_u16.to_be_bytes()), 1000),
    ];
    let others = ["/api/v1/events/ws", "/api/v1/ws", "/socket"].map(|path| format!("{}{path}", server.url));
    for url in [server.socket_url(&table.id)].iter().chain(&others) {
        for (fault, bytes, code) in &faults {
            assert_eq!(close_code_after(url, bytes).await, Some(*code), "{fault} on {url}");
        }
    }
    assert_eq!(table.play(0, "1").await["turn"], 1);
}
