//! The board of any mancala, lying with the near seat's row at the bottom.

use tiny_skia::{Path, Transform};

use super::{
    digits::number,
    drawing::{Colour, Drawing, Figure, Ink, SEAT_COLOURS, SHADE, Shape, circle, dotted, filled, path, pill, stroked},
    looks::{Body, Look, look_of},
    scene::Scene,
};
use crate::rules::{MancalaPosition, Move, Seat, SeatMove};

/// Half the gap between the rows.
const SPINE: f32 = 27.0;
/// The strip beside each row that holds its counts.
const LANE: f32 = 62.0;
/// A pit's radius along the board.
const PIT_RADIUS: f32 = 45.0;
const MARGIN: f32 = 36.0;
const COUNT_HEIGHT: f32 = 23.0;
/// Seeds under this many layers would not be seen.
const LAYERS_DRAWN: usize = 4;
const LIP: &[Colour] = &[0x00000080, 0x00000010, 0xffffff70];

struct Board<'a> {
    drawing: Drawing,
    look: &'static Look,
    body: Body,
    seeds: Vec<Figure>,
    scene: &'a Scene,
    position: &'a MancalaPosition,
    near: Seat,
}

pub(super) fn draw(scene: &Scene, position: &MancalaPosition, near: Seat) -> Drawing {
    let look = look_of(scene.game);
    let pits = position.pits[0].len() as f32;
    let body = Body { pits, half_length: 50.0 * pits + look.end, half_width: SPINE + 2.0 * look.pit_radius + LANE };
    let mut drawing =
        Drawing::new(2.0 * (body.half_length + MARGIN), 2.0 * (body.half_width + MARGIN), look.background);
    let seeds = look.varieties.iter().map(|colours| drawing.define((look.seed)(*colours))).collect();
    let mut board = Board { drawing, look, body, seeds, scene, position, near };
    board.draw_body();
    for seat in Seat::BOTH {
        for (pit, count) in (1..).zip(&position.pits[seat]) {
            board.draw_pit(seat, pit, *count);
        }
        board.draw_store(seat);
    }
    for seat in Seat::BOTH {
        board.draw_hand(seat);
    }
    board.drawing
}

/// A count in its seat's colour.
fn badge(seat: Seat, count: u16, outline: Path) -> Vec<Shape> {
    vec![
        filled(outline.clone(), SEAT_COLOURS[seat]),
        stroked(outline, 0xfff8e6ff, 3.0),
        number(count, COUNT_HEIGHT, 0xffffffff),
    ]
}

impl Board<'_> {
    /// 1 for the seat whose row is at the bottom, and -1 for the other.
    fn side(&self, seat: Seat) -> f32 {
        if seat == self.near { 1.0 } else { -1.0 }
    }

    fn draw_body(&mut self) {
        let (look, body) = (self.look, self.body);
        let outline = |inset: f32| (look.outline)(body, inset);
        self.drawing.draw_at(0.0, 15.0, vec![filled(outline(-3.0), SHADE)]);
        self.drawing.draw_at(0.0, 9.0, vec![filled(outline(0.0), look.edge)]);
        let mut face = vec![
            filled(outline(0.0), Ink::Downward { reach: body.half_width, colours: look.face }),
            stroked(outline(0.0), look.edge, 1.5),
            stroked(path(&self.grain()), look.grain, 1.4),
            stroked(outline(3.0), 0xffffff33, 2.0),
        ];
        face.extend((look.ornaments)(body));
        self.drawing.draw_at(0.0, 0.0, face);
    }

    /// Long, uneven lines that stay inside the outline.
    fn grain(&self) -> String {
        let mut lines = String::new();
        let (mut line, mut y) = (0u16, 16.0 - self.body.half_width);
        while y < self.body.half_width - 14.0 {
            let edge = (y / self.body.half_width).abs();
            let reach = (self.look.grain_reach)(self.body, edge);
            let sway = 9.0 * (f32::from(line) * 1.9).sin() * (1.1 - edge);
            let (crest, turn, above, below) = (0.75 * reach, 0.4 * reach, y + sway, y - sway);
            lines += &format!(
                "M-{reach} {y} Q-{crest} {above} -{turn} {y} Q0 {below} {turn} {y} Q{crest} {above} {reach} {y} "
            );
            line += 1;
            y += f32::from(7 + line * 7 % 11);
        }
        lines
    }

    fn hollow(&self, x: f32, y: f32) -> Vec<Shape> {
        let outline = (self.look.hole)(x, y);
        vec![
            filled(outline.clone(), Ink::Downward { reach: y, colours: self.look.hollow }),
            stroked(outline, Ink::Downward { reach: y, colours: LIP }, 3.0),
        ]
    }

    fn draw_pit(&mut self, seat: Seat, pit: u8, count: u16) {
        let (look, side) = (self.look, self.side(seat));
        let x = side * (100.0 * f32::from(pit) - 50.0 * (self.body.pits + 1.0));
        let y = side * (SPINE + look.pit_radius);
        let outline = (look.hole)(PIT_RADIUS, look.pit_radius);
        let is_burnt = self.position.burnt.as_ref().is_some_and(|burnt| burnt[seat].contains(&pit.into()));
        let mut hole = self.hollow(PIT_RADIUS, look.pit_radius);
        if is_burnt {
            hole.push(filled(outline, 0x0c0605ff));
            hole.push(stroked(path("M-17 -17 L17 17 M17 -17 L-17 17"), 0xe0662bff, 6.0));
        } else if self.scene.last.contains(&SeatMove::new(seat, Move::Sow(pit))) {
            hole.push(dotted(outline, 0xffffffff, 5.0, 12.0));
        }
        self.drawing.draw_at(x, y, hole);

        let (tail, tip) = (side * 45.0, side * 52.0);
        let arrow = stroked(path(&format!("M{tail} -7 L{tip} 0 L{tail} 7")), look.arrows[seat], 4.0);
        self.drawing.draw_at(x, side * SPINE * 0.52, vec![number(pit.into(), 12.0, look.engraved | 0x99), arrow]);

        let label = match count {
            _ if is_burnt => Vec::new(),
            0 => vec![number(0, COUNT_HEIGHT, look.engraved | 0x8c)],
            _ if self.scene.to_move.contains(&seat) => {
                let half_length = if count < 100 { 29.0 } else { 39.0 };
                vec![filled(pill(half_length, 20.0), look.highlight), number(count, COUNT_HEIGHT, 0x2a1a17ff)]
            }
            _ => vec![number(count, COUNT_HEIGHT, look.engraved | 0xff)],
        };
        self.drawing.draw_at(x, side * (self.body.half_width - LANE / 2.0 - 5.0), label);
        self.draw_seeds([x, y], [PIT_RADIUS, look.pit_radius], self.hole_number(seat, pit.into()), count);
    }

    fn draw_store(&mut self, seat: Seat) {
        let (look, side, count) = (self.look, self.side(seat), self.position.stores[seat]);
        let x = side * (50.0 * self.body.pits + 10.0 + look.store_radius);
        let across = look.store_share * (self.body.half_width - LANE);
        let mut hole = self.hollow(look.store_radius, across);
        hole.push(stroked((look.hole)(look.store_radius, across), SEAT_COLOURS[seat], 5.0));
        self.drawing.draw_at(x, 0.0, hole);
        let after_the_row = self.position.pits[seat].len() + 1;
        self.draw_seeds([x, 0.0], [look.store_radius, across], self.hole_number(seat, after_the_row), count);
        self.drawing.draw_at(x, side * (across + 9.0), badge(seat, count, pill(42.0, 26.0)));
    }

    fn draw_hand(&mut self, seat: Seat) {
        let count = self.position.in_hand.map_or(0, |hands| hands[seat]);
        if count > 0 {
            self.drawing.draw_at(self.side(seat) * -36.0, 0.0, badge(seat, count, circle(32.0)));
        }
    }

    /// As a move's steps number the holes.
    fn hole_number(&self, seat: Seat, pit: usize) -> usize {
        seat as usize * (self.position.pits[seat].len() + 1) + pit - 1
    }

    /// They lie in a sunflower's spiral, in layers.
    fn draw_seeds(&mut self, [x, y]: [f32; 2], radii: [f32; 2], hole: usize, count: u16) {
        let [width, height] = radii.map(|radius| radius - 17.0);
        let per_layer = ((width * height / 165.0).round() as usize).max(7);
        for index in 0..usize::from(count).min(LAYERS_DRAWN * per_layer) {
            let reach = (((index % per_layer) as f32 + 0.35) / per_layer as f32).sqrt();
            let (sine, cosine) = (index as f32 * 2.39996 + hole as f32 * 1.7).sin_cos();
            let spot = Transform::from_translate(x + width * reach * cosine, y + height * reach * sine);
            let turned = spot.pre_rotate(((index * 97 + hole * 53) % 360) as f32).pre_scale(1.1, 1.1);
            self.drawing.place(self.seeds[(index + 3 * hole) % self.seeds.len()], turned);
        }
    }
}
