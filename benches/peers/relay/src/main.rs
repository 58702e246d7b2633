//! The floor: a WebSocket relay with no game logic. A text frame from one player is padded to
//! 200 bytes and sent to both. Env: `PORT`; `WS_BUFFER` (bytes) replaces axum's default buffer sizes.

use std::{
    collections::HashMap,
    env,
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    extract::{
        Path, State, WebSocketUpgrade,
        ws::{Message, Utf8Bytes, WebSocket},
    },
    response::Response,
    routing::get,
    serve::ListenerExt,
};
use tokio::{net::TcpListener, sync::mpsc};

const FRAME_BYTES: usize = 200;

/// One player's end of a game.
struct Seat {
    to_opponent: mpsc::Sender<Utf8Bytes>,
    inbox: mpsc::Receiver<Utf8Bytes>,
}

struct App {
    waiting: Mutex<HashMap<u32, Seat>>,
    buffer: Option<usize>,
}

impl App {
    fn take_seat(&self, game: u32) -> Seat {
        let mut waiting = self.waiting.lock().unwrap();
        waiting.remove(&game).unwrap_or_else(|| {
            let ((to_first, first), (to_second, second)) = (mpsc::channel(16), mpsc::channel(16));
            waiting.insert(game, Seat { to_opponent: to_first, inbox: second });
            Seat { to_opponent: to_second, inbox: first }
        })
    }
}

async fn upgrade(State(app): State<Arc<App>>, Path(game): Path<u32>, mut ws: WebSocketUpgrade) -> Response {
    if let Some(bytes) = app.buffer {
        ws = ws.read_buffer_size(bytes).write_buffer_size(bytes);
    }
    let seat = app.take_seat(game);
    ws.on_upgrade(|socket| relay(socket, seat))
}

async fn relay(mut socket: WebSocket, mut seat: Seat) {
    loop {
        let frame = tokio::select! {
            Some(frame) = seat.inbox.recv() => frame,
            message = socket.recv() => {
                let Some(Ok(Message::Text(text))) = message else { return };
                let mut padded = vec![b' '; FRAME_BYTES.max(text.len())];
                padded[..text.len()].copy_from_slice(text.as_bytes());
                let frame = Utf8Bytes::try_from(padded).expect("text plus spaces is UTF-8");
                if seat.to_opponent.send(frame.clone()).await.is_err() {
                    return;
                }
                frame
            }
        };
        if socket.send(Message::Text(frame)).await.is_err() {
            return;
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let port: u16 = env::var("PORT")?.parse()?;
    let buffer = env::var("WS_BUFFER").ok().map(|bytes| bytes.parse()).transpose()?;
    let app = Arc::new(App { waiting: Mutex::default(), buffer });
    let listener = TcpListener::bind(("127.0.0.1", port)).await?.tap_io(|tcp| {
        tcp.set_nodelay(true).expect("TCP_NODELAY");
    });
    Ok(axum::serve(listener, Router::new().route("/{game}", get(upgrade)).with_state(app)).await?)
}
