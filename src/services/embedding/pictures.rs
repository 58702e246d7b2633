//! Pictures of positions. Working one out and drawing it each take a turn of the heavy reads.

use uuid::Uuid;

use super::Embedding;
use crate::{
    domain::picture::{Format, Picture, Scene, View},
    support::heavy_reads::Reader,
    wire::{MatchPictureQuery, PositionPictureQuery, Problem},
};

impl Embedding {
    /// Also says whether the match is over, so that the same query will always give this picture.
    pub(crate) async fn match_picture(
        &self,
        id: Uuid,
        query: MatchPictureQuery,
        format: Format,
        reader: Reader,
    ) -> Result<(Picture, bool), Problem> {
        let view = View::new(format, query.side, query.width, query.height)?;
        let played = self.started_match(id, reader).await?;
        let is_over = played.result.is_some();
        let scene = self.heavy_reads.compute_in_turn(reader, move || Scene::of_match(&played, query.ply)).await?;
        Ok((Picture { scene, view }, is_over))
    }

    pub(crate) async fn position_picture(
        &self,
        query: PositionPictureQuery,
        format: Format,
        reader: Reader,
    ) -> Result<Picture, Problem> {
        let view = View::new(format, query.side, query.width, query.height)?;
        Ok(Picture { scene: self.heavy_reads.compute_in_turn(reader, move || Scene::of_query(&query)).await?, view })
    }

    /// A page of many pictures doesn't hold up its reader's other reads.
    pub(crate) async fn draw(&self, picture: Picture, reader: Reader) -> Result<Vec<u8>, Problem> {
        self.heavy_reads.compute_in_turn(reader.in_bulk(), move || Ok(picture.draw())).await
    }
}
