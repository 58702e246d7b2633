use melonpit::rules::{Game, Move, Seat};
use serde_json::{Value, from_value, json};

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn start(vector: &Value) -> Game {
    Game::new(&from_value(vector["setup"].clone()).unwrap()).unwrap()
}

fn assert_all_reach_their_end(vectors: &[Value]) {
    for (index, vector) in vectors.iter().enumerate() {
        let mut game = start(vector);
        for (seat, mv) in from_value::<Vec<(Seat, Move)>>(vector["moves"].clone()).unwrap() {
            game.play(seat, mv).unwrap_or_else(|error| panic!("line {}: {error}", index + 1));
        }
        let stands = json!({
            "position": game.position(),
            "to_move": game.to_move().collect::<Vec<_>>(),
            "legal": Seat::BOTH.map(|seat| game.legal(seat).collect::<Vec<_>>()),
            "result": game.outcome(),
        });
        assert_eq!(stands, vector["then"], "line {}: {}", index + 1, vector["name"]);
    }
}

#[test]
fn cases() {
    let vectors = lines(include_str!("../vectors/cases.jsonl"));
    assert_eq!(vectors.len(), 37);
    assert_all_reach_their_end(&vectors);
}

#[test]
fn swap() {
    let vectors = lines(include_str!("../vectors/swap.jsonl"));
    assert_eq!(vectors.len(), 6);
    assert_all_reach_their_end(&vectors);
}

#[test]
fn games() {
    let vectors = lines(include_str!("../vectors/games.jsonl"));
    assert_eq!(vectors.len(), 132);
    assert_all_reach_their_end(&vectors);
}

fn count_sequences(game: &Game, counts: &mut [u64]) {
    let (Some(seat), Some((count, deeper))) = (game.to_move().next(), counts.split_first_mut()) else { return };
    for mv in game.legal(seat) {
        *count += 1;
        let mut next = game.clone();
        next.play(seat, mv).unwrap();
        count_sequences(&next, deeper);
    }
}

#[test]
fn perft() {
    let vectors = lines(include_str!("../vectors/perft.jsonl"));
    assert_eq!(vectors.len(), 11);
    for vector in vectors {
        let expected: Vec<u64> = from_value(vector["counts"].clone()).unwrap();
        let mut counts = vec![0; expected.len()];
        count_sequences(&start(&vector), &mut counts);
        assert_eq!(counts, expected, "{}", vector["setup"]);
    }
}
