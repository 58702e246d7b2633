//! The JSON in `reviews.body`.

use serde::{Deserialize, Serialize};

use crate::{
    engine::{
        Valuation, Verdict,
        review::{
            Advice, AdviceKind, BetterMove, Defeat, DefeatCause, EqualMove, Gain, Judgement, Review, ReviewedMove,
            SeedsLost,
        },
    },
    rules::{Move, Seat},
    store::db::StoreError,
};

pub(super) fn encode(review: &Review) -> String {
    serde_json::to_string(&StoredReview::from(review.clone())).expect("a review is plain data")
}

pub(super) fn decode(body: &str) -> Result<Review, StoreError> {
    let unknown = |error| StoreError::Unknown(format!("a review in another form ({error})"));
    serde_json::from_str::<StoredReview>(body).map(Review::from).map_err(unknown)
}

/// Stored rows must stay readable, so keep every name, and give a new field a default. serde's `remote` can't reach
/// into a list or an option, so the types that stand in one are converted instead.
#[derive(Serialize, Deserialize)]
struct StoredReview {
    values: Vec<StoredValuation>,
    moves: Vec<StoredReviewedMove>,
    losing_move: Option<usize>,
    #[serde(default)]
    losing_move_proved: bool,
    #[serde(default)]
    costliest: Vec<usize>,
    defeat: Option<StoredDefeat>,
}

#[derive(Serialize, Deserialize)]
struct StoredReviewedMove {
    seat: Seat,
    #[serde(rename = "move")]
    mv: Move,
    value: StoredValuation,
    best_move: Move,
    best_value: StoredValuation,
    #[serde(with = "StoredJudgement")]
    judgement: Judgement,
    #[serde(default)]
    proved: bool,
    seeds: Option<StoredSeedsLost>,
    against: Option<Move>,
    better: Option<StoredBetterMove>,
}

#[derive(Serialize, Deserialize)]
struct StoredSeedsLost {
    lost: u32,
    #[serde(with = "StoredJudgement")]
    judgement: Judgement,
    proved: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredBetterMove {
    #[serde(rename = "move")]
    mv: Move,
    value: StoredValuation,
    #[serde(with = "StoredGain")]
    gain: Gain,
    proved: bool,
    /// Each with whether that is proved.
    as_good: Vec<(Move, bool)>,
}

#[derive(Serialize, Deserialize)]
struct StoredDefeat {
    seat: Seat,
    #[serde(with = "StoredCause")]
    cause: DefeatCause,
    proved: bool,
    #[serde(with = "StoredAdvice")]
    advice: Advice,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Advice")]
struct StoredAdvice {
    #[serde(with = "StoredAdviceKind")]
    kind: AdviceKind,
    ply: usize,
    #[serde(rename = "move")]
    mv: Option<Move>,
    proved: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredValuation {
    outcome: Option<StoredVerdict>,
    exact: bool,
    margin: Option<i32>,
    to_capture: Option<u8>,
    score: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredVerdict {
    Loss,
    Draw,
    Win,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Judgement", rename_all = "snake_case")]
enum StoredJudgement {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Gain", rename_all = "snake_case")]
enum StoredGain {
    QuickerCapture,
    LongerDefence,
    Seeds,
    Chances,
    Reply,
    Outcome,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "DefeatCause", rename_all = "snake_case")]
enum StoredCause {
    Move,
    Seat,
    Race,
    OffBoard,
    Unclear,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "AdviceKind", rename_all = "snake_case")]
enum StoredAdviceKind {
    BetterMove,
    PlayOn,
    NothingBetter,
}

impl From<Review> for StoredReview {
    fn from(review: Review) -> StoredReview {
        let Review { values, moves, losing_move, losing_move_proved, costliest, defeat } = review;
        StoredReview {
            values: values.into_iter().map(Into::into).collect(),
            moves: moves.into_iter().map(Into::into).collect(),
            losing_move,
            losing_move_proved,
            costliest,
            defeat: defeat.map(|Defeat { seat, cause, proved, advice }| StoredDefeat { seat, cause, proved, advice }),
        }
    }
}

impl From<ReviewedMove> for StoredReviewedMove {
    fn from(reviewed: ReviewedMove) -> StoredReviewedMove {
        let ReviewedMove { seat, mv, value, best_move, best_value, judgement, proved, seeds, against, better } =
            reviewed;
        StoredReviewedMove {
            seat,
            mv,
            value: value.into(),
            best_move,
            best_value: best_value.into(),
            judgement,
            proved,
            seeds: seeds.map(|SeedsLost { lost, judgement, proved }| StoredSeedsLost { lost, judgement, proved }),
            against,
            better: better.map(Into::into),
        }
    }
}

impl From<BetterMove> for StoredBetterMove {
    fn from(better: BetterMove) -> StoredBetterMove {
        let BetterMove { mv, value, gain, proved, as_good } = better;
        let as_good = as_good.into_iter().map(|EqualMove { mv, proved }| (mv, proved)).collect();
        StoredBetterMove { mv, value: value.into(), gain, proved, as_good }
    }
}

impl From<Valuation> for StoredValuation {
    fn from(value: Valuation) -> StoredValuation {
        let Valuation { outcome, exact, margin, to_capture, score } = value;
        StoredValuation { outcome: outcome.map(Into::into), exact, margin, to_capture, score }
    }
}

impl From<Verdict> for StoredVerdict {
    fn from(verdict: Verdict) -> StoredVerdict {
        match verdict {
            Verdict::Loss => StoredVerdict::Loss,
            Verdict::Draw => StoredVerdict::Draw,
            Verdict::Win => StoredVerdict::Win,
        }
    }
}

impl From<StoredReview> for Review {
    fn from(review: StoredReview) -> Review {
        let StoredReview { values, moves, losing_move, losing_move_proved, costliest, defeat } = review;
        Review {
            values: values.into_iter().map(Into::into).collect(),
            moves: moves.into_iter().map(Into::into).collect(),
            losing_move,
            losing_move_proved,
            costliest,
            defeat: defeat.map(|StoredDefeat { seat, cause, proved, advice }| Defeat { seat, cause, proved, advice }),
        }
    }
}

impl From<StoredReviewedMove> for ReviewedMove {
    fn from(reviewed: StoredReviewedMove) -> ReviewedMove {
        let StoredReviewedMove { seat, mv, value, best_move, best_value, judgement, proved, seeds, against, better } =
            reviewed;
        ReviewedMove {
            seat,
            mv,
            value: value.into(),
            best_move,
            best_value: best_value.into(),
            judgement,
            proved,
            seeds: seeds.map(|StoredSeedsLost { lost, judgement, proved }| SeedsLost { lost, judgement, proved }),
            against,
            better: better.map(Into::into),
        }
    }
}

impl From<StoredBetterMove> for BetterMove {
    fn from(better: StoredBetterMove) -> BetterMove {
        let StoredBetterMove { mv, value, gain, proved, as_good } = better;
        let as_good = as_good.into_iter().map(|(mv, proved)| EqualMove { mv, proved }).collect();
        BetterMove { mv, value: value.into(), gain, proved, as_good }
    }
}

impl From<StoredValuation> for Valuation {
    fn from(value: StoredValuation) -> Valuation {
        let StoredValuation { outcome, exact, margin, to_capture, score } = value;
        Valuation { outcome: outcome.map(Into::into), exact, margin, to_capture, score }
    }
}

impl From<StoredVerdict> for Verdict {
    fn from(verdict: StoredVerdict) -> Verdict {
        match verdict {
            StoredVerdict::Loss => Verdict::Loss,
            StoredVerdict::Draw => Verdict::Draw,
            StoredVerdict::Win => Verdict::Win,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // These two are rows that the first release stored. Never change them.
    const MANCALA: &str = concat!(
        r#"{"values":[{"outcome":"win","exact":true,"margin":4,"to_capture":null,"score":1.0},"#,
        r#"{"outcome":"loss","exact":true,"margin":-2,"to_capture":null,"score":0.0}],"#,
        r#""moves":[{"seat":0,"move":"1","value":{"outcome":"loss","exact":true,"margin":-2,"to_capture":null,"score":0.0},"#,
        r#""best_move":"3","best_value":{"outcome":"win","exact":true,"margin":4,"to_capture":null,"score":1.0},"#,
        r#""judgement":"blunder"}],"losing_move":0}"#,
    );
    const WITH_TABLES: &str = concat!(
        r#"{"values":[{"outcome":"win","exact":true,"margin":null,"to_capture":1,"score":1.0},"#,
        r#"{"outcome":"draw","exact":true,"margin":null,"to_capture":null,"score":0.5},"#,
        r#"{"outcome":"draw","exact":true,"margin":null,"to_capture":null,"score":0.5}],"#,
        r#""moves":[{"seat":0,"move":"d-e","value":{"outcome":"draw","exact":true,"margin":null,"to_capture":null,"score":0.5},"#,
        r#""best_move":"d-c","best_value":{"outcome":"win","exact":true,"margin":null,"to_capture":1,"score":1.0},"#,
        r#""judgement":"blunder"},"#,
        r#"{"seat":1,"move":"u-r","value":{"outcome":"draw","exact":true,"margin":null,"to_capture":null,"score":0.5},"#,
        r#""best_move":"u-r","best_value":{"outcome":"draw","exact":true,"margin":null,"to_capture":null,"score":0.5},"#,
        r#""judgement":"best"}],"losing_move":null}"#,
    );

    #[test]
    fn released_reviews_are_read() {
        let review = decode(MANCALA).unwrap();
        let won = Valuation { outcome: Some(Verdict::Win), exact: true, margin: Some(4), to_capture: None, score: 1.0 };
        let lost = Valuation { outcome: Some(Verdict::Loss), margin: Some(-2), score: 0.0, ..won };
        assert_eq!(review.values, [won, lost]);
        assert_eq!(review.losing_move, Some(0));
        let played = &review.moves[0];
        assert_eq!((played.seat, played.mv, played.value), (Seat::First, Move::Sow(1), lost));
        assert_eq!((played.best_move, played.best_value), (Move::Sow(3), won));

        let review = decode(WITH_TABLES).unwrap();
        assert_eq!(review.values[0].to_capture, Some(1));
        assert_eq!(review.values[1].outcome, Some(Verdict::Draw));
        assert_eq!(review.losing_move, None);
    }

    #[test]
    fn a_review_with_every_field_is_written_back_byte_for_byte() {
        let body = concat!(
            r#"{"values":[],"moves":[{"seat":0,"move":"1","#,
            r#""value":{"outcome":"loss","exact":true,"margin":-2,"to_capture":null,"score":0.0},"best_move":"3","#,
            r#""best_value":{"outcome":"win","exact":true,"margin":4,"to_capture":null,"score":1.0},"#,
            r#""judgement":"blunder","proved":true,"seeds":{"lost":6,"judgement":"mistake","proved":true},"#,
            r#""against":"2","better":{"move":"3","#,
            r#""value":{"outcome":"win","exact":true,"margin":4,"to_capture":null,"score":1.0},"#,
            r#""gain":"outcome","proved":true,"as_good":[["2",false]]}}],"#,
            r#""losing_move":0,"losing_move_proved":true,"costliest":[0],"defeat":{"seat":0,"cause":"off_board","#,
            r#""proved":true,"advice":{"kind":"better_move","ply":0,"move":"3","proved":true}}}"#,
        );
        assert_eq!(encode(&decode(body).unwrap()), body);
    }

    #[test]
    fn each_judgement_keeps_its_stored_name() {
        for (name, judgement) in [
            ("best", Judgement::Best),
            ("good", Judgement::Good),
            ("inaccuracy", Judgement::Inaccuracy),
            ("mistake", Judgement::Mistake),
            ("blunder", Judgement::Blunder),
        ] {
            let body = MANCALA.replace("blunder", name);
            let review = decode(&body).unwrap();
            assert_eq!(review.moves[0].judgement, judgement);
            assert!(encode(&review).contains(&format!(r#""judgement":"{name}""#)));
        }
    }
}
