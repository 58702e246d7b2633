//! CSV as a spreadsheet reads it.

/// Without it, Excel reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A cell that begins with one of these is run as a formula.
pub(super) const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(crate) fn as_number(value: f64, decimal_comma: bool) -> String {
    if decimal_comma { value.to_string().replace('.', ",") } else { value.to_string() }
}

/// Puts an apostrophe before whatever a spreadsheet would run as a formula. One that expects the other
/// separator begins a cell after each comma or semicolon, so those places are guarded too.
pub(crate) fn as_text(name: &str) -> String {
    let mut text = String::new();
    let mut may_begin_cell = true;
    for letter in name.chars() {
        if may_begin_cell && FORMULA_STARTS.contains(&letter) {
            text.push('\'');
        }
        may_begin_cell = matches!(letter, ',' | ';') || (may_begin_cell && matches!(letter, ' ' | '"'));
        text.push(letter);
    }
    text
}

/// The rows must be of one length. A spreadsheet that has decimal commas expects semicolons between cells.
pub(crate) fn write_sheet(rows: impl Iterator<Item = Vec<String>>, decimal_comma: bool) -> Vec<u8> {
    let mut sheet = csv::WriterBuilder::new()
        .delimiter(if decimal_comma { b';' } else { b',' })
        .terminator(csv::Terminator::CRLF)
        .from_writer(BYTE_ORDER_MARK.as_bytes().to_vec());
    for row in rows {
        sheet.write_record(row).expect("the rows are of one length, and go to memory");
    }
    sheet.into_inner().expect("it goes to memory")
}
