//! The record of how each file was read.

use super::notice::Notice;
use super::table::{Columns, Preview, Table};
use serde::{Deserialize, Serialize};

/// Which columns and scales were taken from one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReadAs {
    pub source: String,
    pub format: String,
    pub columns: Vec<Role>,
    /// What was taken from it, in one sentence.
    #[serde(default)]
    pub sentence: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Role {
    pub role: String,
    pub column: String,
    /// For a column of probabilities, the value that stands for 1.
    pub scale: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Log {
    pub notices: Vec<Notice>,
    pub read_as: Vec<ReadAs>,
    /// The top of the table opened last, for the column picker.
    pub preview: Option<Preview>,
}

impl Log {
    /// Starts on a file. Roles and notices that follow are about it.
    pub fn begin(&mut self, name: &str, table: &Table<'_>) {
        self.read_as.push(ReadAs { source: name.to_owned(), format: table.describe(), ..ReadAs::default() });
        self.preview = Some(table.preview.clone());
    }

    pub fn notice(&mut self, notices: impl IntoIterator<Item = Notice>) {
        let source = self.read_as.last().map(|file| file.source.clone());
        self.notices.extend(notices.into_iter().map(|notice| Notice { source: source.clone(), ..notice }));
    }

    /// Records the roles that have a column.
    pub fn roles(&mut self, columns: &Columns, roles: &[(&str, Option<usize>)]) {
        for &(role, column) in roles {
            column.into_iter().for_each(|column| self.role(role, &columns[column].name, None));
        }
    }

    pub fn scaled(&mut self, columns: &Columns, role: &str, column: usize, top: f64) {
        self.role(role, &columns[column].name, Some(top));
    }

    fn role(&mut self, role: &str, column: &str, scale: Option<f64>) {
        if let Some(file) = self.read_as.last_mut() {
            file.columns.push(Role { role: role.to_owned(), column: column.to_owned(), scale });
        }
    }
}
