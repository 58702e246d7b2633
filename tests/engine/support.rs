use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::LazyLock,
};

use melonpit::rules::{Game, Move, Seat};
use rand::{RngExt, rngs::StdRng};
use serde_json::Value;

pub struct Ran {
    pub succeeded: bool,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.succeeded, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn assert_failed(&self, cause: &str) {
        assert!(!self.succeeded && self.err.contains(cause), "{}{}", self.out, self.err);
    }
}

/// Runs the program with no variable set. `command` is split at its spaces.
pub fn run(command: &str, tables: &Path, input: &str) -> Ran {
    let mut program = Command::new(env!("CARGO_BIN_EXE_melonpit"));
    program.env_clear().args(command.split(' ')).arg("--tables").arg(tables);
    let mut child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.to_owned();
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { succeeded: output.status.success(), out, err }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn no_tables() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-tables")
}

/// Up to four pieces a side and ten seeds, built once for each build of the program.
pub static SMALL_TABLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("tables-{}", binary_stamp()));
    // Tests in other processes may be building the same.
    let lock = std::fs::File::create(dir.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    run("tables build --pieces 4 --seeds 10", &dir, "").ok();
    dir
});

fn binary_stamp() -> u128 {
    let built = std::fs::metadata(env!("CARGO_BIN_EXE_melonpit")).unwrap().modified().unwrap();
    built.duration_since(std::time::UNIX_EPOCH).unwrap().as_millis()
}

pub fn game(setup: Value) -> Game {
    Game::new(&serde_json::from_value(setup).unwrap()).unwrap()
}

pub fn mover(game: &Game) -> Option<Seat> {
    game.to_move().next()
}

pub fn any_move(game: &Game, seat: Seat, random: &mut StdRng) -> Move {
    game.legal(seat).nth(random.random_range(0..game.legal(seat).len())).unwrap()
}

pub fn after(game: &Game, seat: Seat, mv: Move) -> Game {
    let mut after = game.clone();
    after.play(seat, mv).unwrap();
    after
}

/// Seat 0's final margin in Kalah or Sungka, by trying every line with the rules alone.
pub fn minimax(game: &Game, mut floor: i64, mut ceiling: i64) -> i64 {
    let Some(seat) = mover(game) else {
        let stores = &serde_json::to_value(game.position()).unwrap()["stores"];
        return stores[0].as_i64().unwrap() - stores[1].as_i64().unwrap();
    };
    for mv in game.legal(seat) {
        let margin = minimax(&after(game, seat, mv), floor, ceiling);
        match seat {
            Seat::First => floor = floor.max(margin),
            Seat::Second => ceiling = ceiling.min(margin),
        }
        if floor >= ceiling {
            break;
        }
    }
    if seat == Seat::First { floor } else { ceiling }
}
