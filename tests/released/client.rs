//! `melonpit::client`, against a server in this process.

use std::{fmt::Debug, hash::Hash, net::SocketAddr, time::Duration};

use melonpit::{
    client::{
        Account, Action, Client, Clock, Code, Command, Error, Event, Imported, Match, NewRoom, Offer, OfferKind,
        OpenedRoom, Player, Presence, Problem, Room, RoomPage, RoomSummary, Session, State, Status, Timestamp, Uuid,
    },
    rules::{
        Game, GameKind, IllegalMove, Move, Options, Outcome, Position, Reason, Seat, SeatMove, Setup, SetupError,
        Start, Step,
    },
    server::Server,
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

use crate::support::{Auto, PATIENCE, Serde, read, sendable, start_server};

implements!(Client => Send + Sync + Unpin + Clone + Debug + 'static);
implements!(Room => Auto + Debug);
implements!(Event => Auto + Clone + Debug);
implements!(Error => Auto + Clone + std::error::Error + From<Problem>);
implements!(Problem => Auto + Clone + Eq + Serde + std::error::Error + From<SetupError> + From<IllegalMove>);
implements!(Problem => axum::response::IntoResponse);
implements!(Account, Action, Offer, Status => Auto + Copy + Debug + Eq + Serde);
implements!(Clock, Code, OfferKind => Auto + Copy + Debug + Eq + Hash + Serde);
implements!(Command => Auto + Clone + Eq + Serde);
implements!(Imported, Presence => Auto + Clone + Debug + Default + Eq + Serde);
implements!(Player => Auto + Clone + Debug + Eq + Serde);
implements!(Match, State => Auto + Clone + Debug + PartialEq + Serde);
implements!(NewRoom, OpenedRoom, RoomPage, RoomSummary => Auto + Clone + Debug + Serde);
implements!(Session => Auto + Clone + Serde);

const _: fn(Uuid) -> uuid::Uuid = |id| id;
const _: fn(Timestamp) -> jiff::Timestamp = |at| at;

const _: fn(&str) -> Result<Client, Error> = Client::new;
const _: fn(&str) -> Result<(Client, Uuid), Error> = Client::from_link;
const _: fn(&Client, &str) -> Client = Client::with_token;
const _: fn(&Client, Duration) -> Client = Client::with_patience;
const _: fn(&Client) -> &str = Client::address;
const _: fn(&Client, Uuid) -> String = Client::link;
const _: fn(&Room) -> Uuid = Room::id;
const _: fn(&Room) -> Option<Seat> = Room::seat;
const _: fn(&Room, &State, Move) -> Result<(), Error> = Room::play;
const _: fn(&Room, Command) -> Result<(), Error> = Room::send;
const _: fn(&Error) -> Option<Code> = Error::code;
const _: fn(u32, u32) -> Clock = Clock::live;
const _: fn(u32) -> Clock = Clock::correspondence;
const _: fn(&Match) -> Setup = Match::setup;
const _: fn(Setup) -> NewRoom = NewRoom::new;

/// Compiles only if an async method takes these arguments and gives this answer, in a future that can be spawned.
macro_rules! has_async_method {
    ($method:path, ($($argument:ident: $type:ty),+) -> $answer:ty) => {
        const _: fn($($type),+) = |$($argument),+| {
            drop(sendable(async move {
                let _: Result<$answer, Error> = $method($($argument),+).await;
            }))
        };
    };
}

has_async_method!(Client::create_guest, (client: &Client, name: Option<&str>) -> Session);
has_async_method!(Client::sign_in, (client: &Client, code: &str) -> Session);
has_async_method!(Client::me, (client: &Client) -> Player);
has_async_method!(Client::open_room, (client: &Client, room: &NewRoom) -> OpenedRoom);
has_async_method!(Client::my_rooms, (client: &Client, cursor: Option<&str>) -> RoomPage);
has_async_method!(Client::public_rooms, (client: &Client, cursor: Option<&str>) -> RoomPage);
has_async_method!(Client::state, (client: &Client, room: Uuid) -> State);
has_async_method!(Client::match_of, (client: &Client, room: Uuid) -> Match);
has_async_method!(Client::join, (client: &Client, room: Uuid) -> Room);
has_async_method!(Client::watch, (client: &Client, room: Uuid) -> Room);
has_async_method!(Room::next, (room: &mut Room) -> Event);
has_async_method!(Room::close, (room: Room, patience: Duration) -> ());

has_fields!(Imported { names: [Option<String>; 2], date: Option<String> });
has_fields!(Match {
    id: Uuid,
    game: GameKind,
    rules: Options,
    start: Option<Start>,
    clock: Option<Clock>,
    public: bool,
    rated: bool,
    tournament: Option<Uuid>,
    players: [Option<Player>; 2],
    moves: Vec<SeatMove>,
    status: Status,
    result: Option<Outcome>,
    imported: Option<Imported>,
    created_at: Timestamp,
    finished_at: Option<Timestamp>,
});
has_fields!(NewRoom {
    game: GameKind,
    rules: Option<Options>,
    start: Option<Start>,
    seat: Option<Seat>,
    clock: Option<Clock>,
    bot: Option<u8>,
    public: bool,
    rated: bool,
});
has_fields!(Offer { kind: OfferKind, seat: Seat });
has_fields!(OpenedRoom { id: Uuid, seat: Seat });
has_fields!(Player { id: Uuid, name: String, account: Option<Account> });
has_fields!(Presence { connected: [bool; 2], spectators: u32, claim_in_ms: [Option<u64>; 2] });
has_fields!(Problem { code: Code, detail: String, retry_after_ms: Option<u64> });
has_fields!(RoomPage { rooms: Vec<RoomSummary>, next: Option<String> });
has_fields!(RoomSummary {
    id: Uuid,
    game: GameKind,
    rules: Options,
    clock: Option<Clock>,
    public: bool,
    rated: bool,
    players: [Option<Player>; 2],
    status: Status,
    to_move: Vec<Seat>,
    created_at: Timestamp,
});
has_fields!(Session { token: String, player: Player, device_key: Option<String> });
has_fields!(State {
    seq: u32,
    turn: u32,
    status: Status,
    position: Position,
    to_move: Vec<Seat>,
    legal: [Vec<Move>; 2],
    result: Option<Outcome>,
    clocks_ms: Option<[u64; 2]>,
    allowance_ms: Option<[Option<u64>; 2]>,
    players: [Option<Player>; 2],
    ply: u32,
    last: Vec<SeatMove>,
    steps: Vec<Step>,
    secret: Option<Move>,
    offers: Vec<Offer>,
    may: [Vec<Action>; 2],
    series: Option<[f32; 2]>,
    rematch: Option<Uuid>,
});

const _: [fn(String) -> Error; 3] = [Error::Address, Error::Unreachable, Error::Unexpected];
const _: fn(Problem) -> Error = Error::Refused;
const _: [Error; 2] = [Error::Backlog, Error::Closed];
const _: [fn(Box<State>) -> Event; 2] = [Event::State, Event::Reconnected];
const _: fn(Presence) -> Event = Event::Presence;
const _: [fn(Problem) -> Event; 2] = [Event::Refused, Event::Delayed];
const _: fn(Error) -> Event = Event::Disconnected;
has_variant!(Clock::Live { initial_s: u32, increment_s: u32 });
has_variant!(Clock::Correspondence { days_per_move: u32 });
has_variant!(Command::Join { token: String });
has_variant!(Command::Move { turn: i64, mv: String });
has_variant!(Command::Offer { kind: OfferKind });
has_variant!(Command::Accept { kind: OfferKind });
has_variant!(Command::Decline { kind: OfferKind });
has_variant!(Command::Withdraw { kind: OfferKind });

#[test]
fn variants_keep_their_names() {
    assert_variants!(Account::Person => "person", Account::Bot => "bot");
    assert_variants!(Status::Waiting => "waiting", Status::Playing => "playing", Status::Finished => "finished");
    assert_variants!(OfferKind::Draw => "draw", OfferKind::Takeback => "takeback", OfferKind::Rematch => "rematch");
    assert_variants!(
        Action::Abort => "abort",
        Action::Draw => "draw",
        Action::Takeback => "takeback",
        Action::Rematch => "rematch",
    );
    assert_variants!(
        Code::BadRequest => "bad_request",
        Code::Unauthorized => "unauthorized",
        Code::Forbidden => "forbidden",
        Code::NotFound => "not_found",
        Code::RoomFull => "room_full",
        Code::NotPlaying => "not_playing",
        Code::NotYourTurn => "not_your_turn",
        Code::IllegalMove => "illegal_move",
        Code::StaleTurn => "stale_turn",
        Code::NameTaken => "name_taken",
        Code::RateLimited => "rate_limited",
        Code::Unavailable => "unavailable",
    );
    assert_eq!(read::<Action>(json!("not yet invented")), Action::Other);
    assert_eq!(read::<Code>(json!("not yet invented")), Code::Other);
}

#[test]
fn commands_and_clocks_keep_their_shapes() {
    let kind = OfferKind::Draw;
    for (command, frame) in [
        (Command::Watch, json!({"type": "watch"})),
        (Command::Resign, json!({"type": "resign"})),
        (Command::Abort, json!({"type": "abort"})),
        (Command::Claim, json!({"type": "claim"})),
        (Command::Ping, json!({"type": "ping"})),
        (Command::Offer { kind }, json!({"type": "offer", "kind": "draw"})),
        (Command::Accept { kind }, json!({"type": "accept", "kind": "draw"})),
        (Command::Decline { kind }, json!({"type": "decline", "kind": "draw"})),
        (Command::Withdraw { kind }, json!({"type": "withdraw", "kind": "draw"})),
    ] {
        assert_eq!(json!(command), frame);
    }
    assert!(matches!(read(json!({"type": "join", "token": "t"})), Command::Join { token, .. } if token == "t"));
    let frame = json!({"type": "move", "turn": 4, "move": "3"});
    assert!(matches!(read(frame), Command::Move { turn: 4, mv, .. } if mv == "3"));

    const CLOCKS: [Clock; 2] = [Clock::live(300, 3), Clock::correspondence(2)];
    assert_eq!(json!(CLOCKS), json!([{"initial_s": 300, "increment_s": 3}, {"days_per_move": 2}]));
}

#[test]
fn the_rules_errors_become_the_servers_refusals() {
    let refusal: SetupError = "no such game".parse::<GameKind>().unwrap_err();
    assert_eq!(Problem::from(refusal).code, Code::BadRequest);
    let problem = Problem::from(IllegalMove::EmptyPit(3));
    assert_eq!(problem.to_string(), problem.detail);
    assert_eq!(Error::from(problem).code(), Some(Code::IllegalMove));
    assert_eq!(Error::Closed.code(), None);
}

#[test]
fn a_link_names_a_server_and_a_room() {
    let room = Uuid::from_u128(7);
    let link = Client::new("http://127.0.0.1:0/games/").unwrap().link(room);
    assert_eq!(link, format!("http://127.0.0.1:0/games/r/{room}"));
    let (client, id) = Client::from_link(&link).unwrap();
    assert_eq!(client.address(), "http://127.0.0.1:0/games");
    assert_eq!(id, room);
    assert!(matches!(Client::from_link("not a link"), Err(Error::Address(_))));
}

fn client_of(server: &Server) -> Client {
    Client::new(&format!("http://{}", server.address())).unwrap().with_patience(PATIENCE)
}

async fn guest(server: &Server, name: &str) -> Client {
    let client = client_of(server);
    client.with_token(&client.create_guest(Some(name)).await.unwrap().token)
}

/// Reads on to the first event that `pick` takes.
async fn wait_for<T>(room: &mut Room, pick: impl Fn(Event) -> Option<T>) -> T {
    loop {
        if let Some(picked) = pick(timeout(PATIENCE, room.next()).await.unwrap().unwrap()) {
            return picked;
        }
    }
}

async fn state_where(room: &mut Room, is_wanted: impl Fn(&State) -> bool) -> Box<State> {
    wait_for(room, |event| match event {
        Event::State(state) if is_wanted(&state) => Some(state),
        _ => None,
    })
    .await
}

/// The client has no call that makes a code.
async fn sign_in_code(address: SocketAddr, token: &str) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    let request = format!("POST /api/v1/me/codes HTTP/1.0\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut answer = String::new();
    timeout(PATIENCE, stream.read_to_string(&mut answer)).await.unwrap().unwrap();
    let body: Value = serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap();
    body["code"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_guest_signs_in_on_another_device() {
    let folder = tempfile::tempdir().unwrap();
    let server = start_server(folder.path()).await;
    let client = client_of(&server);
    assert_eq!(client.me().await.unwrap_err().code(), Some(Code::Unauthorized));

    let Session { token, player, .. } = client.create_guest(Some("Ana")).await.unwrap();
    assert_eq!(player.name, "Ana");
    assert_eq!(player.account, None);
    let elsewhere = client.sign_in(&sign_in_code(server.address(), &token).await).await.unwrap();
    assert_eq!(client.with_token(&elsewhere.token).me().await.unwrap(), player);
    server.stop().await;
}

#[tokio::test]
async fn two_guests_play_a_game_that_a_spectator_follows() {
    let folder = tempfile::tempdir().unwrap();
    let server = start_server(folder.path()).await;
    let ana = guest(&server, "Ana").await;
    let bea = guest(&server, "Bea").await;
    let setup = Setup::new(GameKind::Kalah).with_rule("pits", 3).with_rule("seeds", 2);
    let mut request = NewRoom::new(setup.clone());
    request.seat = Some(Seat::First);
    request.clock = Some(Clock::live(3600, 2));
    request.public = true;
    let OpenedRoom { id, seat, .. } = ana.open_room(&request).await.unwrap();
    assert_eq!(seat, Seat::First);

    for page in [ana.my_rooms(None).await.unwrap(), bea.public_rooms(None).await.unwrap()] {
        let [RoomSummary { id: listed, status: Status::Waiting, clock, .. }] = page.rooms[..] else {
            panic!("{page:?}")
        };
        assert_eq!(listed, id);
        assert_eq!(clock, request.clock);
        assert_eq!(page.next, None);
    }

    let seats = [ana.join(id).await.unwrap(), bea.join(id).await.unwrap()];
    assert_eq!(seats.each_ref().map(Room::seat), Seat::BOTH.map(Some));
    let mut spectator = client_of(&server).watch(id).await.unwrap();
    assert_eq!(spectator.id(), id);
    assert_eq!(spectator.seat(), None);
    let late = guest(&server, "Carla").await.join(id).await;
    assert!(matches!(late, Err(Error::Refused(Problem { code: Code::RoomFull, .. }))), "{late:?}");

    let mut game = Game::new(&setup).unwrap();
    let mut moves = Vec::new();
    let mut state = state_where(&mut spectator, |state| state.status == Status::Playing).await;
    while let Some(&mover) = state.to_move.first() {
        let choice = state.legal[mover][0];
        seats[mover].play(&state, choice).unwrap();
        let steps = game.play_with_steps(mover, choice).unwrap();
        moves.push(SeatMove::new(mover, choice));
        state = state_where(&mut spectator, |state| state.ply as usize == moves.len()).await;
        assert_eq!(state.position, game.position());
        assert_eq!(state.steps, steps);
    }
    assert_eq!(ana.state(id).await.unwrap().status, Status::Finished);

    let played: Match = ana.match_of(id).await.unwrap();
    assert_eq!(played.setup(), setup.resolved().unwrap());
    assert_eq!(played.moves, moves);
    assert_eq!(played.result, Some(game.outcome().unwrap()));
    assert_eq!(played.imported, None);
    assert!(played.created_at > Timestamp::UNIX_EPOCH);
    for room in seats.into_iter().chain([spectator]) {
        room.close(PATIENCE).await.unwrap();
    }
    server.stop().await;
}

#[tokio::test]
async fn a_room_reports_presence_refusals_and_offers() {
    let folder = tempfile::tempdir().unwrap();
    let server = start_server(folder.path()).await;
    let ana = guest(&server, "Ana").await;
    let mut request = NewRoom::new(Setup::new(GameKind::Kalah));
    request.seat = Some(Seat::First);
    let id = ana.open_room(&request).await.unwrap().id;
    let mut first = ana.join(id).await.unwrap();
    let mut second = guest(&server, "Bea").await.join(id).await.unwrap();
    let are_both_here =
        |event| matches!(event, Event::Presence(Presence { connected: [true, true], .. })).then_some(());
    wait_for(&mut first, are_both_here).await;

    let state = state_where(&mut second, |state| state.status == Status::Playing).await;
    assert!(state.may[Seat::Second].contains(&Action::Abort));
    first.play(&state, Move::Sow(9)).unwrap();
    let refusal = wait_for(&mut first, |event| if let Event::Refused(problem) = event { Some(problem) } else { None });
    assert_eq!(refusal.await.code, Code::IllegalMove);

    first.play(&state, Move::Sow(1)).unwrap();
    let state = state_where(&mut second, |state| state.ply == 1).await;
    second.play(&state, Move::Sow(1)).unwrap();
    state_where(&mut second, |state| state.ply == 2).await;
    second.send(Command::Offer { kind: OfferKind::Draw }).unwrap();
    let state = state_where(&mut first, |state| !state.offers.is_empty()).await;
    assert!(matches!(state.offers[..], [Offer { kind: OfferKind::Draw, seat: Seat::Second, .. }]), "{state:?}");
    first.send(Command::Accept { kind: OfferKind::Draw }).unwrap();
    let state = state_where(&mut second, |state| state.status == Status::Finished).await;
    assert!(matches!(state.result, Some(Outcome { winner: None, reason: Reason::Agreement, .. })), "{state:?}");

    first.close(PATIENCE).await.unwrap();
    second.close(PATIENCE).await.unwrap();
    server.stop().await;
}
