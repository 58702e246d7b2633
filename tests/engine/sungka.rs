//! `melonpit solve` on Sungka. The engine's unit tests check the solver itself.

use serde_json::{Value, json};

use crate::support::{json_lines, no_tables, run};

fn solve(flags: &str, line: &Value) -> Value {
    json_lines(&run(format!("solve - --memory 8 {flags}").trim(), &no_tables(), &line.to_string()).ok()).remove(0)
}

fn pair(first: &str, second: &str) -> Value {
    json!([{"seat": 0, "move": first}, {"seat": 1, "move": second}])
}

#[test]
fn where_both_choose_the_answer_has_every_pair_and_a_mixed_value_has_no_outcome() {
    let mut line = json!({"game": "sungka", "rules": {"pits": 5, "seeds": 2}});
    let answer = solve("", &line);
    assert_eq!((&answer["score"], &answer["exact"], answer.get("outcome")), (&json!(0.666666667), &json!(true), None));
    assert_eq!(answer["mix"], json!([{"4": 1.0}, {"4": 1.0}]));
    let pairs = answer["pairs"].as_array().unwrap();
    assert_eq!((pairs.len(), &pairs[3]["moves"]), (25, &json!(["1", "4"])));
    assert_eq!(pairs[3], json!({"moves": ["1", "4"], "outcome": "loss", "score": 0.0, "exact": true}));

    line["moves"] = pair("4", "4");
    assert_eq!(solve("", &line)["score"], answer["score"]);
}

#[test]
fn one_pair_can_be_solved_again_with_its_margin() {
    let mut line = json!({"game": "sungka", "rules": {"pits": 5, "seeds": 1}});
    let pair_1_2 = solve("--margins", &line)["pairs"][1].clone();
    line["moves"] = pair("1", "2");
    let answer = solve("", &line);
    let sign = if answer["seat"] == 0 { 1 } else { -1 };
    assert_eq!(answer["margin"].as_i64().unwrap() * sign, pair_1_2["margin"].as_i64().unwrap());
    assert_eq!(answer["best"].as_array().unwrap().len(), 1);
}

#[test]
fn a_board_too_large_for_its_time_gets_bounds_and_no_guess() {
    let position = json!({"pits": [vec![9; 9], vec![9; 9]], "stores": [0, 120]});
    let start = json!({"position": position, "seat": 0});
    let answer = solve("--margins --time-limit 1s", &json!({"game": "sungka", "rules": {"pits": 9}, "start": start}));
    assert_eq!((&answer["exact"], answer.get("margin")), (&json!(false), None));
    assert!(answer["bounds"][0].as_i64() < answer["bounds"][1].as_i64(), "{answer}");
    assert_ne!(answer.get("score").is_some(), answer.get("score_bounds").is_some(), "{answer}");
}

#[test]
fn what_has_no_answer_is_refused_with_its_cause() {
    let last_shell = json!({"position": {"pits": [[0, 0, 0, 0, 1], [0, 0, 0, 0, 0]], "stores": [0, 0]}, "seat": 0});
    let pit_5 = json!([{"seat": 0, "move": "5"}]);
    for (line, cause) in [
        (json!({"game": "sungka", "rules": {"rounds": 3}}), "only Sungka's last round"),
        (json!({"game": "sungka", "moves": pit_5}), "end with a secret choice"),
        (json!({"game": "sungka", "moves": pair("1", "8")}), "move 2: there is no pit 8"),
        (json!({"game": "sungka", "moves": [{"seat": 2, "move": "1"}]}), "moves[0].seat"),
        (json!({"game": "sungka", "rules": {"pits": 5}, "start": last_shell, "moves": pit_5}), "the game is over"),
    ] {
        run("solve -", &no_tables(), &line.to_string()).assert_failed(cause);
    }
}
