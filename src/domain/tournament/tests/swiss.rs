//! A Swiss avoids what can be avoided, and follows its seeds.

use super::*;

/// Two opponents, or an entrant and None for the bye, the lower first.
type Meeting = (Option<usize>, Option<usize>);

/// What rounds leave behind.
#[derive(Clone)]
struct Past {
    meetings: Vec<Meeting>,
    /// Each entrant's seats.
    seats: Vec<Vec<usize>>,
}

impl Past {
    fn of(rounds: &[Vec<Pairing>], count: usize) -> Past {
        let mut past = Past { meetings: Vec::new(), seats: vec![Vec::new(); count] };
        rounds.iter().flatten().for_each(|pairing| past.add(Some(pairing.first), pairing.second));
        past
    }

    fn add(&mut self, first: Option<usize>, second: Option<usize>) {
        self.meetings.push((first.min(second), first.max(second)));
        if let Some((first, second)) = first.zip(second) {
            self.seats[first].push(0);
            self.seats[second].push(1);
        }
    }

    /// Repeated pairings and second byes.
    fn repeats(&self) -> usize {
        self.meetings.len() - self.meetings.iter().collect::<HashSet<_>>().len()
    }

    fn thirds(&self) -> usize {
        self.seats
            .iter()
            .flat_map(|own| own.windows(3))
            .filter(|three| three.iter().all(|&seat| seat == three[0]))
            .count()
    }

    /// Whether `unpaired` and then `rounds` more rounds of the field can be paired with no new fault, by trying every way.
    fn can_go_on(&self, unpaired: &[Option<usize>], field: &[Option<usize>], rounds: usize, heeds_seats: bool) -> bool {
        let [a, rest @ ..] = unpaired else {
            return rounds == 0 || self.can_go_on(field, field, rounds - 1, heeds_seats);
        };
        rest.iter().filter(|&b| !self.meetings.contains(&(*a.min(b), *a.max(b)))).any(|b| {
            let others: Vec<_> = rest.iter().copied().filter(|other| other != b).collect();
            [(a, b), (b, a)].into_iter().take(1 + usize::from(heeds_seats && b.is_some())).any(|(&first, &second)| {
                let mut next = self.clone();
                next.add(first, second);
                (!heeds_seats || next.thirds() == self.thirds()) && next.can_go_on(&others, field, rounds, heeds_seats)
            })
        })
    }
}

#[test]
fn no_pairing_bye_or_third_seat_is_repeated_while_the_field_stays_the_same() {
    let small = (3..=12_usize).flat_map(|count| (2..count.next_multiple_of(2)).map(move |rounds| (count, rounds, 2)));
    for (count, rounds, runs) in small.chain([(6, 4, 40), (5, 5, 30), (30, 5, 20), (20, 19, 1), (101, 7, 1)]) {
        for seed in 0..runs {
            let mut trial = Trial::seeded("swiss", count, json!({"rounds": rounds}), seed);
            trial.begin(None);
            let past = Past::of(&trial.play_out().rounds, count);
            let is_balanced = |own: &Vec<usize>| own.len().abs_diff(2 * own.iter().sum::<usize>()) <= 2;
            assert!(count < 30 || past.seats.iter().all(is_balanced));
            assert_eq!((past.repeats(), past.thirds()), (0, 0), "{count} entrants, {rounds} rounds, seed {seed}");
        }
    }
}

#[test]
fn after_the_field_changes_a_fault_comes_only_if_every_schedule_has_one() {
    let mut verdicts = HashSet::new();
    for seed in 0..200 {
        let mut rng = StdRng::seed_from_u64(seed);
        let (count, played) = (rng.random_range(4..=7_usize), rng.random_range(1..=3_usize));
        let rounds = rng.random_range(played + 1..=6);
        let mut trial = Trial::seeded("swiss", count, json!({"rounds": rounds, "manual_rounds": true}), seed);
        for _ in 0..played {
            trial.begin(None);
            trial.end_games_at_random();
        }
        (0..rng.random_range(0..=2_usize)).for_each(|index| trial.withdraw(index));
        (0..rng.random_range(0..=1)).for_each(|_| trial.enter());
        let mut field: Vec<_> = trial.tournament.present().into_iter().map(Some).collect();
        field.resize(field.len().next_multiple_of(2), None);
        let before = Past::of(&trial.tournament.rounds, count + 1);

        trial.tournament.settings.manual_rounds = false;
        trial.begin(None);
        let after = Past::of(&trial.play_out().rounds, count + 1);
        let has_no_repeat = after.repeats() == before.repeats();
        assert_eq!(has_no_repeat, before.can_go_on(&[], &field, rounds - played, false), "seed {seed}");
        if has_no_repeat && after.thirds() > before.thirds() {
            assert!(!before.can_go_on(&[], &field, rounds - played, true), "seed {seed}");
        }
        verdicts.insert(has_no_repeat);
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn seeding_sets_the_top_half_against_the_bottom_and_keeps_the_best_apart() {
    let seeded = |format: &str, count: usize| {
        let mut trial = Trial::open(format, count, json!({"seeding": "rating"}));
        // The last is unrated.
        let rated = trial.tournament.entrants[..count - 1].iter_mut();
        rated.zip(0..).for_each(|(entrant, seed)| entrant.rating = Some(2000 - seed));
        trial.begin(None);
        trial
    };
    for count in [2, 9, 100] {
        let expected = Vec::from_iter((0..count / 2).map(|seed| (seed, seed + count / 2)));
        assert_eq!(pairs(seeded("swiss", count).tournament.pairings()), expected);
    }
    let mut knockout = seeded("knockout", 6);
    (0..3).for_each(|_| knockout.end_games(|[a, b]| if a < b { FIRST_WINS } else { SECOND_WINS }));
    assert_eq!(pairs(knockout.tournament.pairings()), [(3, 4), (2, 5), (0, 3), (1, 2), (0, 1)]);
}
