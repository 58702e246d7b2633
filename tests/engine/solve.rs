use std::path::Path;

use melonpit::rules::Seat;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use crate::support::{SMALL_TABLES, after, game, json_lines, minimax, no_tables, run};

fn solve(flags: &str, tables: &Path, setups: &[Value]) -> Vec<Value> {
    let input: String = setups.iter().map(|setup| format!("{setup}\n")).collect();
    let answers = json_lines(&run(format!("solve - {flags}").trim(), tables, &input).ok());
    assert_eq!(answers.len(), setups.len());
    answers
}

/// What needs no more than [`SMALL_TABLES`] and a moment.
fn is_quick(vector: &Value) -> bool {
    let setup = &vector["setup"];
    let position = &setup["start"]["position"];
    match position["board"].as_str() {
        Some(board) => {
            position["to_place"] == json!([0, 0]) && ['0', '1'].iter().all(|seat| board.matches(*seat).count() <= 4)
        }
        None => {
            setup["game"] == "kalah"
                && (position.is_object() || setup["rules"]["seeds"] == 2 || setup["rules"]["pits"] == 4)
        }
    }
}

/// With `MELONPIT_TEST_TABLES` naming a directory of all the tables, it checks every vector.
#[test]
fn the_vectors_are_solved() {
    let full = std::env::var_os("MELONPIT_TEST_TABLES");
    let mut vectors = json_lines(include_str!("../vectors/solved.jsonl"));
    vectors.retain(|vector| full.is_some() || is_quick(vector));
    assert_eq!(vectors.len(), if full.is_some() { 90 } else { 34 });
    let tables = full.map_or_else(|| SMALL_TABLES.clone(), Into::into);
    for (vector, answer) in vectors.iter().zip(solve("", &tables, &vectors)) {
        for (field, expected) in vector["answer"].as_object().unwrap() {
            assert_eq!(&answer[field], expected, "{vector}: {answer}");
        }
    }
}

#[test]
fn kalah_agrees_with_plain_minimax_on_any_board() {
    let mut random = StdRng::seed_from_u64(1);
    let setup = |_| {
        let pits = random.random_range(3..=12);
        let mut rows = [vec![0; pits], vec![0; pits]];
        for seed in 0..if pits > 6 { 4 } else { 8 } {
            // On the smallest board, enough to sow right round it.
            rows[seed % 2][random.random_range(0..pits)] += if pits == 3 && seed == 0 { 7 } else { 1 };
        }
        let position = json!({"pits": rows, "stores": [random.random_range(0..4), random.random_range(0..4)]});
        let rules = json!({"pits": pits, "capture": (["always", "needs_opposite"][random.random_range(0..2)])});
        json!({"game": "kalah", "rules": rules, "start": {"position": position, "seat": 0}})
    };
    let setups: Vec<Value> = (0..80).map(setup).collect();
    let margins: Vec<i64> = setups.iter().map(|setup| minimax(&game(setup.clone()), -99, 99)).collect();
    for tables in [&no_tables(), &*SMALL_TABLES] {
        for ((setup, margin), answer) in setups.iter().zip(&margins).zip(solve("--memory 1", tables, &setups)) {
            assert_eq!(answer["margin"], *margin, "{setup}");
            let best = answer["best"][0].as_str().unwrap().parse().unwrap();
            assert_eq!(minimax(&after(&game(setup.clone()), Seat::First, best), -99, 99), *margin, "{setup}");
        }
    }
}

#[test]
fn threads_and_a_crowded_memory_change_no_margin() {
    let setups =
        [json!({"game": "kalah", "rules": {"seeds": 2}}), json!({"game": "kalah", "rules": {"pits": 4, "seeds": 3}})];
    let answers = solve("--threads 4 --memory 1", &no_tables(), &setups);
    assert_eq!([&answers[0]["margin"], &answers[1]["margin"]], [10, 8]);
}

#[test]
fn a_position_too_large_for_its_time_gets_bounds_and_no_guess() {
    let setups = [json!({"game": "kalah", "rules": {"pits": 12, "seeds": 12}})];
    let answer = &solve("--time-limit 1s --threads 1 --memory 8", &no_tables(), &setups)[0];
    assert_eq!((&answer["exact"], answer.get("margin"), answer.get("outcome")), (&json!(false), None, None));
    assert!(answer["bounds"][0].as_i64() < Some(0) && answer["bounds"][1].as_i64() > Some(0), "{answer}");
}

#[test]
fn watermelon_is_solved_without_files() {
    let start = json!({"position": {"board": "11.0.......00.......1", "to_place": [0, 0]}, "seat": 0});
    let answer = &solve("", &no_tables(), &[json!({"game": "watermelon", "start": start})])[0];
    assert_eq!(answer, &solve("", &SMALL_TABLES, &[json!({"game": "watermelon", "start": start})])[0]);
    assert_eq!((&answer["to_capture"], &answer["best"]), (&json!(1), &json!(["d-c"])));
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_answered() {
    let small = r#"{"game": "Kalah", "rules": {"pits": 4, "seeds": 3}}"#;
    let input = format!(
        "\u{feff}{small}\r\n\r\nnope\n{{\"game\":\"sungka\",\"rules\":{{\"rounds\":2}}}}\n{{\"game\":\"kalah\",\"rule\":{{}}}}\n{small}"
    );
    let ran = run("solve - --memory 1", &no_tables(), &input);
    ran.assert_failed("line 3: malformed JSON");
    let answers = json_lines(&ran.out);
    assert_eq!([&answers[0]["margin"], &answers[4]["margin"]], [8, 8]);
    assert_eq!(answers[2]["code"], "bad_request");
    assert!(answers[3]["detail"].as_str().unwrap().contains("not \"rule\""));
}
