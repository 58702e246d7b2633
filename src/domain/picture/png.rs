//! Paints a drawing, and writes its pixels as PNG.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use tiny_skia::{
    BYTES_PER_PIXEL, Color, FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Pixmap, Point,
    RadialGradient, Shader, SpreadMode, Stroke, StrokeDash, Transform,
};

use super::drawing::{Colour, Drawing, Ink, Pen, Shape};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The end of the header: eight bits each of red, green, blue and alpha, deflated, and not interlaced.
const PIXEL_FORMAT: [u8; 5] = [8, 6, 0, 0, 0];
const UNFILTERED: u8 = 0;

pub(super) fn write(drawing: &Drawing, width: u32, height: u32) -> Vec<u8> {
    let mut pixmap = Pixmap::new(width, height).expect("a picture's size has been checked");
    pixmap.fill(color(drawing.background));
    let fitted = drawing.fitted_to(width, height);
    for (figure, transform) in &drawing.placed {
        for shape in &drawing.figures[figure.0] {
            paint(&mut pixmap, shape, fitted.pre_concat(*transform));
        }
    }
    encode(&pixmap)
}

fn color(colour: Colour) -> Color {
    let [red, green, blue, alpha] = colour.to_be_bytes();
    Color::from_rgba8(red, green, blue, alpha)
}

fn shader(ink: Ink) -> Option<Shader<'static>> {
    let stops = |colours: &[Colour]| {
        let offset = |index: usize| index as f32 / (colours.len() - 1) as f32;
        Vec::from_iter(colours.iter().enumerate().map(|(index, each)| GradientStop::new(offset(index), color(*each))))
    };
    let (spread, in_place) = (SpreadMode::Pad, Transform::identity());
    match ink {
        Ink::Flat(colour) => Some(Shader::SolidColor(color(colour))),
        Ink::Downward { reach, colours } => LinearGradient::new(
            Point::from_xy(0.0, -reach),
            Point::from_xy(0.0, reach),
            stops(colours),
            spread,
            in_place,
        ),
        Ink::Outward { centre, radius, colours } => {
            RadialGradient::new(centre, 0.0, centre, radius, stops(colours), spread, in_place)
        }
    }
}

fn paint(pixmap: &mut Pixmap, Shape { path, ink, pen }: &Shape, transform: Transform) {
    let paint = Paint { shader: shader(*ink).expect("a gradient has colours and a size"), ..Paint::default() };
    let Some(Pen { width, dashes, has_round_ends }) = pen else {
        return pixmap.fill_path(path, &paint, FillRule::Winding, transform, None);
    };
    let stroke = Stroke {
        width: *width,
        line_cap: if *has_round_ends { LineCap::Round } else { LineCap::Butt },
        line_join: LineJoin::Round,
        dash: StrokeDash::new(dashes.clone(), 0.0),
        ..Stroke::default()
    };
    pixmap.stroke_path(path, &paint, &stroke, transform, None);
}

/// Every pixel is opaque, so the premultiplied bytes are PNG's too. The rows need no filter, since their colours
/// change from top to bottom.
fn encode(pixmap: &Pixmap) -> Vec<u8> {
    let mut rows = ZlibEncoder::new(Vec::new(), Compression::default());
    for row in pixmap.data().chunks(pixmap.width() as usize * BYTES_PER_PIXEL) {
        rows.write_all(&[&[UNFILTERED][..], row].concat()).expect("it is in memory");
    }
    let header = [&pixmap.width().to_be_bytes()[..], &pixmap.height().to_be_bytes()[..], &PIXEL_FORMAT[..]].concat();
    let mut file = SIGNATURE.to_vec();
    push_chunk(&mut file, b"IHDR", &header);
    push_chunk(&mut file, b"IDAT", &rows.finish().expect("it is in memory"));
    push_chunk(&mut file, b"IEND", &[]);
    file
}

fn push_chunk(file: &mut Vec<u8>, kind: &[u8; 4], data: &[u8]) {
    file.extend((data.len() as u32).to_be_bytes());
    let start = file.len();
    file.extend_from_slice(kind);
    file.extend_from_slice(data);
    let checksum = crc32fast::hash(&file[start..]);
    file.extend(checksum.to_be_bytes());
}
