use melonpit::rules::{Game, Move, Seat, Setup};
use serde_json::{Value, json};

fn game(setup: Value) -> Result<Game, String> {
    let setup: Setup = serde_json::from_value(setup).map_err(|error| error.to_string())?;
    Game::new(&setup).map_err(|error| error.to_string())
}

fn from(game: &str, position: Value) -> Value {
    json!({"game": game, "start": {"position": position, "seat": 0}})
}

fn refusal(game: &Game, seat: Seat, mv: &str) -> String {
    mv.parse().and_then(|mv| game.clone().play(seat, mv)).unwrap_err().to_string()
}

#[test]
fn an_illegal_move_says_why() {
    let kalah = game(from("kalah", json!({"pits": [[1, 1, 0, 1, 1, 1], [1, 1, 1, 1, 1, 1]], "stores": [0, 0]})));
    let placing = game(from("watermelon", json!({"board": "0.1..................", "to_place": [5, 5]})));
    let sliding = game(from("watermelon", json!({"board": "1....11....0....0...0", "to_place": [0, 0]})));
    for (game, mv, why) in [
        (&kalah, "3", "pit 3 is empty"),
        (&kalah, "7", "there is no pit 7: a row has pits 1 to 6"),
        (&kalah, "0", "there is no pit 0: a row has pits 1 to 6"),
        (&kalah, "u", "\"u\" is not a pit's number"),
        (&placing, "c", "c is occupied"),
        (&placing, "z", "there is no point z: the points are a to u"),
        (&placing, "a-b", "you still have a piece to place: name one empty point, such as \"u\""),
        (&sliding, "u-a", "u and a are not joined"),
        (&sliding, "a-b", "you have no piece on a"),
        (&sliding, "u-q", "q is occupied"),
        (&sliding, "r", "all pieces are placed: name a step, such as \"u-q\""),
    ] {
        assert_eq!(refusal(game.as_ref().unwrap(), Seat::First, mv), why);
    }
    assert_eq!(refusal(&kalah.unwrap(), Seat::Second, "1"), "it is not seat 1's turn");
}

#[test]
fn a_burnt_pit_is_named_as_burnt() {
    let mut setup = from("sungka", json!({"pits": [[0, 0, 0, 0, 1], [0, 0, 0, 0, 0]], "stores": [32, 17]}));
    setup["rules"] = json!({"pits": 5, "seeds": 5, "rounds": 3});
    let mut game = game(setup).unwrap();
    for _ in 0..2 {
        game.play(Seat::First, Move::Sow(5)).unwrap();
    }
    assert_eq!(refusal(&game, Seat::Second, "2"), "pit 2 is burnt");
}

#[test]
fn moves_are_read_as_people_type_them() {
    for (typed, meant) in [(" 12 ", "12"), ("U", "u"), ("U–Q", "u-q"), ("u - q", "u-q"), ("u q", "u-q"), ("uq", "u-q")]
    {
        assert_eq!(typed.parse::<Move>().unwrap().to_string(), meant);
    }
    for typed in ["", "-1", "+3", "03", "3.0", "999", "u-", "u-q-r", "西", "u\0q"] {
        assert!(typed.parse::<Move>().unwrap_err().to_string().contains("is not a move"), "{typed:?}");
    }
}

#[test]
fn names_are_read_in_any_case() {
    let typed = game(json!({"game": " KALAH", "rules": {"Capture": "Needs opposite"}}));
    assert_eq!(typed.unwrap(), game(json!({"game": "kalah", "rules": {"capture": "needs_opposite"}})).unwrap());
}

#[test]
fn a_bad_setup_names_its_cause() {
    let row = [4, 4, 4, 4, 4, 4];
    let watermelon = |board: &str, to_place: [u8; 2]| from("watermelon", json!({"board": board, "to_place": to_place}));
    for (setup, cause) in [
        (json!({"game": "chess"}), "unknown game \"chess\""),
        (json!({"game": "kalah", "rules": {"rounds": 2}}), "kalah has no option \"rounds\""),
        (json!({"game": "kalah", "rules": {"pits": 13}}), "pits must be a number from 3 to 12, not 13"),
        (json!({"game": "kalah", "rules": {"pits": 4, "PITS": 5}}), "pits is given twice"),
        (json!({"game": "kalah", "rules": {"capture": "after_lap"}}), "capture must be one of always, needs_opposite"),
        (json!({"game": "sungka", "rules": {"seeds": 1.5}}), "a whole number"),
        (from("kalah", json!({"pits": [row, [4]], "stores": [0, 0]})), "seat 1's row has 1 pits"),
        (from("kalah", json!({"pits": [row, row], "stores": [241, 0]})), "at most 288 seeds, not 289"),
        (from("kalah", json!({"pits": [row, row], "stores": [-1, 0]})), "stores[0]"),
        (from("kalah", json!({"pits": [row, vec![0; 6]], "stores": [0, 0]})), "already over"),
        (from("kalah", json!({"pits": [row, row]})), "missing field `stores`"),
        (from("sungka", json!({"pits": [vec![0; 7], vec![1; 7]], "stores": [0, 0]})), "its row is empty"),
        (from("sungka", json!({"pits": vec![vec![1; 7]; 2], "stores": [0, 0], "round": 2})), "starts in round 1"),
        (watermelon("01", [5, 5]), "21 points, not 2"),
        (watermelon("0x1..................", [5, 5]), "'x' on b"),
        (watermelon("00111................", [0, 0]), "seat 0 needs 3 to 6 pieces"),
        (watermelon("0.1..................", [4, 5]), "does not alternate from seat 0"),
    ] {
        let error = game(setup).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
