//! The analysis of one position.

use std::time::{Duration, Instant};

use uuid::Uuid;

use super::{
    Analyses,
    cache::{Conditions, is_exact},
    service::in_time,
};
use crate::{
    domain::replay::game_after,
    engine::{self, ANALYSIS_NODES, Analyst, Tables, catalog},
    rules::Game,
    wire::{Analysis, Line, Problem},
};

pub(crate) const ANALYSIS_TIME: Duration = Duration::from_millis(1500);
const WAIT_FOR_TABLES: Duration = Duration::from_secs(1);

impl Analyses {
    pub(crate) async fn analyse(&self, line: &Line, caller: Option<Uuid>) -> Result<Analysis, Problem> {
        self.admit(caller).await?;
        let (game, _) = game_after(&line.setup(), &line.moves)?;
        let coming = self.table_builds.wait_for(&game, WAIT_FOR_TABLES).await;
        let analysis = self.kept_or_new_analysis(game.clone()).await?;
        if is_exact(&analysis) {
            return Ok(analysis.into());
        }
        // The search may have found a table damaged.
        let tables_coming = coming.or_else(|| self.table_builds.ask_for(&game));
        Ok(Analysis { tables_coming, ..analysis.into() })
    }

    async fn kept_or_new_analysis(&self, game: Game) -> Result<engine::Analysis, Problem> {
        if let Some(kept) = self.recent_analyses.get(&game, conditions(&game, &self.tables)) {
            return Ok(kept);
        }
        // The longer the queue, the less time each position gets.
        let time = ANALYSIS_TIME / (1 + self.for_positions.backlog() / 2);
        let cache = self.recent_analyses.clone();
        let searches = self.searches.clone();
        let analyse = move |analyst: &mut Analyst| {
            let conditions = conditions(&game, analyst.tables());
            // Someone ahead in the queue may have asked the same.
            cache.get(&game, conditions).unwrap_or_else(|| {
                searches.inc();
                let analysis = analyst.analyse_until(&game, ANALYSIS_NODES, Instant::now() + time);
                cache.insert(game, analysis.clone(), conditions);
                analysis
            })
        };
        in_time(self.for_positions.run(Instant::now(), analyse)).await
    }
}

fn conditions(game: &Game, tables: &Tables) -> Conditions {
    Conditions { table_bytes: catalog::table_bytes_for(game, tables), time: Instant::now() }
}
