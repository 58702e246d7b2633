//! A review, from the engine's types to the network's. Each is taken apart in full, so that a new field must be placed.

use crate::{engine::review as engine, wire};

impl From<engine::Review> for wire::Review {
    fn from(review: engine::Review) -> wire::Review {
        let engine::Review { values, moves, losing_move, losing_move_proved, costliest, defeat } = review;
        wire::Review {
            values: values.into_iter().map(Into::into).collect(),
            moves: moves.into_iter().map(Into::into).collect(),
            losing_move,
            losing_move_proved,
            costliest,
            defeat: defeat.map(Into::into),
            tables_coming: None,
            improving: false,
        }
    }
}

impl From<engine::ReviewedMove> for wire::ReviewedMove {
    fn from(reviewed: engine::ReviewedMove) -> wire::ReviewedMove {
        let engine::ReviewedMove { seat, mv, value, best_move, best_value, judgement, proved, seeds, against, better } =
            reviewed;
        wire::ReviewedMove {
            seat,
            mv,
            value: value.into(),
            best_move,
            best_value: best_value.into(),
            judgement: judgement.into(),
            proved,
            seeds: seeds.map(Into::into),
            against,
            better: better.map(Into::into),
        }
    }
}

impl From<engine::SeedsLost> for wire::SeedsLost {
    fn from(seeds: engine::SeedsLost) -> wire::SeedsLost {
        let engine::SeedsLost { lost, judgement, proved } = seeds;
        wire::SeedsLost { lost, judgement: judgement.into(), proved }
    }
}

impl From<engine::BetterMove> for wire::BetterMove {
    fn from(better: engine::BetterMove) -> wire::BetterMove {
        let engine::BetterMove { mv, value, gain, proved, as_good } = better;
        let as_good = as_good.into_iter().map(|engine::EqualMove { mv, proved }| wire::EqualMove { mv, proved });
        wire::BetterMove { mv, value: value.into(), gain: gain.into(), proved, as_good: as_good.collect() }
    }
}

impl From<engine::Defeat> for wire::Defeat {
    fn from(defeat: engine::Defeat) -> wire::Defeat {
        let engine::Defeat { seat, cause, proved, advice } = defeat;
        wire::Defeat { seat, cause: cause.into(), proved, advice: advice.into() }
    }
}

impl From<engine::Advice> for wire::Advice {
    fn from(advice: engine::Advice) -> wire::Advice {
        let engine::Advice { kind, ply, mv, proved } = advice;
        wire::Advice { kind: kind.into(), ply, mv, proved }
    }
}

impl From<engine::Judgement> for wire::Judgement {
    fn from(value: engine::Judgement) -> wire::Judgement {
        match value {
            engine::Judgement::Best => wire::Judgement::Best,
            engine::Judgement::Good => wire::Judgement::Good,
            engine::Judgement::Inaccuracy => wire::Judgement::Inaccuracy,
            engine::Judgement::Mistake => wire::Judgement::Mistake,
            engine::Judgement::Blunder => wire::Judgement::Blunder,
        }
    }
}

impl From<engine::Gain> for wire::Gain {
    fn from(value: engine::Gain) -> wire::Gain {
        match value {
            engine::Gain::Outcome => wire::Gain::Outcome,
            engine::Gain::Chances => wire::Gain::Chances,
            engine::Gain::Reply => wire::Gain::Reply,
            engine::Gain::Seeds => wire::Gain::Seeds,
            engine::Gain::LongerDefence => wire::Gain::LongerDefence,
            engine::Gain::QuickerCapture => wire::Gain::QuickerCapture,
        }
    }
}

impl From<engine::DefeatCause> for wire::DefeatCause {
    fn from(value: engine::DefeatCause) -> wire::DefeatCause {
        match value {
            engine::DefeatCause::Move => wire::DefeatCause::Move,
            engine::DefeatCause::Seat => wire::DefeatCause::Seat,
            engine::DefeatCause::Race => wire::DefeatCause::Race,
            engine::DefeatCause::OffBoard => wire::DefeatCause::OffBoard,
            engine::DefeatCause::Unclear => wire::DefeatCause::Unclear,
        }
    }
}

impl From<engine::AdviceKind> for wire::AdviceKind {
    fn from(value: engine::AdviceKind) -> wire::AdviceKind {
        match value {
            engine::AdviceKind::BetterMove => wire::AdviceKind::BetterMove,
            engine::AdviceKind::PlayOn => wire::AdviceKind::PlayOn,
            engine::AdviceKind::NothingBetter => wire::AdviceKind::NothingBetter,
        }
    }
}
