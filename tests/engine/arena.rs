use crate::support::{no_tables, run};

/// Each pairing's wins, draws and losses.
fn results(command: &str) -> Vec<[u32; 3]> {
    let counts = |line: &str| {
        let mut counts = line[20..].split_whitespace().map(|count| count.parse().unwrap());
        [(); 3].map(|()| counts.next().unwrap())
    };
    run(command, &no_tables(), "").ok().lines().skip(1).map(counts).collect()
}

#[test]
fn each_low_level_beats_the_one_below() {
    for command in [
        "arena kalah 1 2 3 4",
        "arena sungka 1 2 3 4 --rule opening=alternate,seeds=3",
        "arena watermelon 1 2 3 --games 60",
    ] {
        let ladder = results(command);
        assert!(ladder.len() > 1 && ladder.iter().all(|[wins, _, losses]| wins > losses), "{command}: {ladder:?}");
    }
}

#[test]
fn the_monte_carlo_baseline_beats_a_beginner() {
    assert!(results("arena kalah 1 mcts --games 6 --rule pits=4")[0][0] >= 5);
}

#[test]
fn a_seed_gives_the_same_report() {
    let report = |seed| run(&format!("arena kalah 1,3 --games 100 --seed {seed}"), &no_tables(), "").ok();
    assert_eq!(report(1), report(1));
    assert_ne!(report(1), report(2));
}

#[test]
fn elo_follows_from_the_score() {
    // The first player always wins this one.
    let report = run("arena kalah 8 8 --games 10 --rule pits=4,seeds=1", &no_tables(), "").ok();
    assert!(report.ends_with("level 8   level 8       5      0      5   50.0%    +0 ± 205\n"), "{report}");
}

#[test]
fn each_first_pit_gets_a_row() {
    assert_eq!(results("arena sungka 1 --first-pits --games 2 --rule pits=5,seeds=1").len(), 5);
    run("arena kalah --first-pits", &no_tables(), "").assert_failed("is for Sungka");
    run("arena kalah 8 9", &no_tables(), "").assert_failed("from 1 to 8, not 9");
}
