//! What the tests share.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::process::Command;

pub type Options<'a> = &'a [(&'a str, &'a str)];

pub fn root(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn sample(name: &str) -> String {
    root("public/samples").join(name).to_str().unwrap().to_owned()
}

#[track_caller]
pub fn report_of(files: &[(&str, &[u8])], options: Options<'_>) -> Value {
    serde_json::from_str(&credence::analyze(files, options).unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

#[track_caller]
pub fn report(content: impl AsRef<[u8]>, options: Options<'_>) -> Value {
    report_of(&[("data", content.as_ref())], options)
}

/// The first series of a confidence or decay report.
#[track_caller]
pub fn series(content: impl AsRef<[u8]>, options: Options<'_>) -> Value {
    report(content, options)["result"]["series"][0].take()
}

#[track_caller]
pub fn assert_refused(content: impl AsRef<[u8]>, options: Options<'_>, words: &str) {
    let Err(error) = credence::analyze(&[("data", content.as_ref())], options) else {
        panic!("accepted, and expected “{words}”")
    };
    assert!(error.to_string().contains(words), "“{error}” lacks “{words}”");
}

#[track_caller]
pub fn assert_near(got: &Value, want: f64) {
    assert!(got.as_f64().is_some_and(|got| (got - want).abs() < 1e-9), "got {got}, expected {want}");
}

/// One field of every item of a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// A report's first notice with this code, or null.
pub fn notice<'a>(report: &'a Value, code: &str) -> &'a Value {
    report["notices"].as_array().unwrap().iter().find(|notice| notice["code"] == code).unwrap_or(&Value::Null)
}

/// The messages of all its notices with this code.
pub fn notices(report: &Value, code: &str) -> String {
    let all = report["notices"].as_array().unwrap().iter().filter(|notice| notice["code"] == code);
    all.map(|notice| notice["message"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, bytes).unwrap();
    packer.finish().unwrap()
}

/// Seeded random draws.
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, p: f64) -> bool {
        self.uniform() < p
    }

    /// From 0.4 to 0.98, with two decimals.
    pub fn confidence(&mut self) -> f64 {
        (40.0 + 58.0 * self.uniform()).round() / 100.0
    }
}

/// An empty folder in which to run the command.
pub struct Desk(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let output = self.command(env!("CARGO_BIN_EXE_credence")).args(arguments).output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "{arguments:?}: {}", run.err);
        run.out
    }

    #[track_caller]
    pub fn fails(&self, arguments: &[&str], status: i32, words: &str) {
        let run = self.run(arguments);
        assert!(
            run.status == status && run.err.contains(words) && run.out.is_empty(),
            "{arguments:?} gave {}: {}",
            run.status,
            run.err
        );
    }

    /// The text of a source's findings.
    #[track_caller]
    pub fn findings(&self, content: impl AsRef<[u8]>) -> String {
        let report: Value = serde_json::from_str(&self.put("source", content).ok(&["analyze", "source"])).unwrap();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["text"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// A report's first finding with this code, or null.
pub fn finding<'a>(report: &'a Value, code: &str) -> &'a Value {
    report["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code).unwrap_or(&Value::Null)
}

#[track_caller]
pub fn assert_says(finding: &Value, words: &str) {
    assert!(finding["text"].as_str().is_some_and(|text| text.contains(words)), "{finding} lacks “{words}”");
}
