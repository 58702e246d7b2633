//! Shapes that both formats can show. There is no text, so no font is needed.

use tiny_skia::{Path, PathBuilder, Point, Rect, Transform};

/// `0xRRGGBBAA`.
pub(super) type Colour = u32;

pub(super) const SHADE: Colour = 0x1c100340;
/// By seat.
pub(super) const SEAT_COLOURS: [Colour; 2] = [0xc62a43ff, 0x17603aff];

/// A gradient's colours are evenly spaced.
#[derive(Clone, Copy)]
pub(super) enum Ink {
    Flat(Colour),
    /// From `-reach` to `reach` on the y axis.
    Downward {
        reach: f32,
        colours: &'static [Colour],
    },
    Outward {
        centre: Point,
        radius: f32,
        colours: &'static [Colour],
    },
}

impl From<Colour> for Ink {
    fn from(colour: Colour) -> Ink {
        Ink::Flat(colour)
    }
}

pub(super) struct Pen {
    pub width: f32,
    /// The lengths of dashes and of the gaps between them. Empty for a whole line.
    pub dashes: Vec<f32>,
    pub has_round_ends: bool,
}

pub(super) struct Shape {
    pub path: Path,
    pub ink: Ink,
    /// None fills the path.
    pub pen: Option<Pen>,
}

pub(super) fn filled(path: Path, ink: impl Into<Ink>) -> Shape {
    Shape { path, ink: ink.into(), pen: None }
}

pub(super) fn stroked(path: Path, ink: impl Into<Ink>, width: f32) -> Shape {
    Shape { path, ink: ink.into(), pen: Some(Pen { width, dashes: Vec::new(), has_round_ends: true }) }
}

pub(super) fn dashed(path: Path, ink: impl Into<Ink>, width: f32, dashes: &[f32]) -> Shape {
    Shape { path, ink: ink.into(), pen: Some(Pen { width, dashes: dashes.to_vec(), has_round_ends: false }) }
}

pub(super) fn dotted(path: Path, ink: impl Into<Ink>, width: f32, spacing: f32) -> Shape {
    Shape { path, ink: ink.into(), pen: Some(Pen { width, dashes: vec![0.1, spacing], has_round_ends: true }) }
}

/// Shapes that are kept once, and may be placed many times.
#[derive(Clone, Copy)]
pub(super) struct Figure(pub usize);

/// A board, centred on 0,0.
pub(super) struct Drawing {
    /// The space that it needs, with its margins.
    width: f32,
    height: f32,
    pub background: Colour,
    pub figures: Vec<Vec<Shape>>,
    /// From the bottom up.
    pub placed: Vec<(Figure, Transform)>,
}

impl Drawing {
    pub(super) fn new(width: f32, height: f32, background: Colour) -> Drawing {
        Drawing { width, height, background, figures: Vec::new(), placed: Vec::new() }
    }

    pub(super) fn define(&mut self, shapes: Vec<Shape>) -> Figure {
        self.figures.push(shapes);
        Figure(self.figures.len() - 1)
    }

    pub(super) fn place(&mut self, figure: Figure, transform: Transform) {
        self.placed.push((figure, transform));
    }

    pub(super) fn draw_at(&mut self, x: f32, y: f32, shapes: Vec<Shape>) {
        let figure = self.define(shapes);
        self.place(figure, Transform::from_translate(x, y));
    }

    /// Makes it as large as fits in the middle of a picture of this size.
    pub(super) fn fitted_to(&self, width: u32, height: u32) -> Transform {
        let (width, height) = (width as f32, height as f32);
        let scale = (width / self.width).min(height / self.height);
        Transform::from_translate(width / 2.0, height / 2.0).pre_scale(scale, scale)
    }
}

/// Reads SVG's absolute commands `M`, `L`, `Q`, `C` and `Z`, with a space between any two numbers.
pub(super) fn path(commands: &str) -> Path {
    let mut builder = PathBuilder::new();
    let arguments = commands.split(char::is_uppercase).skip(1);
    for (command, arguments) in commands.matches(char::is_uppercase).zip(arguments) {
        let numbers = Vec::from_iter(arguments.split_whitespace().map_while(|number| number.parse::<f32>().ok()));
        match (command, &numbers[..]) {
            ("M", &[x, y]) => builder.move_to(x, y),
            ("L", &[x, y]) => builder.line_to(x, y),
            ("Q", &[x1, y1, x, y]) => builder.quad_to(x1, y1, x, y),
            ("C", &[x1, y1, x2, y2, x, y]) => builder.cubic_to(x1, y1, x2, y2, x, y),
            ("Z", &[]) => builder.close(),
            _ => unreachable!("{command}{arguments} is not a command of a path"),
        }
    }
    builder.finish().expect("a path has a line")
}

pub(super) fn transformed(path: Path, transform: Transform) -> Path {
    path.transform(transform).expect("a transform is finite")
}

pub(super) fn oval(x: f32, y: f32) -> Path {
    Rect::from_ltrb(-x, -y, x, y).and_then(PathBuilder::from_oval).expect("its radii are positive")
}

pub(super) fn circle(radius: f32) -> Path {
    oval(radius, radius)
}

/// It reaches `x` and `y` from the centre, and its shorter sides are half circles.
pub(super) fn pill(x: f32, y: f32) -> Path {
    let radius = x.min(y);
    // Where a curve's handles make it a quarter of a circle.
    let handle = radius * 0.448;
    let (side, end, handle_x, handle_y) = (x - radius, y - radius, x - handle, y - handle);
    path(&format!(
        "M-{side} -{y} L{side} -{y} C{handle_x} -{y} {x} -{handle_y} {x} -{end} \
         L{x} {end} C{x} {handle_y} {handle_x} {y} {side} {y} \
         L-{side} {y} C-{handle_x} {y} -{x} {handle_y} -{x} {end} \
         L-{x} -{end} C-{x} -{handle_y} -{handle_x} -{y} -{side} -{y} Z"
    ))
}
