//! From the engine's types to the network's. Each takes its source apart in full, so that a new field must be placed.

use crate::{engine, wire};

impl From<engine::Verdict> for wire::Verdict {
    fn from(verdict: engine::Verdict) -> wire::Verdict {
        match verdict {
            engine::Verdict::Loss => wire::Verdict::Loss,
            engine::Verdict::Draw => wire::Verdict::Draw,
            engine::Verdict::Win => wire::Verdict::Win,
        }
    }
}

impl From<engine::Valuation> for wire::Valuation {
    fn from(value: engine::Valuation) -> wire::Valuation {
        let engine::Valuation { outcome, exact, margin, to_capture, score } = value;
        wire::Valuation { outcome: outcome.map(Into::into), exact, margin, to_capture, score }
    }
}

impl From<engine::ValuedMove> for wire::ValuedMove {
    fn from(valued: engine::ValuedMove) -> wire::ValuedMove {
        let engine::ValuedMove { seat, mv, value, best } = valued;
        wire::ValuedMove { seat, mv, value: value.into(), best }
    }
}

impl From<engine::Analysis> for wire::Analysis {
    fn from(analysis: engine::Analysis) -> wire::Analysis {
        let engine::Analysis { value, moves } = analysis;
        wire::Analysis { value: value.into(), moves: moves.into_iter().map(Into::into).collect(), tables_coming: None }
    }
}
