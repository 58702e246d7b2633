use std::{fs, path::Path};

use crate::support::{SMALL_TABLES, run};

type Damage = fn(&mut Vec<u8>);

const BUILD: &str = "tables build --pieces 3 --seeds 6";
const HEADER: usize = 64;
const THREE_EACH: &str =
    r#"{"game":"watermelon","start":{"position":{"board":"000...111............","to_place":[0,0]},"seat":0}}"#;

/// The counts are those of a separate implementation.
#[test]
fn the_tables_pass_their_proof_and_hold_the_known_counts() {
    let report = run("tables verify", &SMALL_TABLES, "").ok();
    let rows: Vec<String> = report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in [
        "3 v 3 41952 1034604 8724 9",
        "4 v 3 4040332 29412 56 59",
        "3 v 4 6736 137164 3925900 60",
        "4 v 4 3260316 10021950 962034 29",
    ] {
        assert!(rows.iter().any(|printed| printed == row), "{row} is not in\n{report}");
    }
    assert_eq!(rows.iter().filter(|row| row.ends_with("MB sound")).count(), 8);
}

/// The checksums are those of the files that release 0.1.0 writes. So a host's tables are still read as they were meant.
#[test]
fn the_tables_have_the_released_bytes() {
    for (table, checksum) in [
        ("kalah-6-always", 0x4136_faa2),
        ("kalah-6-needs_opposite", 0x2bfc_8a82),
        ("watermelon-3v3-placing", 0x9d29_9fdc),
        ("watermelon-3v3", 0xfb46_db30),
        ("watermelon-4v3-placing", 0x907a_559d),
        ("watermelon-4v3", 0x931b_bf6b),
        ("watermelon-4v4-placing", 0x8fe3_e97e),
        ("watermelon-4v4", 0x103a_c040),
    ] {
        let bytes = fs::read(SMALL_TABLES.join(format!("{table}.table"))).unwrap();
        assert_eq!(crc32fast::hash(&bytes), checksum, "{table}");
    }
}

fn rewrite(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_damaged_table_is_refused_by_name_and_is_all_that_is_rebuilt() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    let path = dir.join("watermelon-3v3.table");
    run("tables verify", dir, "").assert_failed("there are no tables");
    run(BUILD, dir, "").ok();
    let sound = fs::read(&path).unwrap();
    let damages: [(Damage, &str); 4] = [
        (|bytes| bytes[5000] ^= 1, "is damaged: its checksum is wrong"),
        (|bytes| bytes.truncate(5000), "is damaged: its length is wrong"),
        (|bytes| bytes.clear(), "is damaged: it has no header"),
        (|bytes| bytes[8] += 1, "is in another version's format"),
    ];
    for (damage, cause) in damages {
        rewrite(&path, damage);
        for command in ["solve -", "tables verify", "arena watermelon"] {
            run(command, dir, THREE_EACH).assert_failed(&format!("watermelon-3v3.table: the table {cause}"));
        }
        let report = run(BUILD, dir, "").ok();
        assert_eq!((report.matches("rebuilt").count(), report.matches("already built").count()), (1, 3), "{report}");
        assert!(fs::read(&path).unwrap() == sound);
    }
}

#[test]
fn the_proof_catches_one_wrong_entry_under_a_good_checksum() {
    for name in ["watermelon-3v3", "watermelon-3v3-placing", "kalah-6-needs_opposite"] {
        let dir = tempfile::tempdir().unwrap();
        run(BUILD, dir.path(), "").ok();
        rewrite(&dir.path().join(format!("{name}.table")), |bytes| {
            bytes[HEADER + 3000] ^= 1;
            let checksum = crc32fast::hash(&bytes[HEADER..]);
            bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        });
        run("tables verify", dir.path(), "").assert_failed(&format!("{name} fails its proof: its entry for"));
    }
}
