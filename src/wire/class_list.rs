use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// What to do in place of guessing.
#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListChoices {
    /// The columns that make up a name, from 1 and in order, such as `3,2`. Semicolons separate blocks that stand side
    /// by side, such as `2;4`.
    pub columns: Option<String>,
    /// For a text file: a label of the WHATWG Encoding Standard, such as `windows-1252` or `big5`.
    pub encoding: Option<String>,
    /// For a workbook: which of `sheets` to read, from 1.
    #[param(minimum = 1)]
    pub sheet: Option<u32>,
}

/// A class list as it was read. Nothing has been created.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct ClassList {
    /// The names that are ticked in `grid`.
    pub names: Vec<String>,
    /// A heading or an example for each column of the list.
    pub columns: Vec<String>,
    /// The columns that the names came from, from 1. With several blocks, those of the first.
    pub name_columns: Vec<u32>,
    /// The lines that hold something and gave no name.
    pub skipped: Vec<SkippedLine>,
    /// The guesses that a person should check.
    pub doubts: Vec<Doubt>,
    pub grid: ListGrid,
    /// The names of a workbook's sheets that are not hidden, and hold something. Empty for a text file.
    pub sheets: Vec<String>,
    /// Which of them was read, from 1.
    #[schema(required)]
    pub sheet: Option<u32>,
    /// The encoding in which a text file was read. Null for a workbook.
    #[schema(required)]
    pub encoding: Option<String>,
}

/// The whole sheet, with the guess as ticks. Lines have their numbers in the file. Columns are numbered from 1, and
/// those that are empty all the way down are left out.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct ListGrid {
    /// The lines that hold something.
    pub rows: Vec<ListRow>,
    /// The line of the columns' headings.
    #[schema(required)]
    pub header: Option<u32>,
    /// The columns of a name, in order, for each block of names.
    pub blocks: Vec<Vec<u32>>,
    /// Whatever those columns give in each line.
    pub entries: Vec<ListEntry>,
    /// Where each of `doubts` points.
    pub doubted: Vec<DoubtedCells>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct ListRow {
    pub line: u32,
    /// Up to the last that holds something. Each is cut to 80 characters.
    pub cells: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct ListEntry {
    pub line: u32,
    /// The leftmost column of its block.
    pub column: u32,
    pub name: String,
    /// Whether it is taken for a pupil.
    pub ticked: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct DoubtedCells {
    pub doubt: Doubt,
    pub column: u32,
    pub lines: Vec<u32>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct SkippedLine {
    /// From 1.
    pub line: u32,
    pub text: String,
    pub reason: Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Skip {
    /// A title, the name of a group, a total, or another line that is unlike the pupils'.
    Title,
    /// The columns' headings.
    Header,
    /// The columns for the name are empty.
    NoName,
    /// It is longer than a name may be.
    TooLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Doubt {
    /// No heading says which columns hold the name, or in which order.
    Columns,
    /// The list is one line, whose cells were each read as a pupil.
    OneLine,
    /// The file is not Unicode, so its accents or characters were guessed.
    Encoding,
    /// Two pupils share a name. Both are kept.
    SameName,
    /// A cell that could be a name is in none of `names`.
    LeftOut,
    /// One of `names`, or its line, is unlike the others.
    OddRow,
    /// The workbook has other sheets, which were not read.
    OtherSheets,
}
