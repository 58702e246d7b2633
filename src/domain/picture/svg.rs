//! Writes a drawing as SVG. It holds nothing but shapes: no text, script or link.

use tiny_skia::{Path, PathSegment, Point, Transform};

use super::drawing::{Colour, Drawing, Ink, Shape};

pub(super) fn write(drawing: &Drawing, width: u32, height: u32) -> String {
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"><defs>"#
    );
    for (figure, shapes) in drawing.figures.iter().enumerate() {
        svg += &format!(r#"<g id="f{figure}">"#);
        svg.extend(shapes.iter().enumerate().map(|(index, each)| shape(each, &format!("i{figure}-{index}"))));
        svg += "</g>";
    }
    let (background, fitted) = (hex(drawing.background), matrix(drawing.fitted_to(width, height)));
    svg += &format!(
        r#"</defs><rect width="{width}" height="{height}" fill="{background}"/><g transform="{fitted}" stroke-linejoin="round">"#
    );
    for (figure, transform) in &drawing.placed {
        svg += &format!(r##"<use href="#f{}" transform="{}"/>"##, figure.0, matrix(*transform));
    }
    svg + "</g></svg>\n"
}

fn hex(colour: Colour) -> String {
    format!("#{:06x}", colour >> 8)
}

fn opacity(colour: Colour) -> f32 {
    rounded((colour & 0xff) as f32 / 255.0)
}

fn rounded(number: f32) -> f32 {
    (number * 1000.0).round() / 1000.0
}

fn spaced(numbers: impl IntoIterator<Item = f32>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| rounded(number).to_string())).join(" ")
}

fn matrix(Transform { sx, ky, kx, sy, tx, ty }: Transform) -> String {
    format!("matrix({})", spaced([sx, ky, kx, sy, tx, ty]))
}

fn commands(path: &Path) -> String {
    let command =
        |letter: char, points: &[Point]| format!("{letter}{}", spaced(points.iter().flat_map(|at| [at.x, at.y])));
    let write = |segment: PathSegment| match segment {
        PathSegment::MoveTo(to) => command('M', &[to]),
        PathSegment::LineTo(to) => command('L', &[to]),
        PathSegment::QuadTo(handle, to) => command('Q', &[handle, to]),
        PathSegment::CubicTo(first, second, to) => command('C', &[first, second, to]),
        PathSegment::Close => command('Z', &[]),
    };
    path.segments().map(write).collect()
}

fn gradient(kind: &str, id: &str, geometry: &str, colours: &[Colour]) -> String {
    let stop = |(index, colour): (usize, &Colour)| {
        let offset = rounded(index as f32 / (colours.len() - 1) as f32);
        format!(r#"<stop offset="{offset}" stop-color="{}" stop-opacity="{}"/>"#, hex(*colour), opacity(*colour))
    };
    let stops = String::from_iter(colours.iter().enumerate().map(stop));
    format!(r#"<{kind} id="{id}" gradientUnits="userSpaceOnUse" {geometry}>{stops}</{kind}>"#)
}

/// `ink_id` names its gradient, if it has one.
fn shape(Shape { path, ink, pen }: &Shape, ink_id: &str) -> String {
    let property = if pen.is_some() { "stroke" } else { "fill" };
    let by_gradient = format!(r#"{property}="url(#{ink_id})""#);
    let (definition, mut attributes) = match *ink {
        Ink::Flat(colour) if colour & 0xff == 0xff => (String::new(), format!(r#"{property}="{}""#, hex(colour))),
        Ink::Flat(colour) => {
            (String::new(), format!(r#"{property}="{}" {property}-opacity="{}""#, hex(colour), opacity(colour)))
        }
        Ink::Downward { reach, colours } => {
            let geometry = format!(r#"x2="0" y1="-{reach}" y2="{reach}""#);
            (gradient("linearGradient", ink_id, &geometry, colours), by_gradient)
        }
        Ink::Outward { centre, radius, colours } => {
            let geometry = format!(r#"cx="{}" cy="{}" r="{radius}""#, centre.x, centre.y);
            (gradient("radialGradient", ink_id, &geometry, colours), by_gradient)
        }
    };
    if let Some(pen) = pen {
        attributes += &format!(r#" fill="none" stroke-width="{}""#, rounded(pen.width));
        if pen.has_round_ends {
            attributes += r#" stroke-linecap="round""#;
        }
        if !pen.dashes.is_empty() {
            attributes += &format!(r#" stroke-dasharray="{}""#, spaced(pen.dashes.iter().copied()));
        }
    }
    format!(r#"{definition}<path d="{}" {attributes}/>"#, commands(path))
}
