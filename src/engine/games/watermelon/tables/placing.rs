//! The placing, solved backwards from its last move.

use std::{ops::ControlFlow, sync::atomic::Ordering::Relaxed};

use rayon::prelude::*;

use super::{
    Class, Score, TableKey,
    atomic::as_atomic,
    index::{self, bits, unsqueeze},
};
use crate::{
    engine::{Tables, tables::OnProgress},
    rules::games::watermelon::board::ALL,
};

pub(super) fn solve(key: TableKey, tables: &Tables, entries: &mut [u8], on_progress: OnProgress) -> ControlFlow<()> {
    for class in Class::all_in(key) {
        on_progress(class.start() as f64 / entries.len() as f64)?;
        let (solved, rest) = entries.split_at_mut(class.start());
        let next = class.after(0);
        let after = match next.placements {
            0 => next.entries(tables).expect("steps are solved before placing").0,
            _ => &solved[next.start()..][..next.len()],
        };
        solve_class(class, after, &mut rest[..class.len()]);
    }
    ControlFlow::Continue(())
}

/// The opponent moves next, so all the placements against one set of its pieces lead to one row of `after`.
fn solve_class(class: Class, after: &[u8], entries: &mut [u8]) {
    let [movers, opponents] = class.on_board();
    let layout = class.layout();
    let entries = as_atomic(entries);
    let ranks = index::ranks();
    let columns = index::columns(opponents, movers);
    after.par_chunks(class.after(0).layout().width).zip(index::rows(opponents)).for_each(|(row, &opponent)| {
        for &mover in columns {
            let replies =
                bits(ALL >> opponents & !mover).map(|point| row[usize::from(ranks[(mover | point) as usize])]);
            let score = replies.map(Score::from_byte).fold(Score(i8::MAX), Score::min).before_move();
            for index in layout.indices(unsqueeze(mover, opponent), opponent) {
                entries[index].store(score.byte(), Relaxed);
            }
        }
    });
}
