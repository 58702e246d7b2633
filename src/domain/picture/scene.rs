//! What a picture shows: from a match, from a line of play, or from a position as it is written.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{
    domain::{record::read_position, replay::standing_after},
    rules::{
        Game, GameKind, MancalaPosition, Move, OptionSpec, Point, Position, Seat, SeatMove, Setup, Step,
        WatermelonPosition,
        games::{mancala::MAX_SEEDS, watermelon::PIECES},
    },
    wire::{Code, Match, PositionPictureQuery, Problem},
};

#[derive(Debug)]
pub(crate) struct Scene {
    pub(super) game: GameKind,
    pub(super) position: Position,
    pub(super) to_move: Vec<Seat>,
    /// The moves that led here.
    pub(super) last: Vec<SeatMove>,
}

impl Scene {
    /// After `ply` moves, or after all.
    pub(crate) fn of_match(played: &Match, ply: Option<usize>) -> Result<Scene, Problem> {
        let count = played.moves.len();
        let ply = ply.unwrap_or(count);
        let too_far = || Code::NotFound.because(format!("the match has {count} moves, not {ply}"));
        let mut scene = Scene::after(&played.setup(), played.moves.get(..ply).ok_or_else(too_far)?)?;
        // A resignation doesn't show on the board.
        if ply == count && played.result.is_some() {
            scene.to_move.clear();
        }
        Ok(scene)
    }

    pub(crate) fn of_query(query: &PositionPictureQuery) -> Result<Scene, Problem> {
        let PositionPictureQuery { game, position, to_move, rules, start, moves, ply, .. } = query;
        if let Some(position) = position {
            if rules.is_some() || start.is_some() || moves.is_some() || ply.is_some() {
                return Err(Code::BadRequest.because("give either position, or rules, start, moves and ply"));
            }
            let position = drawable(*game, position).map_err(|cause| refuse("position", cause))?;
            return Ok(Scene { game: *game, position, to_move: Vec::from_iter(*to_move), last: Vec::new() });
        }
        if to_move.is_some() {
            return Err(Code::BadRequest.because("to_move needs position: after a line of play, the rules decide it"));
        }
        let setup = Setup::of(*game, from_json("rules", rules.as_deref())?, from_json("start", start.as_deref())?);
        let words = moves.iter().flat_map(|moves| moves.split('_'));
        let moves = words.map(read_move).collect::<Result<Vec<_>, _>>()?;
        let ply = ply.unwrap_or(moves.len());
        let too_far = || refuse("ply", format!("there are {} moves, not {ply}", moves.len()));
        Scene::after(&setup, moves.get(..ply).ok_or_else(too_far)?)
    }

    fn after(setup: &Setup, moves: &[SeatMove]) -> Result<Scene, Problem> {
        let standing = standing_after(setup, moves)?;
        // The steps of a race play out both choices, and a first choice has none.
        let lifts = standing.steps.iter().filter(|step| matches!(step, Step::Lift { .. })).count();
        let shown = if standing.steps.is_empty() { 0 } else { lifts.max(1) };
        let last = moves[moves.len().saturating_sub(shown)..].to_vec();
        Ok(Scene { game: setup.game, position: standing.position, to_move: standing.to_move, last })
    }
}

fn refuse(parameter: &str, cause: impl std::fmt::Display) -> Problem {
    Code::BadRequest.because(format!("{parameter}: {cause}"))
}

fn from_json<T: DeserializeOwned>(parameter: &str, json: Option<&str>) -> Result<Option<T>, Problem> {
    serde_json::from_str(json.unwrap_or("null")).map_err(|error| refuse(parameter, error))
}

/// A seat, a dot and a move.
fn read_move(word: &str) -> Result<SeatMove, Problem> {
    let (seat, mv) = match word.split_once('.') {
        Some(("0", mv)) => (Seat::First, mv),
        Some(("1", mv)) => (Seat::Second, mv),
        _ => return Err(refuse("moves", format!("they look like \"0.3_0.6_1.2\", and {word:?} is not one"))),
    };
    Ok(SeatMove::new(seat, mv.parse::<Move>().map_err(|error| refuse("moves", error))?))
}

/// Anything that fits on the game's board, also if no game could start from it.
fn drawable(game: GameKind, text: &str) -> Result<Position, String> {
    let json = match text.starts_with('{') {
        true => serde_json::from_str(text).map_err(|error| error.to_string())?,
        false => read_position(game, text)?,
    };
    let usual = Game::new(&Setup::new(game)).expect("the default options are valid").position();
    match usual {
        Position::Mancala(_) => mancala(game, json).map(Position::Mancala),
        Position::Watermelon(_) => watermelon(json).map(Position::Watermelon),
        Position::Other(_) => unreachable!("only a client meets a position that it doesn't know"),
    }
}

fn mancala(game: GameKind, json: Value) -> Result<MancalaPosition, String> {
    let position: MancalaPosition = serde_path_to_error::deserialize(json).map_err(|error| error.to_string())?;
    let [pits, other_pits] = position.pits.each_ref().map(Vec::len);
    if pits != other_pits {
        return Err(format!("one row has {pits} pits, and the other {other_pits}"));
    }
    for option in game.options() {
        if let OptionSpec::Range { name: "pits", min, max, .. } = *option
            && !(usize::from(min)..=usize::from(max)).contains(&pits)
        {
            return Err(format!("a row has {min} to {max} pits, not {pits}"));
        }
    }
    let counts = position.pits.iter().flatten().chain(&position.stores).chain(position.in_hand.iter().flatten());
    match counts.copied().map(u64::from).sum::<u64>() {
        seeds if seeds > MAX_SEEDS => Err(format!("a board holds at most {MAX_SEEDS} seeds, not {seeds}")),
        _ => Ok(position),
    }
}

fn watermelon(json: Value) -> Result<WatermelonPosition, String> {
    let position: WatermelonPosition = serde_path_to_error::deserialize(json).map_err(|error| error.to_string())?;
    if position.board.len() != Point::COUNT || !position.board.chars().all(|mark| "01.".contains(mark)) {
        return Err(format!("a board is {} points, each 0, 1 or a dot", Point::COUNT));
    }
    if position.to_place.iter().any(|count| *count > PIECES) {
        return Err(format!("a seat has at most {PIECES} pieces to place"));
    }
    Ok(position)
}
