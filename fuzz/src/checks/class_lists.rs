//! Class lists, as text and as workbooks.

use std::{
    collections::BTreeSet,
    io::{Cursor, Write},
    panic::{catch_unwind, set_hook, take_hook},
    sync::Once,
};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    domain::{class_list::read_class_list, names::checked_name, tournament::MOST_ENTRANTS},
    wire::{ClassList, ListChoices},
};

const ODS_PARTS: [(&str, &str); 2] =
    [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("META-INF/manifest.xml", "<manifest/>")];
const XLSX_PARTS: [(&str, &str); 4] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="rId1" Target="xl/workbook.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
    ("xl/workbook.xml", r#"<workbook><sheets><sheet name="7B" sheetId="1" r:id="rId1"/></sheets></workbook>"#),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
    ("xl/sharedStrings.xml", "<sst><si><t>Name</t></si><si><t>Ana Reyes</t></si></sst>"),
];

/// A list that is accepted gives only valid names, accounts for each of its lines, and gives the same names when its
/// guesses are sent back as choices.
pub fn class_lists(file: &[u8]) {
    let Some(list) = read(file, &ListChoices::default()) else { return };
    assert!((1..=MOST_ENTRANTS).contains(&list.names.len()));
    assert!(list.names.iter().all(|name| matches!(checked_name(name), Ok(Some(_)))), "{:?}", list.names);

    let ticked = Vec::from_iter(list.grid.entries.iter().filter(|entry| entry.ticked));
    assert!(ticked.iter().map(|entry| &entry.name).eq(&list.names));
    let named = BTreeSet::from_iter(ticked.iter().map(|entry| entry.line));
    let skipped = BTreeSet::from_iter(list.skipped.iter().map(|skipped| skipped.line));
    assert!(named.is_disjoint(&skipped));
    assert!(named.union(&skipped).eq(list.grid.rows.iter().map(|row| &row.line)));

    let written = |block: &Vec<u32>| Vec::from_iter(block.iter().map(u32::to_string)).join(",");
    let columns = Vec::from_iter(list.grid.blocks.iter().map(written)).join(";");
    let choices = ListChoices { columns: Some(columns), encoding: list.encoding, sheet: list.sheet };
    assert_eq!(read(file, &choices).map(|again| again.names), Some(list.names));
}

/// The same for a sheet's XML, packed as `.ods` and as `.xlsx`. A change to a packed file would only fail its checksum.
pub fn workbooks(xml: &[u8]) {
    class_lists(&packed(&ODS_PARTS, "content.xml", xml));
    class_lists(&packed(&XLSX_PARTS, "xl/worksheets/sheet1.xml", xml));
}

fn packed(other_parts: &[(&str, &str)], sheet: &str, xml: &[u8]) -> Vec<u8> {
    let mut file = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in other_parts.iter().map(|&(name, part)| (name, part.as_bytes())).chain([(sheet, xml)]) {
        file.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        file.write_all(part).unwrap();
    }
    file.finish().unwrap().into_inner()
}

/// The server takes a panic in a library for workbooks as a damaged file. Any other panic still ends the run.
fn read(file: &[u8], choices: &ListChoices) -> Option<ClassList> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let end_the_run = take_hook();
        set_hook(Box::new(move |panic| {
            let place = panic.location().map_or("", |place| place.file());
            if !place.contains("calamine-") && !place.contains("cfb-") {
                end_the_run(panic);
            }
        }));
    });
    catch_unwind(|| read_class_list(file, choices)).ok()?.ok()
}
