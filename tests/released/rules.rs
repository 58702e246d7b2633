//! `melonpit::rules`.

use std::{
    collections::BTreeMap,
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    ops::{Index, IndexMut},
    str::FromStr,
};

use melonpit::rules::{
    Game, GameKind, IllegalMove, MancalaPosition, Move, OptionSpec, OptionValue, Options, Outcome, Point, Position,
    Reason, Seat, SeatMove, Setup, SetupError, Start, Step, WatermelonPosition,
};
use serde::Serialize;
use serde_json::json;

use crate::support::{Auto, Serde, read};

implements!(Game => Auto + Clone + Debug + Eq);
implements!(GameKind, Move, Point, Seat => Auto + Copy + Debug + Display + Ord + Hash);
implements!(GameKind => Serde + FromStr<Err = SetupError>);
implements!(Move => Serde + FromStr<Err = IllegalMove>);
implements!(Seat => Serde + TryFrom<i64, Error = String>);
implements!(u8 => From<Seat>);
implements!([String; 2] => Index<Seat, Output = String> + IndexMut<Seat>);
implements!(IllegalMove, SetupError => Auto + Clone + Eq + Error);
implements!(OptionSpec => Auto + Copy + Debug + Eq + Serialize);
implements!(OptionValue => Auto + Clone + Debug + Display + Eq + Serde + From<i64> + for<'a> From<&'a str>);
implements!(Outcome, SeatMove => Auto + Copy + Debug + Eq + Serde);
implements!(Reason => Auto + Copy + Debug + Eq + Hash + Serde);
implements!(Position, MancalaPosition, WatermelonPosition, Setup, Start, Step => Auto + Clone + Debug + Eq + Serde);

const _: fn(&Setup) -> Result<Game, SetupError> = Game::new;
const _: fn(&Game) -> GameKind = Game::kind;
const _: fn(&Game) -> Position = Game::position;
const _: fn(&Game) -> Option<Outcome> = Game::outcome;
const _: fn(&Game, Seat) -> bool = Game::is_to_move;
const _: fn(&Game) -> Box<dyn Iterator<Item = Seat> + Send + Sync + '_> = |game| Box::new(Game::to_move(game));
// The moves don't borrow the game, so a program may play while it walks them.
const _: fn(&Game, Seat) -> Box<dyn ExactSizeIterator<Item = Move> + Send + Sync> =
    |game, seat| Box::new(Game::legal(game, seat));
const _: fn(&Game, Seat, Move) -> Result<(), IllegalMove> = Game::check;
const _: fn(&mut Game, Seat, Move) -> Result<(), IllegalMove> = Game::play;
const _: fn(&mut Game, Seat, Move) -> Result<Vec<Step>, IllegalMove> = Game::play_with_steps;
const _: fn(&Game) -> Option<SeatMove> = Game::secret;
const _: fn(&Game) -> Game = Game::without_secret;
const _: &[GameKind] = GameKind::ALL;
const _: fn(GameKind) -> &'static str = GameKind::name;
const _: fn(GameKind) -> &'static str = GameKind::title;
const _: fn(GameKind) -> &'static [OptionSpec] = GameKind::options;
const _: fn(&OptionSpec) -> &'static str = OptionSpec::name;
const _: fn(Options) -> BTreeMap<String, OptionValue> = |options| options;
const _: fn(char) -> Option<Point> = Point::from_letter;
const _: fn(Point) -> char = Point::letter;
const _: fn(Reason) -> &'static str = Reason::name;
const _: [Seat; 2] = Seat::BOTH;
const _: fn(Seat) -> Seat = Seat::other;
const _: fn(Seat, Move) -> SeatMove = SeatMove::new;
const _: fn(GameKind) -> Setup = Setup::new;
const _: fn(Setup, &str, i64) -> Setup = Setup::with_rule;
const _: fn(Setup, &str, &'static str) -> Setup = Setup::with_rule;
const _: fn(Setup, &str, OptionValue) -> Setup = Setup::with_rule;
const _: fn(Setup, &Position, Seat) -> Setup = Setup::with_start;
const _: fn(&Setup) -> Result<Setup, SetupError> = Setup::resolved;

// These can be called in a constant.
const _: [&str; 4] =
    [GameKind::Kalah.name(), GameKind::Kalah.title(), GameKind::Kalah.options()[0].name(), Reason::Score.name()];
const _: SeatMove = SeatMove::new(Seat::First.other(), Move::Sow(1));
const _: fn(&Game, Point) -> (GameKind, char) = {
    const fn describe(game: &Game, point: Point) -> (GameKind, char) {
        (game.kind(), point.letter())
    }
    describe
};

has_fields!(MancalaPosition {
    pits: [Vec<u16>; 2],
    stores: [u16; 2],
    in_hand: Option<[u16; 2]>,
    round: Option<u8>,
    burnt: Option<[Vec<u16>; 2]>,
});
has_fields!(WatermelonPosition { board: String, to_place: [u8; 2] });
has_fields!(Outcome { winner: Option<Seat>, reason: Reason });
has_fields!(SeatMove { seat: Seat, mv: Move });
has_fields!(Setup { game: GameKind, rules: Options, start: Option<Start> });
has_fields!(Start { seat: Seat });

const _: fn(u8) -> Move = Move::Sow;
const _: fn(Point) -> Move = Move::Place;
const _: fn(Point, Point) -> Move = Move::Slide;
const _: fn(i64) -> OptionValue = OptionValue::Number;
const _: fn(String) -> OptionValue = OptionValue::Choice;
const _: fn(MancalaPosition) -> Position = Position::Mancala;
const _: fn(WatermelonPosition) -> Position = Position::Watermelon;
const _: fn(Seat) -> IllegalMove = IllegalMove::NotToMove;
const _: fn(String) -> IllegalMove = IllegalMove::Unreadable;
const _: fn(Move) -> IllegalMove = IllegalMove::NotAPit;
const _: [fn(u8) -> IllegalMove; 2] = [IllegalMove::EmptyPit, IllegalMove::BurntPit];
const _: fn(char) -> IllegalMove = IllegalMove::NoSuchPoint;
const _: [fn(Point) -> IllegalMove; 2] = [IllegalMove::Occupied, IllegalMove::NotYourPiece];
const _: fn(Point, Point) -> IllegalMove = IllegalMove::NotJoined;
has_variant!(IllegalMove::NoSuchPit { pit: u8, pits: usize });
has_variant!(OptionSpec::Range { name: &'static str, min: u8, max: u8, default: u8 });
has_variant!(OptionSpec::Choice { name: &'static str, choices: &'static [&'static str] });
has_variant!(Step::Lift { seat: Seat, hole: u8, count: u16 });
has_variant!(Step::Relay { seat: Seat, hole: u8, count: u16 });
has_variant!(Step::Drop { seat: Seat, holes: Vec<u8> });
has_variant!(Step::Ticks { holes: Vec<[u8; 2]> });
has_variant!(Step::Capture { seat: Seat, holes: Vec<u8>, count: u16 });
has_variant!(Step::Sweep { seat: Seat, count: u16 });
has_variant!(Step::Again { seat: Seat });
has_variant!(Step::Stop { seat: Seat });
has_variant!(Step::Pass { seat: Seat });
has_variant!(Step::Round { round: u8, pits: [Vec<u16>; 2], stores: [u16; 2], burnt: [Vec<u16>; 2] });
has_variant!(Step::Place { seat: Seat, point: char });
has_variant!(Step::Slide { seat: Seat, from: char, to: char });
has_variant!(Step::Remove { seat: Seat, points: String });

fn point(letter: char) -> Point {
    Point::from_letter(letter).unwrap()
}

fn new_game(kind: GameKind) -> Game {
    Game::new(&Setup::new(kind)).unwrap()
}

#[test]
fn there_are_two_seats() {
    let numbers = Seat::BOTH.map(|seat| match seat {
        Seat::First => 0,
        Seat::Second => 1,
    });
    assert_eq!(numbers, [0, 1]);
    assert_eq!(Seat::BOTH.map(u8::from), numbers);
    assert_eq!(Seat::BOTH.map(|seat| seat as u8), numbers);
    assert_eq!(json!(Seat::BOTH), json!(numbers));
    assert_eq!(Seat::try_from(1), Ok(Seat::First.other()));
    assert!(Seat::try_from(2).is_err());
    assert_eq!(Seat::Second.to_string(), "1");

    let mut scores = [0, 0];
    scores[Seat::Second] += 3;
    assert_eq!(scores, [0, 3]);
}

#[test]
fn games_keep_their_names() {
    let kinds = [GameKind::Kalah, GameKind::Sungka, GameKind::Watermelon];
    assert!(GameKind::ALL.starts_with(&kinds));
    assert_variants!(GameKind::Kalah => "kalah", GameKind::Sungka => "sungka", GameKind::Watermelon => "watermelon");
    assert_eq!(kinds.map(GameKind::title), ["Kalah", "Sungka", "Watermelon Chess"]);
    for kind in kinds {
        assert_eq!(json!(kind), kind.name());
        assert_eq!(kind.to_string(), kind.name());
        assert_eq!(kind.title().parse(), Ok(kind));
        assert_eq!(new_game(kind).kind(), kind);
    }
    assert!("no such game".parse::<GameKind>().is_err());
}

#[test]
fn reasons_keep_their_names() {
    assert_variants!(
        Reason::Score => "score",
        Reason::Capture => "capture",
        Reason::NoProgress => "no_progress",
        Reason::Repetition => "repetition",
        Reason::Resignation => "resignation",
        Reason::Timeout => "timeout",
        Reason::Agreement => "agreement",
        Reason::Abandoned => "abandoned",
        Reason::Aborted => "aborted",
        Reason::Forfeit => "forfeit",
        Reason::Adjudication => "adjudication",
    );
    assert_eq!(Reason::NoProgress.name(), "no_progress");
    assert_eq!(read::<Reason>(json!("not yet invented")), Reason::Other);
}

#[test]
fn moves_are_read_and_written_as_text() {
    let moves = [("3", Move::Sow(3)), ("u", Move::Place(point('u'))), ("u-q", Move::Slide(point('u'), point('q')))];
    for (text, mv) in moves {
        assert_eq!(text.parse(), Ok(mv));
        assert_eq!(mv.to_string(), text);
        assert_eq!(json!(SeatMove::new(Seat::Second, mv)), json!({"seat": 1, "move": text}));
    }
    assert_eq!(point('U').letter(), 'u');
    assert_eq!(point('a').to_string(), "a");
    assert_eq!(Point::from_letter('z'), None);
    assert_eq!("z".parse::<Move>(), Err(IllegalMove::NoSuchPoint('z')));
    assert_eq!("?!?".parse::<Move>(), Err(IllegalMove::Unreadable("?!?".to_owned())));
}

#[test]
fn a_setup_takes_options_and_fills_in_the_defaults() {
    let spec = |name| *GameKind::Kalah.options().iter().find(|spec| spec.name() == name).unwrap();
    assert!(matches!(spec("pits"), OptionSpec::Range { min: ..=3, max: 12.., default: 6, .. }));
    assert!(matches!(spec("capture"), OptionSpec::Choice { choices: ["always", "needs_opposite", ..], .. }));
    assert_eq!(OptionValue::from("4"), OptionValue::Number(4));
    assert_eq!(OptionValue::from(4).to_string(), "4");

    let setup = Setup::new(GameKind::Kalah).with_rule("pits", 4).with_rule("capture", "needs_opposite");
    assert_eq!(read::<Setup>(json!(setup)), setup);
    let rules: Options = setup.resolved().unwrap().rules;
    assert_eq!(rules["pits"], OptionValue::Number(4));
    assert_eq!(rules["seeds"], OptionValue::Number(4));
    assert_eq!(rules["capture"], OptionValue::Choice("needs_opposite".to_owned()));
    let refusal: SetupError = Game::new(&setup.with_rule("pits", -1)).unwrap_err();
    assert!(refusal.to_string().contains("pits"), "{refusal}");
}

#[test]
fn a_kalah_move_reports_its_steps() {
    let mut game = new_game(GameKind::Kalah);
    assert_eq!(Vec::from_iter(game.to_move()), [Seat::First]);
    assert_eq!(Vec::from_iter(game.legal(Seat::First)), [1, 2, 3, 4, 5, 6].map(Move::Sow));
    let steps = game.play_with_steps(Seat::First, Move::Sow(3)).unwrap();
    let [Step::Lift { hole: 2, count: 4, .. }, Step::Drop { holes, .. }, Step::Again { seat: Seat::First, .. }] =
        &steps[..]
    else {
        panic!("{steps:?}")
    };
    assert_eq!(holes, &[3, 4, 5, 6]);
    assert_eq!(read::<Step>(json!({"step": "not yet invented"})), Step::Other);

    let Position::Mancala(position) = game.position() else { panic!("Kalah is a mancala") };
    assert_eq!(position.pits[Seat::First], [4, 4, 0, 5, 5, 5]);
    assert_eq!(position.stores, [1, 0]);
    assert_eq!(game.check(Seat::First, Move::Sow(3)), Err(IllegalMove::EmptyPit(3)));
    assert_eq!(game.check(Seat::First, Move::Sow(7)), Err(IllegalMove::NoSuchPit { pit: 7, pits: 6 }));
    assert_eq!(game.check(Seat::Second, Move::Sow(1)), Err(IllegalMove::NotToMove(Seat::Second)));
    let placement = Move::Place(point('u'));
    assert_eq!(game.play(Seat::First, placement), Err(IllegalMove::NotAPit(placement)));
}

#[test]
fn a_game_runs_from_a_given_position_to_its_outcome() {
    let position: Position = read(json!({"pits": [[0, 0, 1], [1, 0, 0]], "stores": [9, 1]}));
    let setup = Setup::new(GameKind::Kalah).with_rule("pits", 3).with_start(&position, Seat::First);
    assert_eq!(setup.start.as_ref().unwrap().seat, Seat::First);
    let mut game = Game::new(&setup).unwrap();
    assert_eq!(game.position(), position);
    assert_eq!(game.outcome(), None);

    game.play(Seat::First, Move::Sow(3)).unwrap();
    let Outcome { winner, reason, .. } = game.outcome().unwrap();
    assert_eq!(winner, Some(Seat::First));
    assert_eq!(reason, Reason::Score);
    assert_eq!(game.check(Seat::Second, Move::Sow(1)), Err(IllegalMove::GameOver));
}

#[test]
fn a_sungka_choice_is_secret_until_both_have_chosen() {
    let start = new_game(GameKind::Sungka);
    assert_eq!(Vec::from_iter(start.to_move()), Seat::BOTH);
    let mut game = start.clone();
    game.play(Seat::Second, Move::Sow(2)).unwrap();
    assert!(!game.is_to_move(Seat::Second));
    assert_eq!(game.secret(), Some(SeatMove::new(Seat::Second, Move::Sow(2))));
    assert_eq!(game.without_secret(), start);

    let steps = game.play_with_steps(Seat::First, Move::Sow(1)).unwrap();
    assert!(steps.iter().any(|step| matches!(step, Step::Ticks { .. })), "{steps:?}");
    assert_eq!(game.secret(), None);
}

#[test]
fn watermelon_pieces_are_placed_and_then_slide() {
    let mut game = new_game(GameKind::Watermelon);
    let steps = game.play_with_steps(Seat::First, Move::Place(point('u'))).unwrap();
    assert!(matches!(steps[..], [Step::Place { seat: Seat::First, point: 'u', .. }]), "{steps:?}");
    let Position::Watermelon(position) = game.position() else { panic!("the board has points") };
    assert_eq!(position.board, "....................0");
    assert_eq!(position.to_place, [5, 6]);
    let check = |game: &Game, seat, text: &str| game.check(seat, text.parse().unwrap());
    assert_eq!(check(&game, Seat::Second, "u"), Err(IllegalMove::Occupied(point('u'))));
    assert_eq!(check(&game, Seat::Second, "a-b"), Err(IllegalMove::MustPlace));

    let game = Game::new(&Setup::new(GameKind::Watermelon).with_rule("setup", "fixed")).unwrap();
    assert_eq!(check(&game, Seat::First, "e-d"), Ok(()));
    assert_eq!(check(&game, Seat::First, "u"), Err(IllegalMove::MustSlide));
    assert_eq!(check(&game, Seat::First, "c-d"), Err(IllegalMove::NotYourPiece(point('c'))));
    assert_eq!(check(&game, Seat::First, "e-u"), Err(IllegalMove::NotJoined(point('e'), point('u'))));
}
