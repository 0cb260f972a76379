//! Past each limit the refusal names it, under a cap on memory and processor time.
#![cfg(target_os = "linux")]

use crate::support::*;

/// Joined gzip members unpack as one text, so a huge input costs nothing to make.
fn swollen(head: &str, chunk: &str, times: usize) -> Vec<u8> {
    [gzip(head.as_bytes()), gzip(chunk.as_bytes()).repeat(times)].concat()
}

#[track_caller]
fn assert_capped_refusal(desk: &Desk, words: &str) {
    let script = r#"ulimit -v 1500000 -t 300 && exec "$0" analyze input"#;
    let output = desk.command("bash").args(["-c", script, env!("CARGO_BIN_EXE_credence")]).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(words), "{:?}: {message}", output.status);
}

#[test]
fn a_long_row_is_refused() {
    let megabyte = |filler: &str| filler.repeat(1 << 20);
    for (head, filler) in
        [("p,obs\n0.5,\"", "x"), ("{\"p\": \"", "x"), ("[", " "), ("p,obs\n0.5,1\n", "\n"), ("p,obs\n0.5,1\n", " ")]
    {
        assert_capped_refusal(Desk::new().put("input", swollen(head, &megabyte(filler), 5000)), "64 MiB");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let desk = Desk::new();
    std::fs::File::create(desk.path("input")).unwrap().set_len((4 << 30) + 1).unwrap();
    assert_capped_refusal(&desk, "4 GiB");
}

#[test]
fn a_gzip_file_that_swells_past_the_limit_is_refused() {
    let row = format!("{{\"p\": 0.5, \"obs\": 1, \"padding\": \"{}\"}}\n", "x".repeat(1 << 22));
    assert_capped_refusal(
        Desk::new().put("input", swollen("{\"p\": 0.5, \"obs\": 1}\n".repeat(1000).as_str(), &row, 1100)),
        "4 GiB",
    );
}

#[test]
fn too_many_rows_are_refused() {
    assert_capped_refusal(
        Desk::new().put("input", swollen("p,obs\n", &"1,1\n".repeat(1_000_000), 51)),
        "50 million rows",
    );
}

#[test]
fn deep_nesting_and_too_many_classes_are_refused() {
    for opener in ["[", "{\"a\":"] {
        assert_capped_refusal(Desk::new().put("input", opener.repeat(100_000)), "128 levels");
    }
    let nested =
        |depth: usize| format!("{{\"p\": 0.5, \"obs\": 1, \"x\": {}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    assert_eq!(series(nested(128), &[])["overall"]["n"], 1);
    assert_refused(nested(129), &[], "128 levels");
    let classes: String = (0..50_005).map(|class| format!("0.5,1,c{}\n", class % 10_001)).collect();
    assert_capped_refusal(Desk::new().put("input", format!("p,obs,class\n{classes}")), "10,000 classes");
}

/// Rewrites the unpacked size that an archive declares for each member.
fn declaring(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
    for at in 0..archive.len() - 28 {
        if archive[at..].starts_with(b"PK\x01\x02") {
            archive[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    archive
}

#[test]
fn the_limit_counts_all_of_an_archives_members_and_holds_them_to_their_sizes() {
    let rows = "p,obs\n0.5,1\n".repeat(1000);
    let archive = crate::formats::zip(&["a", "b", "c"].map(|name| (name, rows.as_bytes())));
    assert_capped_refusal(Desk::new().put("input", declaring(archive.clone(), 3 << 29)), "4 GiB");
    assert_capped_refusal(Desk::new().put("input", declaring(archive, 100)), "ZIP archive is cut off or damaged");
}

#[test]
fn a_zstandard_frame_that_declares_too_much_is_refused_unread() {
    let header = [&b"\x28\xb5\x2f\xfd\xc0\x38"[..], &(5_u64 << 30).to_le_bytes()].concat();
    assert_capped_refusal(Desk::new().put("input", header), "4 GiB");
}

#[test]
fn a_compressed_parquet_file_is_not_unpacked_without_end() {
    assert_capped_refusal(Desk::new().put("input", swollen("PAR1", &"\0".repeat(1 << 20), 3000)), "256 MiB");
}
