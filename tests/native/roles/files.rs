//! Several models, several files, answer keys, and the columns beside the number.

use super::*;

fn two(a: &str, b: &str, options: Options<'_>) -> Value {
    report_of(&[("a.csv", a.as_bytes()), ("b.csv", b.as_bytes())], options)
}

#[test]
fn models_in_rows_are_classes_until_they_are_made_series() {
    let content = table("model,id,p,correct", |c| {
        format!("{},{},{},{}", pick(c.index % 2 == 1, ["m", "n"]), c.index / 2, c.p, c.y)
    });
    let pooled = report(&content, &[]);
    assert_eq!(each(&pooled["result"]["series"][0]["classes"], "name"), json!(["m", "n"]));
    assert_eq!(notice(&pooled, "several_models")["offer"]["settings"], json!([["series", "model"]]));
    let apart = report(content + "n,60,0.5,\n", &[("series", "model")]);
    assert_eq!(each(&apart["result"]["series"], "rows_skipped"), json!([0, 1]));
    assert_eq!(apart["result"]["comparisons"][0]["n_paired"], 60);
    assert!(notice(&apart, "clusters_inferred").is_null());
}

#[test]
fn an_id_that_repeats_is_a_cluster_unless_that_is_turned_off() {
    let content = table("id,question_id,p,correct", |c| format!("{},q{},{},{}", c.index, c.index / 4, c.p, c.y));
    let found = report(&content, &[]);
    assert_eq!(found["result"]["series"][0]["overall"]["clusters"], 30);
    assert!(notice(&found, "clusters_inferred")["message"].as_str().unwrap().contains("question_id"));
    assert!(notice(&report(&content, &[("cluster", "")]), "clusters_inferred").is_null());
}

#[test]
fn each_file_may_have_its_own_columns_and_files_pool_with_a_class_each() {
    let a = table("y_prob,y_true", |c| format!("{},{}", c.p, c.bit()));
    let b = table("mine,won,home", |c| format!("{},{},{}", c.noise, c.y, c.index < 60));
    let options = [("for-file", "b.csv:outcome=won"), ("pool", "true")];
    let pooled = two(&a, &b, &options)["result"]["series"].take();
    assert_eq!(each(&pooled[0]["classes"], "name"), json!(["a.csv", "b.csv"]));
    assert_near(&pooled[0]["overall"]["brier"], (brier(|c| (c.p, c.y)) + brier(|c| (c.noise, c.y))) / 2.0);
    assert_eq!(each(&two(&a, &b, &options[..1])["result"]["series"], "name"), json!(["a.csv", "b.csv"]));
    let words = two("conf,correct\nlow,0\nhigh,1\n", "conf,correct\nmedium,0\nhigh,1\n", &options[1..]);
    assert_eq!(each(&words["result"]["series"][0]["levels"], "n"), json!([1, 1, 2]));
}

#[test]
fn ids_that_merely_count_the_rows_of_two_tasks_do_not_pair() {
    let task = |name: &'static str| {
        table("id,question,p,correct", move |c| format!("{0},{name} {0},{1},{2}", c.index, c.p, c.y))
    };
    let paired = |other| two(&task("sum"), &task(other), &[])["result"]["comparisons"][0]["paired"].take();
    assert_eq!([paired("sum"), paired("map")], [true, false]);
}

#[test]
fn an_answer_key_is_joined_in_either_order() {
    let said = table("id,answer,confidence", |c| format!("q{},{},{}", c.index, ANIMALS[c.top()], c.shares[c.top()]))
        + "stray,cat,0.5\n";
    let reversed: String = cases(123).iter().rev().map(|c| format!("q{},{}\n", c.index, ANIMALS[c.label])).collect();
    let key = format!("id,answer\n{reversed}");
    for found in
        [two(&said, &key, &[]), two(&key, &said, &[]), two(&said, &key.replacen("id", "item", 1), &[("on", "id=item")])]
    {
        let series = &found["result"]["series"][0];
        assert_near(&series["overall"]["brier"], brier(|c| (c.shares[c.top()], c.top() == c.label)));
        assert_eq!((&series["rows_skipped"], &notice(&found, "key_unmatched")["count"]), (&json!(1), &json!(3)));
    }
    let submission = table("PassengerId,target", |c| format!("{},{}", c.index, c.p));
    let solution = table("PassengerId,target,Usage", |c| {
        format!("{},{},{}", c.index, c.bit(), pick(c.index < 40, ["Private", "Public"]))
    });
    assert_near(&two(&submission, &solution, &[])["result"]["series"][0]["overall"]["brier"], brier(|c| (c.p, c.y)));
    let public = two(&solution, &submission, &[("where", "Usage=Public")])["result"]["series"][0].take();
    assert_eq!((&public["overall"]["n"], &public["rows_skipped"]), (&json!(40), &json!(0)));
    let clash = key + "q1,bird\n";
    let error = credence::analyze(&[("a", said.as_bytes()), ("k", clash.as_bytes())], &[]).unwrap_err();
    assert!(error.to_string().starts_with("k, line 125: two different rows have the same “id”: “q1”"), "{error}");
}

#[test]
fn series_times_classes_has_a_limit() {
    let content = format!("run,class,p,correct\n{}", lines(150, |c| format!("{0},{0},{1},{2}", c.index, c.p, c.y)));
    assert_refused(content, &[("series", "run"), ("class", "class")], "20,000 series × classes");
}

#[test]
fn a_time_column_without_dates_is_refused() {
    assert_refused("p,correct,at\n0.5,1,03/07/2026\n", &[("time", "at")], "holds no dates (first: “03/07/2026”)");
}
