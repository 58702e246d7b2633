//! Measures an `.ods` file's tables. One row or cell can say that it repeats, and calamine makes every copy.

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::refusals::damaged;
use crate::{
    domain::class_list::grid::{MOST_CELLS, MOST_TEXT, too_many_cells, too_much_text},
    wire::Problem,
};

/// calamine pads each row up to its last cell, even an empty one. A formatted row often has a thousand.
const MOST_PADDED_CELLS: u64 = 2 * MOST_CELLS as u64;
/// calamine copies a style's name for each of its properties.
const LONGEST_STYLE_TAG: usize = 2048;

#[derive(Default)]
struct Tally {
    /// The cells of the tables that have ended, and the text of all.
    cells: u64,
    bytes: u64,
    table: Table,
    row_repeats: u64,
    column: u64,
    /// The width of the row's latest cell, which becomes padding if another follows.
    last_repeats: u64,
    /// In a cell, how many copies of it there will be.
    copies: Option<u64>,
}

#[derive(Default)]
struct Table {
    rows: u64,
    /// From the first cell to the last that holds something.
    height: u64,
    width: u64,
    padded_cells: u64,
}

pub(super) fn check_size(content: &str) -> Result<(), Problem> {
    let mut reader = Reader::from_str(content);
    reader.config_mut().expand_empty_elements = true;
    let mut tally = Tally::default();
    loop {
        let start = reader.buffer_position();
        let event = reader.read_event().map_err(damaged)?;
        match &event {
            Event::Start(tag) => tally.open(tag)?,
            Event::End(tag) => tally.close(tag.name().as_ref()),
            Event::Eof => return Ok(()),
            _ => {}
        }
        tally.add_text(reader.buffer_position() - start);
        tally.check()?;
    }
}

impl Tally {
    fn open(&mut self, tag: &BytesStart) -> Result<(), Problem> {
        match tag.name().as_ref() {
            "table:table" | "table:table-row" | "table:table-cell" | "table:covered-table-cell"
                if self.copies.is_some() =>
            {
                return Err(damaged("a cell holds a table"));
            }
            "table:table-row" => {
                self.row_repeats = repeats(tag, "table:number-rows-repeated")?;
                self.table.rows += self.row_repeats;
                self.column = 0;
                self.last_repeats = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => self.open_cell(tag)?,
            "text:s" => self.add_text(repeats(tag, "text:c")?),
            "style:style" if tag.attributes_raw().len() > LONGEST_STYLE_TAG => {
                return Err(damaged("a style is too long"));
            }
            _ => {}
        }
        Ok(())
    }

    fn open_cell(&mut self, tag: &BytesStart) -> Result<(), Problem> {
        let repeats = repeats(tag, "table:number-columns-repeated")?;
        let is_filled = ["office:", "calcext:", "table:formula"].iter().any(|name| tag.attributes_raw().contains(name));
        let table = &mut self.table;
        if is_filled {
            table.height = table.rows;
            table.width = table.width.max(self.column + repeats);
        }
        self.copies = Some(if is_filled { repeats * self.row_repeats.max(1) } else { 0 });
        self.column += repeats;
        table.padded_cells += std::mem::replace(&mut self.last_repeats, repeats);
        Ok(())
    }

    fn close(&mut self, name: &str) {
        match name {
            "table:table-cell" | "table:covered-table-cell" => self.copies = None,
            "table:table" => self.cells += std::mem::take(&mut self.table).cells(),
            _ => {}
        }
    }

    fn add_text(&mut self, length: u64) {
        self.bytes = self.bytes.saturating_add(length.saturating_mul(self.copies.unwrap_or(0)));
    }

    fn check(&self) -> Result<(), Problem> {
        if self.table.cells() > MOST_CELLS as u64 - self.cells || self.table.padded_cells > MOST_PADDED_CELLS {
            return Err(too_many_cells());
        }
        if self.bytes > MOST_TEXT as u64 { Err(too_much_text()) } else { Ok(()) }
    }
}

impl Table {
    fn cells(&self) -> u64 {
        self.height.saturating_mul(self.width)
    }
}

/// At least 1, and the largest if the attribute is there twice.
fn repeats(tag: &BytesStart, name: &str) -> Result<u64, Problem> {
    let mut largest = 1;
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(damaged)?;
        if attribute.key.as_ref() == name {
            largest = attribute.value.parse::<u32>().map_err(damaged)?.max(largest);
        }
    }
    Ok(largest.into())
}
