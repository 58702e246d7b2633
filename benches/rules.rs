//! The rules, and the encoding of a state: the work of a move that isn't I/O.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use melonpit::{
    client::State,
    rules::{Game, GameKind, Seat, SeatMove, Setup},
};
use rand::{SeedableRng, rngs::StdRng, seq::IteratorRandom};
use serde_json::json;

const GAMES: u64 = 20;

/// The same random games on every run.
fn random_games(start: &Game) -> Vec<Vec<SeatMove>> {
    let play_out = |seed| {
        let mut game = start.clone();
        let mut rng = StdRng::seed_from_u64(seed);
        let mut moves = Vec::new();
        while game.outcome().is_none() {
            let seat = game.to_move().next().expect("the game isn't over");
            let mv = game.legal(seat).choose(&mut rng).expect("the seat is to move");
            game.play(seat, mv).expect("the move is legal");
            moves.push(SeatMove::new(seat, mv));
        }
        moves
    };
    (0..GAMES).map(play_out).collect()
}

/// Plays every game from the start, with `play` making each move.
fn replay<T>(start: &Game, games: &[Vec<SeatMove>], mut play: impl FnMut(&mut Game, SeatMove) -> T) {
    for moves in games {
        let mut game = start.clone();
        for &played in moves {
            black_box(play(&mut game, black_box(played)));
        }
    }
}

/// The state that a timed room would send after the move.
fn state_after(game: &mut Game, played: SeatMove) -> State {
    let steps = game.play_with_steps(played.seat, played.mv).expect("the move is legal");
    let legal = Seat::BOTH.map(|seat| game.legal(seat).collect::<Vec<_>>());
    let player = json!({"id": uuid::Uuid::max(), "name": "Guest 1234"});
    let state = json!({
        "seq": 21, "turn": 20, "ply": 20, "status": "playing", "position": game.position(), "legal": legal,
        "to_move": game.to_move().collect::<Vec<_>>(), "result": game.outcome(), "last": [played], "steps": steps,
        "clocks_ms": [281_400, 290_100], "allowance_ms": [null, 420], "players": [player, player],
        "may": [["draw", "takeback"], ["draw", "takeback"]],
    });
    serde_json::from_value(state).expect("this is a state")
}

/// Throughput is in moves.
fn each_game(criterion: &mut Criterion) {
    for &kind in GameKind::ALL {
        let start = Game::new(&Setup::new(kind)).expect("the usual setup is valid");
        let games = random_games(&start);
        let mut states = Vec::new();
        replay(&start, &games, |game, played| states.push(state_after(game, played)));

        let mut group = criterion.benchmark_group(kind.name());
        group.throughput(Throughput::Elements(states.len() as u64));
        group.bench_function("play", |b| b.iter(|| replay(&start, &games, |game, m| game.play(m.seat, m.mv))));
        group.bench_function("play_with_steps", |b| {
            b.iter(|| replay(&start, &games, |game, m| game.play_with_steps(m.seat, m.mv)));
        });
        group.bench_function("legal_and_play", |b| {
            b.iter(|| replay(&start, &games, |game, m| (game.legal(m.seat), game.play(m.seat, m.mv))));
        });
        group.bench_function("encode_state", |b| {
            let mut json = Vec::new();
            b.iter(|| {
                for state in &states {
                    json.clear();
                    serde_json::to_writer(black_box(&mut json), state).expect("a state is plain data");
                }
            });
        });
        group.finish();
    }
}

criterion_group!(benches, each_game);
criterion_main!(benches);
