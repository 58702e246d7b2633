//! The placing, solved backwards from its last move.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::{
    Class, Score, TableId, Tables,
    index::{self, Layout, bits, unsqueeze},
};
use crate::{engine::tables::shared, rules::games::watermelon::board::ALL};

pub(super) fn solve(id: TableId, tables: &Tables, entries: &mut [u8]) {
    for class in Class::all_in(id) {
        let (solved, rest) = entries.split_at_mut(class.start());
        let next = class.after(0);
        let after = match next.placements {
            0 => next.entries(tables).expect("steps are solved before placing").0,
            _ => &solved[next.start()..][..next.len()],
        };
        solve_class(class, after, &mut rest[..class.len()]);
    }
}

/// The waiter moves next, so all the placements against one set of its pieces lead to one row of `after`.
fn solve_class(class: Class, after: &[u8], entries: &mut [u8]) {
    let ([movers, waiters], layout, entries) = (class.on_board(), Layout::of(class), shared(entries));
    let (ranks, columns) = (index::ranks(), index::columns(waiters, movers));
    after.par_chunks(Layout::of(class.after(0)).width).zip(index::rows(waiters)).for_each(|(row, &waiter)| {
        for &mover in columns {
            let replies = bits(ALL >> waiters & !mover).map(|point| row[usize::from(ranks[(mover | point) as usize])]);
            let score = replies.map(Score::from_byte).fold(Score(i8::MAX), Score::min).before_move();
            for index in layout.indices(unsqueeze(mover, waiter), waiter) {
                entries[index].store(score.byte(), Relaxed);
            }
        }
    });
}
