use melonpit::rules::{Game, GameKind, Move, OptionSpec, Position, Seat, Setup, Step};
use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use serde_json::{Value, json};

/// Far above the longest game: twenty rounds of Sungka, or a hundred quiet steps for each capture.
const MOST_MOVES: usize = 20_000;

fn random_setup(kind: GameKind, rng: &mut StdRng) -> Setup {
    let mut setup = Setup::new(kind);
    for spec in kind.all_options() {
        setup = match *spec {
            OptionSpec::Range { name, min, max, .. } => setup.with_rule(name, i64::from(rng.random_range(min..=max))),
            OptionSpec::Choice { name, choices, .. } => setup.with_rule(name, *choices.iter().choose(rng).unwrap()),
            _ => unreachable!(),
        };
    }
    setup
}

/// Plays a random game of every kind, with random options. Gives each as it stands at its end.
fn play_each_game(seed: u64, mut see: impl FnMut(&Game, &[Step], &Game)) -> Vec<Game> {
    GameKind::ALL.iter().map(|kind| play_out(*kind, seed, &mut see)).collect()
}

/// Plays a random game to its end, and shows each move to `see` with the game before and after it.
fn play_out(kind: GameKind, seed: u64, mut see: impl FnMut(&Game, &[Step], &Game)) -> Game {
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut game = Game::new(&random_setup(kind, rng)).unwrap();
    for _ in 0..MOST_MOVES {
        let Some(seat) = game.to_move().choose(rng) else { break };
        let before = game.clone();
        let mv = game.legal(seat).choose(rng).expect("a seat that is to move has a move");
        let steps = game.play_with_steps(seat, mv).unwrap();
        let mut untraced = before.clone();
        untraced.play(seat, mv).unwrap();
        assert_eq!(untraced, game);
        see(&before, &steps, &game);
    }
    game
}

fn seeds(game: &Game) -> Option<u16> {
    let Position::Mancala(board) = game.position() else { return None };
    Some(board.pits.iter().flatten().chain(&board.stores).chain(board.in_hand.iter().flatten()).sum())
}

/// What a client that knows no rules makes of the steps.
fn follow_steps(position: Position, steps: &[Step]) -> Value {
    match position {
        Position::Mancala(mut board) => {
            let n = board.pits[0].len();
            let ring =
                |pits: &[Vec<u16>; 2], stores: [u16; 2]| [&pits[0][..], &stores[..1], &pits[1], &stores[1..]].concat();
            let mut holes = ring(&board.pits, board.stores);
            let mut hands = board.in_hand.unwrap_or_default();
            let store = |seat: Seat| [n, 2 * n + 1][seat];
            for step in steps {
                let mut dropped = Vec::new();
                match step.clone() {
                    Step::Lift { seat, hole, count, .. } | Step::Relay { seat, hole, count, .. } => {
                        assert_eq!((std::mem::take(&mut holes[hole as usize]), hands[seat]), (count, 0));
                        hands[seat] = count;
                    }
                    Step::Drop { seat, holes, .. } => dropped.extend(holes.into_iter().map(|hole| (seat, hole))),
                    Step::Ticks { holes, .. } => {
                        dropped.extend(holes.into_iter().flat_map(|tick| Seat::BOTH.into_iter().zip(tick)))
                    }
                    Step::Capture { seat, holes: taken, count, .. } => {
                        assert_eq!(
                            taken.iter().map(|hole| std::mem::take(&mut holes[*hole as usize])).sum::<u16>(),
                            count
                        );
                        holes[store(seat)] += count;
                    }
                    Step::Sweep { seat, count, .. } => {
                        holes[store(seat) - n..store(seat)].fill(0);
                        holes[store(seat)] += count;
                    }
                    Step::Swap { .. } => holes.rotate_left(n + 1),
                    Step::Round { round, pits, stores, burnt, .. } => {
                        holes = ring(&pits, stores);
                        board.round = Some(round);
                        board.burnt = Some(burnt);
                    }
                    _ => {}
                }
                for (seat, hole) in dropped {
                    hands[seat] -= 1;
                    holes[hole as usize] += 1;
                }
            }
            board.pits = [holes[..n].to_vec(), holes[n + 1..=2 * n].to_vec()];
            board.stores = Seat::BOTH.map(|seat| holes[store(seat)]);
            board.in_hand = board.in_hand.map(|_| hands);
            json!(board)
        }
        Position::Watermelon(mut board) => {
            let mut put = |point: char, mark: &str| {
                let at = point as usize - 'a' as usize;
                board.board.replace_range(at..=at, mark);
            };
            for step in steps {
                match step {
                    Step::Place { seat, point, .. } => {
                        put(*point, &seat.to_string());
                        board.to_place[*seat] -= 1;
                    }
                    Step::Slide { seat, from, to, .. } => {
                        put(*from, ".");
                        put(*to, &seat.to_string());
                    }
                    Step::Remove { points, .. } => points.chars().for_each(|point| put(point, ".")),
                    _ => {}
                }
            }
            json!(board)
        }
        _ => unreachable!(),
    }
}

fn every_move() -> Vec<Move> {
    let slides = ('a'..='u').flat_map(|from| ('a'..='u').map(move |to| format!("{from}-{to}")));
    let texts = (0..=13).map(|pit| pit.to_string()).chain(('a'..='u').map(String::from)).chain(slides);
    texts.chain(["swap".to_owned()]).map(|text| text.parse().unwrap()).collect()
}

#[test]
fn each_game_is_written_as_its_name_and_read_from_its_name_or_title() {
    for &kind in GameKind::ALL {
        assert_eq!(json!(kind), kind.name());
        assert_eq!([kind.name().parse(), kind.title().parse()], [Ok(kind), Ok(kind)]);
        assert_eq!(Game::new(&Setup::new(kind)).unwrap().kind(), kind);
    }
}

fn config() -> ProptestConfig {
    ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn seeds_are_conserved(seed: u64) {
        play_each_game(seed, |before, _, after| assert_eq!(seeds(before), seeds(after)));
    }

    #[test]
    fn every_game_ends(seed: u64) {
        for game in play_each_game(seed, |_, _, _| ()) {
            prop_assert!(game.outcome().is_some(), "{game:?}");
        }
    }

    #[test]
    fn steps_lead_to_the_next_position(seed: u64) {
        play_each_game(seed, |before, steps, after| {
            assert_eq!(follow_steps(before.position(), steps), json!(after.position()));
        });
    }

    #[test]
    fn a_move_is_accepted_exactly_when_it_is_legal(seed: u64) {
        let moves = every_move();
        play_each_game(seed, |_, _, game| for seat in Seat::BOTH {
            let accepted = moves.iter().copied().filter(|mv| game.check(seat, *mv).is_ok());
            assert!(accepted.eq(game.legal(seat)), "{game:?}");
        });
    }

    #[test]
    fn a_secret_choice_leaves_no_mark(seed: u64) {
        play_each_game(seed, |before, steps, after| if after.secret().is_some() {
            assert_eq!((&after.without_secret(), after.position(), steps), (before, before.position(), &[][..]));
        });
    }
}
