//! What a release saved must open whole, and verify, in every later one.

use crate::support::*;
use serde_json::Value;
use std::path::{Path, PathBuf};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Each saved report, with the JSON that it holds. An HTML report has its JSON beside it.
fn saved_reports() -> Vec<(PathBuf, String)> {
    let saved: Vec<_> = files_in(&root("tests/fixtures/saved")).iter().flat_map(|release| files_in(release)).collect();
    assert!(saved.len() >= 8);
    saved
        .into_iter()
        .map(|path| (path.clone(), std::fs::read_to_string(path.with_extension("json")).unwrap()))
        .collect()
}

#[test]
fn reports_of_every_release_open_whole() {
    let desk = Desk::new();
    for (path, json) in saved_reports() {
        desk.ok(&["report", path.to_str().unwrap(), "--output", "page.html"]);
        let opened: Value = serde_json::from_str(&desk.ok(&["analyze", "page.html"])).unwrap();
        let saved: Value = serde_json::from_str(&json).unwrap();
        assert!(holds(&opened, &saved), "{path:?} lost something");
        let concluded = opened["findings"][0]["text"].is_string() && opened["status"].is_string();
        assert_eq!(concluded, saved.get("audit").is_some(), "{path:?}");
    }
}

/// Whether `whole` has everything that `part` has, unchanged.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => {
            part.iter().all(|(key, part)| whole.get(key).is_some_and(|whole| holds(whole, part)))
        }
        (Value::Array(whole), Value::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(whole, part)| holds(whole, part))
        }
        _ => whole == part,
    }
}

#[test]
fn reports_of_every_release_are_reproduced_from_their_sources() {
    let hash = |path: &Path| sha256(std::fs::read(path).unwrap());
    let sources = files_in(&root("tests/fixtures/sources"));
    for (path, json) in saved_reports() {
        let mut arguments = vec!["verify", path.to_str().unwrap()];
        arguments.extend(sources.iter().filter(|path| json.contains(&hash(path))).map(|path| path.to_str().unwrap()));
        let said = Desk::new().ok(&arguments);
        assert!(said.contains("is reproduced"), "{said}");
    }
}

/// What verifying the saved confidence report says after an edit to its JSON.
fn verified_after(edit: impl Fn(&mut Value)) -> Run {
    let (desk, sources) = (Desk::new(), files_in(&root("tests/fixtures/sources")));
    let (path, json) = saved_reports()
        .into_iter()
        .find(|(path, json)| path.to_string_lossy().contains("0.1.0") && json.contains(r#""audit": "confidence""#))
        .unwrap();
    let mut opened: Value = serde_json::from_str(&desk.ok(&["analyze", path.to_str().unwrap()])).unwrap();
    edit(&mut opened);
    let mut arguments = vec!["verify", "edited.json"];
    arguments.extend(
        sources
            .iter()
            .filter(|path| json.contains(&sha256(std::fs::read(path).unwrap())))
            .map(|path| path.to_str().unwrap()),
    );
    desk.put("edited.json", opened.to_string()).run(&arguments)
}

#[test]
fn an_old_report_saved_again_verifies_unless_a_conclusion_or_figure_was_changed() {
    assert_eq!(verified_after(|_| {}).status, 0);
    assert_eq!(verified_after(|report| report["findings"][0]["tone"] = "note".into()).status, 3);
    assert_eq!(verified_after(|report| report["findings"] = serde_json::json!([])).status, 3);
    let changed = verified_after(|report| report["result"]["series"][0]["overall"]["brier"] = 0.0.into());
    assert!(changed.status == 3 && changed.err.contains("this later version corrects"), "{}", changed.err);
}
