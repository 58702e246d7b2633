//! Records written, read back, saved in many ways, and refused.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use super::{Record, read, write};
use crate::{
    rules::{Game, GameKind, OptionSpec, Outcome, Reason, Seat, SeatMove, Setup},
    wire::{Clock, Imported, Match},
};

const SAMPLE: &str = r#"[Game "Kalah"]
[Date "2026-03-01"]
[First "Niño"]
[Second "Bea"]
[Rules "capture=needs_opposite, pits=6, seeds=4"]
[Clock "300+3"]
[Result "0-1"]
[Reason "resignation"]

1. 3,6 2,1
2. 1
0-1
"#;

fn match_of(record: &Record) -> Match {
    let Record { setup, clock, moves, given_moves, result, imported } = record;
    serde_json::from_value(json!({
        "id": uuid::Uuid::nil(), "game": setup.game, "rules": setup.rules, "start": setup.start, "clock": clock,
        "public": false, "rated": false, "players": [null, null], "moves": moves, "status": "finished",
        "given_moves": given_moves,
        "result": result, "imported": imported, "created_at": "2026-01-31T12:00:00Z", "finished_at": null,
    }))
    .unwrap()
}

fn play_out(game: &mut Game, picks: &[usize]) -> Vec<SeatMove> {
    let mut moves = Vec::new();
    for pick in picks {
        let legal: Vec<_> =
            Seat::BOTH.into_iter().flat_map(|seat| game.legal(seat).map(move |mv| SeatMove { seat, mv })).collect();
        let Some(&chosen) = legal.get(pick % legal.len().max(1)) else { break };
        game.play(chosen.seat, chosen.mv).unwrap();
        moves.push(chosen);
    }
    if game.secret().is_some() {
        moves.pop();
    }
    moves
}

fn any_setup(kind: GameKind, picks: &[usize], from_position: bool) -> Setup {
    let usual = kind.all_options().zip(picks).fold(Setup::new(kind), |setup, (spec, pick)| match *spec {
        OptionSpec::Range { name, min, max, .. } => {
            setup.with_rule(name, i64::from(min) + (pick % usize::from(max - min + 1)) as i64)
        }
        OptionSpec::Choice { name, choices } => setup.with_rule(name, choices[pick % choices.len()]),
    });
    let mut game = Game::new(&usual).unwrap();
    play_out(&mut game, picks);
    let started = game.to_move().next().filter(|_| from_position);
    let started = started.and_then(|seat| usual.clone().with_start(&game.position(), seat).resolved().ok());
    started.unwrap_or_else(|| usual.resolved().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_written_match_reads_back_the_same(
        kind in prop::sample::select(GameKind::ALL),
        setup_picks in prop::collection::vec(0..9999usize, 5..16),
        from_position: bool,
        picks in prop::collection::vec(0..9999usize, 0..300),
        names in [prop::option::of(r#"[a"\\\]西][a-c "'“”\\\[\]{}#瓜]{0,62}[a"\\\]]"#), prop::option::of("[a-z]{1,9}")],
        clock in prop::sample::select(vec![
            None,
            Some(Clock::Live { initial_s: 90, increment_s: 0 }),
            Some(Clock::Correspondence { days_per_move: 1 }),
            Some(Clock::Correspondence { days_per_move: 14 }),
        ]),
        off_the_board in prop::sample::select(vec![
            None,
            Some(Outcome::win(Seat::First, Reason::Timeout)),
            Some(Outcome::win(Seat::Second, Reason::Abandoned)),
            Some(Outcome::no_winner(Reason::Agreement)),
            Some(Outcome::no_winner(Reason::Aborted)),
        ]),
    ) {
        let setup = any_setup(kind, &setup_picks, from_position);
        let mut game = Game::new(&setup).unwrap();
        let moves = play_out(&mut game, &picks);
        let result = game.outcome().or(off_the_board);
        let (given_moves, imported) = (moves.len() / 2, Imported { names, ..Imported::default() });
        let record = Record { setup, clock, moves, given_moves, result, imported };
        let (text, json) = (write(&match_of(&record)), serde_json::to_string(&match_of(&record)).unwrap());
        for file in [text.repeat(2), format!("{json}\n{json}\n")] {
            let filed = super::read_file(file.as_bytes()).unwrap();
            prop_assert_eq!(Vec::from_iter(filed.iter().map(|filed| &filed.record)), [&record; 2]);
        }
        prop_assert_eq!(read(text.as_bytes()), Ok(record));
    }
}

#[test]
fn the_sample_is_written_as_it_was_read() {
    assert_eq!(write(&match_of(&read(SAMPLE.as_bytes()).unwrap())), SAMPLE);
}

#[test]
fn a_race_names_its_seats() {
    let record = read(b"[Game sungka] 1:2 0:1 4").unwrap();
    assert!(write(&match_of(&record)).ends_with("\n1. 1:2 0:1\n2. 0:4\n*\n"), "{}", write(&match_of(&record)));
}

#[test]
fn records_are_read_as_people_save_them() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let with_moves = |moves: &str| SAMPLE.replace("1. 3,6 2,1\n2. 1\n0-1\n", moves).into_bytes();
    let saved = [
        SAMPLE.replace('\n', "\r\n").into_bytes(),
        SAMPLE.replace('\n', "\r").into_bytes(),
        SAMPLE.replace('\n', " \t\n\n").into_bytes(),
        SAMPLE.replace('\n', " ").into_bytes(),
        format!("\u{feff}{SAMPLE}").into_bytes(),
        utf16(&format!("\u{feff}{SAMPLE}"), u16::to_le_bytes),
        utf16(SAMPLE, u16::to_be_bytes),
        SAMPLE.replace(" \"", " “").replace("\"]", "”]").replace("0-1", "0–1").into_bytes(),
        SAMPLE.replace('"', "").into_bytes(),
        SAMPLE.to_uppercase().replace("NIÑO", "Niño").replace("BEA", "Bea").into_bytes(),
        SAMPLE.replace("Rules \"capture=needs_opposite, pits=6, seeds=4", "Capture \"Needs opposite").into_bytes(),
        format!("# Club night\n[Event \"Final\"]\n{SAMPLE}").into_bytes(),
        format!("\u{feff}# Club night\n\u{feff}{SAMPLE}").into_bytes(),
        with_moves("3 6 2 1 1"),
        with_moves("1.3 2.6! 3...2 {a long\nthought} 4) 1; 1?! 0 - 1"),
    ];
    let expected = read(SAMPLE.as_bytes()).unwrap();
    assert_eq!(expected.moves.iter().map(|played| u8::from(played.seat)).collect::<Vec<_>>(), [0, 0, 1, 1, 0]);
    for bytes in saved {
        assert_eq!(read(&bytes).as_ref(), Ok(&expected), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let over = "[Game kalah]\n[Rules \"pits=3\"]\n[Start \"0 0 1 (5) / 1 0 0 (0)\"]\n";
    let refusals = [
        (String::new(), "line 1: the record names no game"),
        (SAMPLE.replace("Kalah", "Chess"), "line 1: unknown game \"Chess\""),
        (SAMPLE.replace("3,6", "3,3"), "line 10: seat 0 can't play 3: pit 3 is empty"),
        (SAMPLE.replace("2. 1", "2. 1:4"), "line 11: seat 1 can't play 4: it is not seat 1's turn"),
        (SAMPLE.replace("2. 1\n0-1", "1."), "line 11: the move number 1. has no move after it"),
        (SAMPLE.replace("2. 1", "{ 2. 1"), "line 11: this comment has no closing }"),
        (SAMPLE.replace("pits=6", "holes=6"), "line 5: kalah has no option \"holes\""),
        (SAMPLE.replace("300+3", "0+3"), "line 6: initial_s must be from 1 to 86400, not 0"),
        (SAMPLE.replace("Bea", "B\0a"), "line 4: a name can't hold the control character U+0000"),
        (SAMPLE.replace("Bea", &"瓜".repeat(65)), "line 4: a name has at most 64 characters"),
        (SAMPLE.replace("Bea\"]", "Bea"), "line 4: a tag is written"),
        (SAMPLE.replace("Second", "FIRST"), "line 4: the tag FIRST is already on line 3"),
        (SAMPLE.replace("\n0-1", "\n1-0"), "line 12: the result is 1-0 here, but 0-1 on line 7"),
        (SAMPLE.replace("resignation", "score"), "line 8: the moves don't end the game by score"),
        (SAMPLE.replace("resignation", "agreement"), "line 8: the result 0-1 can't be by agreement"),
        (SAMPLE.replace("resignation", ""), "line 7: the moves don't end the game"),
        (SAMPLE.repeat(2), "line 13: a tag follows the moves"),
        (format!("{over}3 0-1"), "line 4: the moves end the game 1-0 by score, not 0-1"),
        (format!("{over}[Reason timeout] 3"), "line 4: the moves end the game 1-0 by score, not timeout"),
        (format!("{over}3\n1"), "line 5: the game is over before the move 1"),
        (over.replace("0 0 1", "0 1"), "line 3: start position:"),
        ("[Game sungka]\n\n3".to_owned(), "line 3: both seats choose at once here, and seat 1's choice is missing"),
    ];
    for (text, expected) in refusals {
        let refusal = read(text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.starts_with(expected), "{refusal:?} is not {expected:?}");
    }
}

#[test]
fn malformed_text_is_refused_with_its_line() {
    let (before, after) = SAMPLE.split_once('ñ').unwrap();
    let bytes = ["\u{feff}".as_bytes(), before.as_bytes(), b"\xF1", after.as_bytes()].concat();
    assert_eq!(read(&bytes).unwrap_err().to_string(), "line 3: this is not UTF-8 text: save the record as UTF-8");
}

#[test]
fn a_western_record_is_read_from_windows_1252_and_says_so() {
    let mut expected = read(SAMPLE.as_bytes()).unwrap();
    expected.imported.guessed_encoding = Some("windows-1252".to_owned());
    assert_eq!(read(&encoding_rs::WINDOWS_1252.encode(SAMPLE).0), Ok(expected));
}

#[test]
fn a_record_that_is_not_unicode_is_refused_or_names_the_guess() {
    use encoding_rs::{BIG5, EUC_KR, GBK, KOI8_R, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};
    let saved = [
        (BIG5, "陳大文"),
        (EUC_KR, "김민수"),
        (GBK, "王"),
        (KOI8_R, "Оля"),
        (SHIFT_JIS, "山田太郎"),
        (WINDOWS_1250, "Łukasz"),
        (WINDOWS_1251, "Иван"),
    ];
    for (encoding, name) in saved {
        match read(&encoding.encode(&SAMPLE.replace("Niño", name)).0) {
            Ok(Record { imported, .. }) => {
                assert!(imported.guessed_encoding.is_some(), "{name} became {:?}", imported.names[0]);
            }
            Err(refusal) => assert!(refusal.to_string().starts_with("line 3: "), "{name}: {refusal}"),
        }
    }
}

#[test]
fn a_chinese_name_is_read_from_gbk() {
    for name in ["李 华", "西瓜", "王小明"] {
        let record = read(&encoding_rs::GBK.encode(&SAMPLE.replace("Niño", name)).0).unwrap();
        assert_eq!(record.imported.names[0].as_deref(), Some(name));
    }
}
