//! Positions and lines of play, as the query of a picture gives them.

use quick_xml::{Reader, events::Event};

use crate::{
    domain::picture::{Format, Picture, Scene, View},
    wire::PositionPictureQuery,
};

const SHAPES: [&str; 9] = ["svg", "defs", "g", "rect", "use", "path", "linearGradient", "radialGradient", "stop"];
const LARGEST_SVG: usize = 1 << 20;

/// A query that is accepted is drawn as an SVG of bounded size, with finite numbers and nothing but shapes.
pub fn pictures(bytes: &[u8]) {
    let Ok(query) = serde_urlencoded::from_bytes::<PositionPictureQuery>(bytes) else { return };
    let Ok(view) = View::new(Format::Svg, query.side, query.width, query.height) else { return };
    let Ok(scene) = Scene::of_query(&query) else { return };
    let svg = String::from_utf8(Picture { scene, view }.draw()).unwrap();
    assert!(svg.len() <= LARGEST_SVG && !svg.contains("NaN") && !svg.contains("inf"));
    let mut reader = Reader::from_str(svg.trim_end());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => assert!(SHAPES.contains(&tag.name().as_ref()), "{tag:?}"),
            Event::End(_) => {}
            Event::Eof => return,
            other => panic!("a picture holds {other:?}"),
        }
    }
}
