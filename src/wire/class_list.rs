use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// What to do in place of guessing.
#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListChoices {
    /// The columns that make up a name, from 1 and in order, such as `3,2`.
    pub columns: Option<String>,
}

/// A class list as it was read. Nothing has been created.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct ClassList {
    pub names: Vec<String>,
    /// A heading or an example for each column of the list.
    pub columns: Vec<String>,
    /// The columns that the names came from, from 1.
    pub name_columns: Vec<u32>,
    /// The lines that hold something and gave no name.
    pub skipped: Vec<SkippedLine>,
    /// The guesses that a person should check.
    pub doubts: Vec<Doubt>,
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
    /// A title, the name of a group, or a total.
    Title,
    /// The columns' headings.
    Header,
    /// The columns for the name are empty.
    NoName,
    /// It is longer than a name may be.
    TooLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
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
}
