//! How tables of estimates are read.

use super::{ROWS, overall, six_rows, table};
use crate::support::*;
use serde_json::{Value, json};

/// The report of two files, which must not depend on their order.
fn with_truth(estimates: &str, truth: &str, options: Options<'_>) -> Value {
    let (first, second) = (("estimates", estimates.as_bytes()), ("truth", truth.as_bytes()));
    let report = report_of(&[first, second], options);
    assert_eq!(report_of(&[second, first], options)["result"], report["result"]);
    report
}

#[test]
fn every_spelling_of_a_deviation_gives_the_same_figures() {
    for (content, options) in [
        (six_rows("Actual (kg),Mean (kg),SD (kg)"), &[][..]),
        (six_rows("y,pred_mean,pred_std"), &[]),
        (six_rows("a,b,c"), &[("actual", "a"), ("estimate", "b"), ("deviation", "c")]),
        (six_rows("observed,yhat,sigma").replace(',', ";").replace('.', ","), &[]),
        (table("truth,estimate,variance", ROWS, |[y, mean, sd]| format!("{y},{mean},{}", sd * sd)), &[]),
        (table("error,std", ROWS, |[y, mean, sd]| format!("{},{sd}", y - mean)), &[]),
    ] {
        assert_near(&overall(content, options)["nees"], 11.53 / 6.0);
    }
    assert_near(&overall("y,mean,sd\n\"1,010\",990,10\n980,\"1,000\",10\n", &[])["nees"], 4.0);
}

#[test]
fn axes_and_models_give_a_series_each_and_only_models_compare() {
    let axes = report("t,err_x,sigma_x,err_y,sigma_y\n0,1,1,-4,2\n1,-1,1,4,0\n", &[])["result"].take();
    assert_eq!((each(&axes["series"], "name"), &axes["comparisons"]), (json!(["x", "y"]), &json!([])));
    assert_eq!(each(&each(&axes["series"], "overall"), "nees"), json!([1.0, 4.0]));
    let models = report("y,a_mean,a_std,b_mean,b_std\n1.5,1,1,2,1\n2.5,2,1,4,1\n", &[])["result"].take();
    assert_eq!(models["comparisons"][0]["n_paired"], 2);
}

#[test]
fn the_deviation_of_a_feature_is_no_error_bar() {
    let series = report("heat_mean,heat_std,y_true,y_pred,y_std\n20,3,1.5,1,1\n", &[])["result"]["series"].take();
    assert_eq!(each(&series, "name"), json!(["y_pred"]));
    assert_refused("age,age_sd,y\n40,2,1.5\n", &[], "--actual");
}

#[test]
fn a_covariance_may_be_nested_flat_or_in_columns() {
    // The inverse of [[4, 2], [2, 3]] is [[3, −2], [−2, 4]] / 8. The log score is SciPy's multivariate_normal.logpdf.
    let row =
        |covariance: &str| format!("{{\"estimate\":[1,1],\"truth\":[2,3],\"covariance\":{covariance}}}\n").repeat(2);
    let named = ["estimate x", "estimate y", "actual u", "actual v", "covariance a", "covariance b", "covariance c"];
    let named = named.map(|setting| setting.split_once(' ').unwrap());
    for metrics in [
        overall(row("[[4,2],[2,3]]"), &[]),
        overall(row("[4,2,2,3]"), &[]),
        overall(row("[4,2,3]"), &[]),
        overall("estimate,truth,covariance\n[1. 1.],[2. 3.],\"[[4, 2], [2, 3]]\"\n", &[]),
        overall("x,y,u,v,a,b,c\n1,1,2,3,4,2,3\n", &named),
    ] {
        assert_near(&metrics["nees"], 11.0 / 8.0);
        assert_near(&metrics["log_score"], 3.565_097_837_249_263_4);
        assert_eq!(metrics["dimensions"], 2);
    }
    assert_refused(row("[[1,2],[2,1]]"), &[], "is not positive definite");
    assert_refused(row("[[4,2],[0,3]]"), &[], "is not symmetric");
    assert_refused("x,y,u,v,a,b,c\n1,1,2,3,4,2,3\n", &named[..6], "the 3 of the upper triangle");
}

#[test]
fn bad_rows_are_skipped_and_counted() {
    for (content, count) in [
        ("y,mean,sd\n1.5,1,1\n1,1,-1\n1,1,-2\n", 2),
        ("y,p5,p95\n1.5,0,2\n1,2,\n", 1),
        ("y,case,quantile,value\n1.5,a,0.1,0\n1.5,a,0.9,2\n1,b,0,2\n1,b,1.9,0\n", 2),
    ] {
        let report = report(content, &[]);
        assert_eq!(report["result"]["series"][0]["overall"]["n"], 1);
        assert_eq!((&notice(&report, "row_skipped")["count"], &report["status"]), (&json!(count), &json!("unknown")));
    }
}

#[test]
fn what_a_file_leaves_unsaid_is_asked() {
    assert_refused("y,lower,upper\n1.5,0,2\n", &[], "--level");
    assert_refused("y_pred,y_std\n1.5,2\n", &[], "--actual");
    assert_refused("y_true,guess,y_std\n1.5,2,1\n", &[], "--estimate");
    assert_refused("actual,observed,mean,sd\n1.5,2.5,2,1\n", &[], "--actual");
    assert_refused("x,y,pxx,pxy,pyy\n1.5,2,4,2,3\n", &[], "--covariance pxx --covariance pxy");
    assert_refused("error (m),std (cm)\n-1.5,2\n", &[], "different units");
}

#[test]
fn names_may_give_the_level_of_bounds() {
    let levels = |header: &str| each(&overall(format!("y,{header}\n1.5,1,2,0,3\n"), &[])["coverage"], "level");
    assert_eq!(levels("Lo 80,Hi 80,Lo 95,Hi 95"), json!([0.8, 0.95]));
    assert_eq!(levels("ets-lo-50,ets-hi-50,ets-lo-90,ets-hi-90"), json!([0.5, 0.9]));
    assert_eq!(levels("a,b,lower_2.5,upper_97.5"), json!([0.95]));
}

#[test]
fn a_probability_with_an_outcome_stays_a_confidence_table() {
    for header in ["y_true,y_prob,lower,upper", "correct,confidence,mean,std", "y_true,probability,p5,p95"] {
        assert_eq!(report(format!("{header}\n1,0.8,0.7,0.9\n0,0.3,0.2,0.4\n"), &[])["audit"], "confidence");
    }
    assert_eq!(report("y_true,y_pred,y_std,is_test\n0.5,0.4,0.1,1\n0.2,0.3,0.1,0\n", &[])["audit"], "error_bars");
    let (bars, confidences) = (six_rows("y,mean,sd"), "confidence,correct\n0.8,1\n0.3,0\n");
    let error = credence::analyze(&[("a", bars.as_bytes()), ("b", confidences.as_bytes())], &[]).unwrap_err();
    assert!(error.to_string().contains("One report holds one audit"), "{error}");
}

#[test]
fn a_hub_file_gives_its_quantiles_and_says_what_it_left_out() {
    let mut hub = "model_id,target_end_date,location,output_type,output_type_id,value\n".to_owned();
    for (model, place) in [("a", "01"), ("a", "02"), ("b", "01"), ("b", "02"), ("b", "03")] {
        for output in ["quantile,0.9,12", "quantile,0.1,8", "mean,NA,10", "pmf,rise,0.3"] {
            hub += &format!("{model},2026-01-03,{place},{output}\n");
        }
    }
    let truth = "date,location,value\n2026-01-03,02,13\n2026-01-03,01,10\n2026-01-10,01,99\n";
    let report = with_truth(&hub, truth, &[("series", "model_id")]);
    // The losses are 0.2 and 0.2 for the truth 10, and 0.5 and 0.9 for 13.
    assert_near(&report["result"]["series"][1]["overall"]["pinball"], 0.45);
    let counts = ["output_types_left_out", "row_skipped", "key_unmatched"].map(|code| &notice(&report, code)["count"]);
    assert_eq!(counts, [10, 2, 1]);
    assert_eq!(with_truth(&hub, truth, &[("where", "model_id=a")])["result"]["series"][0]["overall"]["n"], 2);
}

#[test]
fn times_match_the_nearest_within_half_a_step() {
    let estimates = "t,x,sigma_x\n0.04,0,1\n0.96,0,1\n2.04,0,1\n3.04,0,1\n";
    let truth = "t,x,class\n4,9,b\n0,1,a\n1,2,a\n2,3,b\n5,9,b\n";
    let overall = |options| with_truth(estimates, truth, options)["result"]["series"][0]["overall"].take();
    assert_near(&overall(&[])["nees"], 14.0 / 3.0);
    assert_eq!([&overall(&[])["n"], &overall(&[("where", "class=a")])["n"]], [3, 2]);
}

#[test]
fn two_truths_for_one_row_are_a_question() {
    let files = [("e", &b"id,mean,sd\na,1.5,1\n"[..]), ("t", b"id,actual\na,1\na,2\n")];
    assert!(credence::analyze(&files, &[]).unwrap_err().to_string().contains("--on"));
}

#[test]
fn pooled_files_are_one_series_with_a_class_each() {
    let (a, b) = (six_rows("y,mean,sd"), six_rows("actual,yhat,sigma"));
    let series = report_of(&[("b", b.as_bytes()), ("a", a.as_bytes())], &[("pool", "true")])["result"]["series"].take();
    assert_eq!((each(&series[0]["classes"], "name"), &series[0]["overall"]["n"]), (json!(["a", "b"]), &json!(12)));
}
