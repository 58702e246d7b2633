//! The Rust client, against a server that dies and a network that swallows frames.

use std::time::Duration;

use melonpit::{
    client::{Client, Code, Command, Event, NewRoom, OfferKind, Room, State},
    rules::{GameKind, Move, Seat, Setup},
};
use rustls::{NamedGroup, server::Acceptor};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
    time::timeout,
};
use tokio_rustls::LazyConfigAcceptor;

use crate::support::{Database, PATIENCE, Server};

pub async fn guest(address: &str) -> Client {
    let client = Client::new(address).unwrap().with_patience(PATIENCE);
    client.with_token(&client.create_guest(None).await.unwrap().token)
}

fn kalah() -> NewRoom {
    let mut room = NewRoom::new(Setup::new(GameKind::Kalah));
    room.seat = Some(Seat::First);
    room
}

async fn until<T>(room: &mut Room, wanted: impl Fn(Event) -> Option<T>) -> T {
    loop {
        let event = timeout(PATIENCE, room.next()).await.unwrap().unwrap();
        assert!(!matches!(event, Event::Refused(_)), "{event:?}");
        if let Some(found) = wanted(event) {
            return found;
        }
    }
}

async fn next_state(room: &mut Room) -> Box<State> {
    until(room, |event| if let Event::State(state) = event { Some(state) } else { None }).await
}

/// Seat 0, which reaches the server by `address`, then seat 1, and the first state.
async fn begin(server: &Server, address: &str) -> (Room, Room, Box<State>) {
    let maker = guest(address).await;
    let id = maker.open_room(&kalah()).await.unwrap().id;
    let mut second = guest(&server.url).await.join(id).await.unwrap();
    let mut first = maker.join(id).await.unwrap();
    next_state(&mut second).await;
    let state = next_state(&mut first).await;
    (first, second, state)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    LoseCommands,
    LoseAnswers,
    HangUp,
}

/// A relay to the server. A fault strikes the connections that are open when it is sent, and no later ones.
pub async fn faulty_network(server: &Server) -> (String, watch::Sender<Fault>) {
    async fn pass(mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin, is_lost: impl Fn() -> bool) {
        let mut bytes = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut bytes).await {
            if !is_lost() && to.write_all(&bytes[..count]).await.is_err() {
                break;
            }
        }
    }
    let (listener, target) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), server.address);
    let (address, faults) = (listener.local_addr().unwrap().to_string(), watch::Sender::new(Fault::None));
    let source = faults.clone();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            let (struck, mut changes) = (source.subscribe(), source.subscribe());
            tokio::spawn(async move {
                let (near, far) = (near.into_split(), TcpStream::connect(target).await.unwrap().into_split());
                let suffers = |fault| struck.has_changed().unwrap() && *struck.borrow() == fault;
                let hung_up = async { while changes.changed().await.is_ok() && !suffers(Fault::HangUp) {} };
                tokio::select! {
                    () = pass(near.0, far.1, || suffers(Fault::LoseCommands)) => {}
                    () = pass(far.0, near.1, || suffers(Fault::LoseAnswers)) => {}
                    () = hung_up => {}
                }
            });
        }
    });
    (address, faults)
}

#[tokio::test]
async fn a_move_made_during_an_outage_is_played_when_the_server_returns() {
    let mut server = Server::start_with(&Database::sqlite(), &["--base-path", "/games"]).await;
    let (mut first, mut second, state) = begin(&server, &server.url).await;
    server.kill().await;
    until(&mut first, |event| matches!(event, Event::Disconnected(_)).then_some(())).await;
    first.play(&state, Move::Sow(3)).unwrap();
    server.restart().await;
    for room in [&mut first, &mut second] {
        let after = next_state(room).await;
        assert_eq!((after.seq, after.ply), (state.seq + 1, 1));
    }
}

#[tokio::test]
async fn a_socket_that_falls_silent_is_replaced_and_its_move_counts_once() {
    let server = Server::start(&Database::sqlite()).await;
    let survive = async |fault| {
        let (address, faults) = faulty_network(&server).await;
        let (mut first, _second, state) = begin(&server, &address).await;
        faults.send_replace(fault);
        first.play(&state, Move::Sow(3)).unwrap();
        until(&mut first, |event| matches!(event, Event::Reconnected(_)).then_some(())).await;
        let state = next_state(&mut first).await;
        first.play(&state, Move::Sow(6)).unwrap();
        let id = first.id();
        first.close(PATIENCE).await.unwrap();
        let moves = Client::new(&server.url).unwrap().match_of(id).await.unwrap().moves;
        assert_eq!(moves.iter().map(|played| played.mv).collect::<Vec<_>>(), [Move::Sow(3), Move::Sow(6)]);
    };
    tokio::join!(survive(Fault::LoseCommands), survive(Fault::LoseAnswers));
}

#[tokio::test]
async fn a_lost_acceptance_is_not_resent_to_a_later_offer() {
    let server = Server::start(&Database::sqlite()).await;
    let (address, faults) = faulty_network(&server).await;
    let (mut first, mut second, state) = begin(&server, &address).await;
    let kind = OfferKind::Draw;
    first.play(&state, Move::Sow(1)).unwrap();
    let state = next_state(&mut second).await;
    second.play(&state, Move::Sow(3)).unwrap();
    next_state(&mut second).await;
    second.send(Command::Offer { kind }).unwrap();
    let state = next_state(&mut second).await;
    while next_state(&mut first).await.offers.is_empty() {}

    faults.send_replace(Fault::LoseCommands);
    first.send(Command::Accept { kind }).unwrap();
    second.play(&state, Move::Sow(4)).unwrap();
    next_state(&mut second).await;
    second.send(Command::Offer { kind }).unwrap();
    next_state(&mut second).await;
    faults.send_replace(Fault::HangUp);
    until(&mut first, |event| matches!(event, Event::Reconnected(_)).then_some(())).await;
    first.close(PATIENCE).await.unwrap();

    let state = Client::new(&server.url).unwrap().state(second.id()).await.unwrap();
    assert_eq!((state.result, state.offers.len()), (None, 1));
}

#[tokio::test]
async fn a_limit_is_waited_out_for_as_long_as_the_server_says() {
    let server = Server::start_with(&Database::sqlite(), &["--max-open-rooms", "1"]).await;
    let client = guest(&server.url).await;
    let id = client.open_room(&kalah()).await.unwrap().id;
    let refusal = client.with_patience(Duration::ZERO).open_room(&kalah()).await.unwrap_err();
    assert_eq!(refusal.code(), Some(Code::RateLimited));

    let make_room = async {
        let room = client.join(id).await.unwrap();
        crate::support::pause(1000).await;
        room.send(Command::Abort).unwrap();
        room.close(PATIENCE).await.unwrap();
    };
    let (room, began) = (kalah(), std::time::Instant::now());
    let (opened, ()) = tokio::join!(client.open_room(&room), make_room);
    opened.unwrap();
    assert!(began.elapsed() >= Duration::from_secs(5));
}

#[tokio::test]
async fn a_refusal_that_will_not_pass_is_reported() {
    let server = Server::start(&Database::sqlite()).await;
    let (mut first, _second, state) = begin(&server, &server.url).await;
    let third = guest(&server.url).await;
    assert_eq!(third.join(first.id()).await.unwrap_err().code(), Some(Code::RoomFull));
    assert_eq!(third.watch(uuid::Uuid::new_v4()).await.unwrap_err().code(), Some(Code::NotFound));
    assert_eq!(third.with_token("wrong").join(first.id()).await.unwrap_err().code(), Some(Code::Unauthorized));

    first.play(&state, Move::Sow(9)).unwrap();
    loop {
        if let Event::Refused(problem) = first.next().await.unwrap() {
            break assert_eq!(problem.detail, "there is no pit 9: a row has pits 1 to 6");
        }
    }
}

#[tokio::test]
async fn the_client_offers_the_key_exchanges_of_a_browser() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(&format!("https://{}", listener.local_addr().unwrap())).unwrap();
    tokio::spawn(async move { client.me().await });
    let (stream, _) = timeout(PATIENCE, listener.accept()).await.unwrap().unwrap();
    let handshake = LazyConfigAcceptor::new(Acceptor::default(), stream).await.unwrap();
    let expected = [NamedGroup::X25519, NamedGroup::secp256r1, NamedGroup::secp384r1];
    assert_eq!(handshake.client_hello().named_groups().unwrap(), expected);
}
