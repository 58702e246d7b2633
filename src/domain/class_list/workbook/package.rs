//! Unpacks the zip file of an `.xlsx` or `.ods` within a limit, and packs again only what calamine needs.

use std::io::{Cursor, Read, Write};

use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{
    ods,
    refusals::{MOST_SHEETS, damaged, locked, too_many_sheets},
};
use crate::{domain::class_list::grid::too_large, wire::Problem};

/// Counted as it is unpacked, since the sizes that a zip file states may be false.
const MOST_UNPACKED: usize = 8 << 20;
/// calamine copies a path from such a part for each sheet. Only a sheet's own list of links is ever larger.
const LARGEST_RELATIONSHIPS: usize = 64 << 10;

pub(super) struct Package {
    pub file: Cursor<Vec<u8>>,
    pub is_open_document: bool,
}

pub(super) fn repacked(file: &[u8]) -> Result<Package, Problem> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    if archive.index_for_name("encrypted-package").is_some() {
        return Err(locked());
    }
    let is_open_document = archive.index_for_name("mimetype").is_some();
    let mut packed = ZipWriter::new(Cursor::new(Vec::new()));
    let mut room = MOST_UNPACKED;
    for index in 0..archive.len() {
        let Some(Ok(name)) = archive.name_for_index(index) else { continue };
        let name = name.into_owned();
        let lower_name = name.to_lowercase();
        if !holds_values(&lower_name) {
            continue;
        }
        let mut part = Vec::new();
        archive.by_index(index).map_err(damaged)?.take(room as u64 + 1).read_to_end(&mut part).map_err(damaged)?;
        room = room.checked_sub(part.len()).ok_or_else(too_much_unpacked)?;
        // What is not UTF-8 is encrypted, or is some other program's data.
        let Ok(xml) = str::from_utf8(&part) else { continue };
        if lower_name.ends_with(".rels") && xml.len() > LARGEST_RELATIONSHIPS {
            continue;
        }
        if is_open_document && name == "content.xml" {
            ods::check_size(xml)?;
        }
        if !is_open_document && sheets_named(xml) > MOST_SHEETS {
            return Err(too_many_sheets());
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        packed.start_file(name, stored).map_err(damaged)?;
        packed.write_all(&part).map_err(damaged)?;
    }
    Ok(Package { file: packed.finish().map_err(damaged)?, is_open_document })
}

/// Pictures are not needed. Nor are styles, for each of which calamine would copy a font's name of any length.
fn holds_values(name: &str) -> bool {
    let is_style = name.ends_with("styles.xml") || name.contains("theme/");
    (name.ends_with(".xml") || name.ends_with(".rels") || name == "mimetype") && !is_style
}

/// How many `<sheet>` elements a part has, under any prefix.
fn sheets_named(xml: &str) -> usize {
    let tags = xml.split('<').filter_map(|tag| tag.split_ascii_whitespace().next());
    tags.filter(|&name| name == "sheet" || name.ends_with(":sheet")).count()
}

fn too_much_unpacked() -> Problem {
    too_large(format!("a workbook unpacks to at most {} MiB", MOST_UNPACKED >> 20))
}
