//! The analysis of one position.

use std::time::{Duration, Instant};

use uuid::Uuid;

use super::{Analyses, service::in_time};
use crate::{
    domain::replay::every_game,
    engine::Analyst,
    wire::{Analysis, Line, Problem},
};

const ANALYSIS_NODES: u64 = 600_000;
const ANALYSIS_TIME: Duration = Duration::from_millis(1500);

impl Analyses {
    pub(crate) async fn analyse(&self, line: &Line, caller: Option<Uuid>) -> Result<Analysis, Problem> {
        self.admit(caller).await?;
        let game = every_game(&line.setup(), &line.moves)?.pop().expect("the start is always there");
        // The longer the queue, the less time each position gets.
        let time = ANALYSIS_TIME / (1 + self.for_positions.backlog() / 2);
        let analyse = move |analyst: &mut Analyst| analyst.analyse(&game, ANALYSIS_NODES, Instant::now() + time);
        in_time(self.for_positions.run(Instant::now(), analyse)).await.map(Analysis::from)
    }
}
