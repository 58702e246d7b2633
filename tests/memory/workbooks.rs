//! Small files that would unpack to gigabytes. Under a cap on the heap, a guard that fails ends this whole program.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{ALONE, HEAP, http, start_server};

/// What reading one list may take, as `docs/hosts/limits.md` states it.
const CAP: usize = 100 << 20;

/// A part's text: each piece, so many times.
type Pieces<'a> = &'a [(&'a str, usize)];

fn zipped(parts: &[(&str, Pieces)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, pieces) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        for (piece, times) in *pieces {
            zip.write_all(piece.repeat(*times).as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn within<'a>(open: &'a str, pieces: Pieces<'a>, close: &'a str) -> Vec<(&'a str, usize)> {
    [&[(open, 1)], pieces, &[(close, 1)]].concat()
}

#[derive(Default)]
struct Xlsx<'a> {
    rows: Pieces<'a>,
    strings: Pieces<'a>,
    styles: Pieces<'a>,
    more_sheets: Pieces<'a>,
}

fn xlsx(book: Xlsx) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let first_sheet = r#"<workbook><sheets><sheet name="A" sheetId="1" r:id="a"/>"#;
    zipped(&[
        ("_rels/.rels", &[(&relation("officeDocument", "xl/workbook.xml"), 1)]),
        ("xl/_rels/workbook.xml.rels", &[(&relation("worksheet", "worksheets/a.xml"), 1)]),
        ("xl/workbook.xml", &within(first_sheet, book.more_sheets, "</sheets></workbook>")),
        ("xl/sharedStrings.xml", &within("<sst>", book.strings, "</sst>")),
        ("xl/styles.xml", &within("<styleSheet>", book.styles, "</styleSheet>")),
        ("xl/worksheets/a.xml", &within("<worksheet><sheetData>", book.rows, "</sheetData></worksheet>")),
    ])
}

fn ods(rows: Pieces) -> Vec<u8> {
    zipped(&[
        ("mimetype", &[("application/vnd.oasis.opendocument.spreadsheet", 1)]),
        ("META-INF/manifest.xml", &[("<manifest:manifest/>", 1)]),
        ("content.xml", &within(r#"<table:table table:name="A">"#, rows, "</table:table>")),
    ])
}

/// A row of one text, after so many empty cells.
fn ods_row(rows: u32, empty: u32, columns: u32, text: &str) -> String {
    let cell =
        |columns: u32, rest: &str| format!(r#"<table:table-cell table:number-columns-repeated="{columns}" {rest}"#);
    let gap = if empty > 0 { cell(empty, "/>") } else { String::new() };
    let filled = cell(columns, &format!(r#"office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#));
    let filled = if text.is_empty() { cell(columns, "/>") } else { filled };
    format!(r#"<table:table-row table:number-rows-repeated="{rows}">{gap}{filled}</table:table-row>"#)
}

fn record(kind: u16, fields: &[u16], rest: &[u8]) -> Vec<u8> {
    let head = [kind, (2 * fields.len() + rest.len()) as u16];
    head.iter().chain(fields).flat_map(|field| field.to_le_bytes()).chain(rest.iter().copied()).collect()
}

/// A workbook with one shared string, which runs on into a second record. All its sheets are the same records.
fn xls(string: &str, sheets: usize, cells: &[u8]) -> Vec<u8> {
    let (start, end) = string.as_bytes().split_at(string.len() / 2);
    let table = record(0xFC, &[1, 0, 1, 0, string.len() as u16], &[&[0], start].concat());
    let strings = [table, record(0x3C, &[], &[&[0], end].concat())].concat();
    let [bof, eof] = [record(0x809, &[0x600, 5], &[]), record(0x0A, &[], &[])];
    let sheet = |at: usize| record(0x85, &[at as u16, (at >> 16) as u16, 0], &[&[255, 0], &[b'A'; 255][..]].concat());
    // Lets a formula name the first sheet.
    let references = record(0x17, &[1, 0, 0, 0], &[]);
    let at = bof.len() + sheets * sheet(0).len() + references.len() + strings.len() + eof.len();
    let stream = [&bof[..], &sheet(at).repeat(sheets), &references, &strings, &eof, &bof, cells, &eof].concat();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}

fn xls_label(row: u16, column: u16) -> Vec<u8> {
    record(0xFD, &[row, column, 0, 0, 0], &[])
}

/// Each of 2,000 cells shares one formula, which spells out a long sheet's name 1,000 times.
fn xls_formulas() -> Vec<u8> {
    let sum = [&[0x3A, 0, 0, 0, 0, 0, 0][..], &[0x3A, 0, 0, 0, 0, 0, 0, 0x03].repeat(999)].concat();
    let shared = record(0x4BC, &[0, 1999, 0x101, 0, sum.len() as u16], &sum);
    let cell = |row| record(0x06, &[row, 1, 0, 0, 0, 0, 0, 0, 0, 0, 5], &[1, 0, 0, 1, 0]);
    [xls_label(0, 0), (0..2000).flat_map(cell).collect(), shared].concat()
}

/// Each file, with the names that it gives, or words of its refusal.
fn bombs() -> Vec<(&'static str, Vec<u8>, Value)> {
    let ana = r#"<row><c t="inlineStr"><is><t>Ana</t></is></c></row>"#;
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    let row_of_shared = format!("<row>{}</row>", r#"<c t="s"><v>0</v></c>"#.repeat(100));
    let long = "x".repeat(50_000);
    let long_string = [("<si><t>", 1), (&*long, 20), ("</t></si>", 1)];
    let font = [(r#"<fonts><font><name val=""#, 1), (&*long, 1), (r#""/></font></fonts><cellXfs>"#, 1)];
    let styles = [&font[..], &[(r#"<xf fontId="0"/>"#, 20_000), ("</cellXfs>", 1)]].concat();
    let many_labels = Vec::from_iter((0..20_000).flat_map(|at| xls_label(at / 20, at % 20)));
    let spaces = r#"<text:s text:c="32767"/>"#;
    let [only_ana, cells, text] = [json!(["Ana"]), json!("250000 cells"), json!("8 MiB of text")];
    vec![
        ("xlsx, far cell", xlsx(Xlsx { rows: &[(ana, 1), (far, 1)], ..Xlsx::default() }), only_ana.clone()),
        ("xlsx, zip", xlsx(Xlsx { rows: &[(&long, 2400)], ..Xlsx::default() }), json!("unpacks to at most 8 MiB")),
        (
            "xlsx, shared string",
            xlsx(Xlsx { rows: &[(&row_of_shared, 100)], strings: &long_string, ..Xlsx::default() }),
            text.clone(),
        ),
        ("xlsx, styles", xlsx(Xlsx { rows: &[(ana, 1)], styles: &styles, ..Xlsx::default() }), only_ana.clone()),
        (
            "xlsx, sheets",
            xlsx(Xlsx { more_sheets: &[(r#"<sheet name="B" r:id="a"/>"#, 5000)], ..Xlsx::default() }),
            json!("100 sheets"),
        ),
        ("ods, repeats", ods(&[(&ods_row(6000, 0, 16_000, "Ana"), 1)]), cells.clone()),
        (
            "ods, far cell",
            ods(&[(&ods_row(1, 0, 1, "Ana"), 1), (&ods_row(6000, 0, 1, ""), 1), (&ods_row(1, 16_000, 1, "1"), 1)]),
            cells.clone(),
        ),
        ("ods, padding", ods(&[(&ods_row(1, 16_000, 1, ""), 2000)]), cells.clone()),
        ("ods, long text", ods(&[(&ods_row(1000, 0, 100, &long), 1)]), text.clone()),
        ("ods, spaces", ods(&[(&ods_row(1000, 0, 100, spaces), 1)]), text.clone()),
        ("xls, far cell", xls("Ana", 1, &[xls_label(0, 0), xls_label(65_535, 255)].concat()), cells),
        ("xls, shared string", xls(&long, 1, &many_labels), text),
        ("xls, formulas", xls("Ana", 1, &xls_formulas()), only_ana),
        ("xls, overlapping sheets", xls(&long, 100, &xls_label(0, 0).repeat(100)), json!("sheets overlap")),
    ]
}

/// Files at the limits, which an unoptimised build takes a minute to read.
fn largest_files() -> Vec<(&'static str, Vec<u8>, Value)> {
    let row = format!(r#"<row><c t="s"><v>0</v></c>{}</row>"#, "<c><v>1</v></c>".repeat(249));
    let ana = [("<si><t>Ana</t></si>", 1)];
    let class = Value::from(vec!["Ana"; 1000]);
    let xls_row =
        |row| [xls_label(row, 0), record(0xBD, &[&[row, 1], &[0; 3 * 160][..], &[160]].concat(), &[])].concat();
    let strings = [ana[0], ("<si/>", 1_600_000)];
    vec![
        ("xlsx, full", xlsx(Xlsx { rows: &[(&row, 1000)], strings: &ana, ..Xlsx::default() }), class.clone()),
        (
            "xlsx, too full",
            xlsx(Xlsx { rows: &[(&row, 1001)], strings: &ana, ..Xlsx::default() }),
            json!("250000 cells"),
        ),
        ("xlsx, strings", xlsx(Xlsx { rows: &[(&row, 1)], strings: &strings, ..Xlsx::default() }), json!(["Ana"])),
        (
            "ods, full",
            ods(&[(&ods_row(1, 0, 1, "Ana").replace("</table:table-row>", FULL_ODS_ROW), 1000)]),
            class.clone(),
        ),
        ("xls, full", xls("Ana", 1, &Vec::from_iter((0..1000).flat_map(xls_row))), class.clone()),
        ("text, full", format!("Ana{}\n", ",1".repeat(249)).repeat(1000).into_bytes(), class),
    ]
}

const FULL_ODS_ROW: &str =
    r#"<table:table-cell table:number-columns-repeated="99" office:value="1"/></table:table-row>"#;

#[tokio::test(flavor = "multi_thread")]
async fn no_workbook_takes_more_memory_than_the_cap() {
    let _alone = ALONE.lock().await;
    let mut files = bombs();
    if std::env::var_os("MELONPIT_TEST_LONG").is_some() {
        files.extend(largest_files());
    }
    let (server, _folder) = start_server().await;
    let url = format!("http://{}/api/v1/class-lists", server.address());
    let http = http();
    for (name, file, expected) in files {
        // Not captured, so that it shows if the program is ended.
        writeln!(std::io::stderr(), "{name}: {} bytes", file.len()).unwrap();
        HEAP.set_limit(HEAP.allocated() + CAP).unwrap();
        let answer = http.post(&url).body(file).send().await.unwrap().bytes().await.unwrap();
        HEAP.set_limit(usize::MAX).unwrap();
        let answer: Value = serde_json::from_slice(&answer).unwrap();
        match expected.as_str() {
            Some(cause) => {
                assert!(answer["detail"].as_str().is_some_and(|detail| detail.contains(cause)), "{name}: {answer}")
            }
            None => assert_eq!(answer["names"], expected, "{name}: {}", answer["detail"]),
        }
    }
    server.stop().await;
}
