//! The engine's reviews of finished matches.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    engine::{Judgement, Review, ReviewedMove, Valuation, Verdict},
    rules::{Move, Seat},
    store::db::{Store, StoreError, sql},
};

impl Store {
    pub(crate) async fn review(&self, id: Uuid) -> Result<Option<Review>, StoreError> {
        let rows = self.fetch(sql("SELECT body FROM reviews WHERE id = $1").bind(id)).await?;
        rows.first().map(|row| decode(row.get("body")?)).transpose()
    }

    /// The first review of a match is the one that stays.
    pub(crate) async fn add_review(&self, id: Uuid, review: &Review) -> Result<(), StoreError> {
        let insert = sql("INSERT INTO reviews (id, body) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING");
        self.execute(insert.bind(id).bind(encode(review))).await.map(drop)
    }
}

fn encode(review: &Review) -> String {
    serde_json::to_string(&StoredReview::from(review.clone())).expect("a review is plain data")
}

fn decode(body: &str) -> Result<Review, StoreError> {
    let unknown = |error| StoreError::Unknown(format!("a review in another form ({error})"));
    serde_json::from_str::<StoredReview>(body).map(Review::from).map_err(unknown)
}

/// The JSON in `reviews.body`. Stored rows must stay readable, so keep every name, and give a new field a default.
#[derive(Serialize, Deserialize)]
struct StoredReview {
    values: Vec<StoredValuation>,
    moves: Vec<StoredReviewedMove>,
    losing_move: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct StoredReviewedMove {
    seat: Seat,
    #[serde(rename = "move")]
    mv: Move,
    value: StoredValuation,
    best_move: Move,
    best_value: StoredValuation,
    judgement: StoredJudgement,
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
#[serde(rename_all = "snake_case")]
enum StoredJudgement {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl From<Review> for StoredReview {
    fn from(review: Review) -> StoredReview {
        let Review { values, moves, losing_move } = review;
        StoredReview {
            values: values.into_iter().map(Into::into).collect(),
            moves: moves.into_iter().map(Into::into).collect(),
            losing_move,
        }
    }
}

impl From<ReviewedMove> for StoredReviewedMove {
    fn from(reviewed: ReviewedMove) -> StoredReviewedMove {
        let ReviewedMove { seat, mv, value, best_move, best_value, judgement } = reviewed;
        StoredReviewedMove {
            seat,
            mv,
            value: value.into(),
            best_move,
            best_value: best_value.into(),
            judgement: judgement.into(),
        }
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

impl From<Judgement> for StoredJudgement {
    fn from(judgement: Judgement) -> StoredJudgement {
        match judgement {
            Judgement::Best => StoredJudgement::Best,
            Judgement::Good => StoredJudgement::Good,
            Judgement::Inaccuracy => StoredJudgement::Inaccuracy,
            Judgement::Mistake => StoredJudgement::Mistake,
            Judgement::Blunder => StoredJudgement::Blunder,
        }
    }
}

impl From<StoredReview> for Review {
    fn from(review: StoredReview) -> Review {
        let StoredReview { values, moves, losing_move } = review;
        Review {
            values: values.into_iter().map(Into::into).collect(),
            moves: moves.into_iter().map(Into::into).collect(),
            losing_move,
        }
    }
}

impl From<StoredReviewedMove> for ReviewedMove {
    fn from(reviewed: StoredReviewedMove) -> ReviewedMove {
        let StoredReviewedMove { seat, mv, value, best_move, best_value, judgement } = reviewed;
        ReviewedMove {
            seat,
            mv,
            value: value.into(),
            best_move,
            best_value: best_value.into(),
            judgement: judgement.into(),
        }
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

impl From<StoredJudgement> for Judgement {
    fn from(judgement: StoredJudgement) -> Judgement {
        match judgement {
            StoredJudgement::Best => Judgement::Best,
            StoredJudgement::Good => Judgement::Good,
            StoredJudgement::Inaccuracy => Judgement::Inaccuracy,
            StoredJudgement::Mistake => Judgement::Mistake,
            StoredJudgement::Blunder => Judgement::Blunder,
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
        let played = review.moves[0];
        assert_eq!((played.seat, played.mv, played.value), (Seat::First, Move::Sow(1), lost));
        assert_eq!((played.best_move, played.best_value), (Move::Sow(3), won));

        let review = decode(WITH_TABLES).unwrap();
        assert_eq!(review.values[0].to_capture, Some(1));
        assert_eq!(review.values[1].outcome, Some(Verdict::Draw));
        assert_eq!(review.losing_move, None);
    }

    #[test]
    fn released_reviews_are_written_back_byte_for_byte() {
        for body in [MANCALA, WITH_TABLES] {
            assert_eq!(encode(&decode(body).unwrap()), body);
        }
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
            assert_eq!(encode(&review), body);
        }
    }
}
