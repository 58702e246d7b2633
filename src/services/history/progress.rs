//! What a class's pupils have played, for its teachers. It is read from the same index as each pupil's own history.

use uuid::Uuid;

use super::{History, filter::read_period};
use crate::{
    domain::{
        class::{ClassState, taught_by},
        progress::progress_sheet,
    },
    store::ProgressQuery,
    support::{
        heavy_reads::Reader,
        net::Address,
        paging::{cut_page, page_size, read_cursor, write_cursor},
    },
    wire::{
        Code, PracticeTotals, Problem, Progress, ProgressFilter, ProgressTotals, PupilGames, PupilPractice,
        PupilProgress,
    },
};

/// For one turn of reading.
const GAMES_AT_ONCE: u32 = 200;

/// One teacher's view of one class, over one period.
pub(crate) struct ClassProgress {
    history: History,
    class: ClassState,
    query: ProgressQuery,
    reader: Reader,
}

impl History {
    /// Refuses a caller who doesn't teach the class.
    pub(crate) async fn progress_of(
        &self,
        class: Uuid,
        caller: Uuid,
        address: Address,
        filter: &ProgressFilter,
    ) -> Result<ClassProgress, Problem> {
        let class = taught_by(self.store.class(class).await?, caller)?;
        let (since, before) =
            read_period(("from", filter.from.as_deref()), ("to", filter.to.as_deref()), &self.store.calendar())?;
        if since.is_some_and(|since| since > before.0) {
            return Err(Code::BadRequest.because("the period ends before it begins"));
        }
        let query = ProgressQuery { game: filter.game, since, before };
        Ok(ClassProgress { history: self.clone(), class, query, reader: Reader::new(address, Some(caller)) })
    }
}

impl ClassProgress {
    /// Of every pupil, or only of this one.
    pub(crate) async fn totals(&self, only: Option<Uuid>) -> Result<Progress, Problem> {
        only.map(|pupil| self.check_listed(pupil)).transpose()?;
        let listed = self.class.listed().zip(self.class.labels());
        let wanted = Vec::from_iter(listed.filter(|(pupil, _)| only.is_none_or(|id| id == pupil.id)));
        let mut pupils = Vec::new();
        for (pupil, label) in wanted {
            let (totals, practice) = self.totals_of(pupil.id).await?;
            pupils.push(PupilProgress { player: pupil.player(), label, totals, practice });
        }
        Ok(Progress { name: self.class.settings.name.clone(), pupils })
    }

    /// With the class's name.
    pub(crate) async fn sheet(&self, decimal_comma: bool) -> Result<(String, Vec<u8>), Problem> {
        let progress = self.totals(None).await?;
        let sheet = progress_sheet(&progress, decimal_comma);
        Ok((progress.name, sheet))
    }

    pub(crate) async fn games_of(
        &self,
        pupil: Uuid,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<PupilGames, Problem> {
        self.check_listed(pupil)?;
        let size = page_size(limit)?;
        let end = self.query.before;
        let before = cursor.map(read_cursor).transpose()?.map_or(end, |cursor| cursor.min(end));
        let query = ProgressQuery { before, ..self.query };
        let store = self.history.store.clone();
        let read = async move {
            let mut counted = store.counted_games(pupil, query, size + 1).await?;
            let next = cut_page(&mut counted, size, |last| write_cursor((last.finished_at, last.id)));
            Ok(PupilGames { matches: store.pupil_games(&counted).await?, next })
        };
        self.history.heavy_reads.in_turn(self.reader, read).await
    }

    pub(crate) async fn practice_of(&self, pupil: Uuid) -> Result<PupilPractice, Problem> {
        self.check_listed(pupil)?;
        let store = self.history.store.clone();
        let query = self.query;
        let read = async move { Ok(store.pupil_practice(pupil, query).await?) };
        self.history.heavy_reads.in_turn(self.reader, read).await
    }

    fn check_listed(&self, pupil: Uuid) -> Result<(), Problem> {
        match self.class.listed().any(|listed| listed.id == pupil) {
            true => Ok(()),
            false => Err(Code::NotFound.because(format!("this class has no pupil {pupil}")).with_cause("not_in_class")),
        }
    }

    /// The practice is read with the last page of games, so most pupils take one turn.
    async fn totals_of(&self, pupil: Uuid) -> Result<(ProgressTotals, PracticeTotals), Problem> {
        let History { store, heavy_reads, .. } = &self.history;
        let mut totals = ProgressTotals::default();
        let period = self.query;
        let mut query = period;
        loop {
            let reading = store.clone();
            let read = async move {
                let games = reading.counted_games(pupil, query, GAMES_AT_ONCE).await?;
                let is_last = games.len() < GAMES_AT_ONCE as usize;
                let practice = if is_last { Some(reading.practice_totals(pupil, period).await?) } else { None };
                Ok((games, practice))
            };
            let (games, practice) = heavy_reads.in_turn(self.reader, read).await?;
            for game in &games {
                totals.games += 1;
                match game.half_points {
                    2 => totals.wins += 1,
                    1 => totals.draws += 1,
                    _ => totals.losses += 1,
                }
                totals.played_ms += game.played_ms;
                totals.last_played_at.get_or_insert_with(|| store.calendar().timestamp(game.finished_at));
                query.before = (game.finished_at, game.id);
            }
            if let Some(practice) = practice {
                return Ok((totals, practice));
            }
        }
    }
}
