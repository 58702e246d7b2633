//! Class lists in the layouts, encodings and kinds of file that teachers bring.

use std::io::{Cursor, Write};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::{
    specs::Spec,
    support::{Answer, Database, Server},
    tournaments::{Cup, list, text},
};

const CLASS: [&str; 4] = ["José Peña", "Ana Reyes", "Zoë O'Neil", "Ben Cruz"];

async fn start() -> Server {
    Server::start_with(&Database::sqlite(), &["--no-rate-limits"]).await
}

async fn send(server: &Server, query: &str, file: impl AsRef<[u8]>) -> Answer {
    server.api("POST", &format!("/class-lists?{query}")).body(file.as_ref()).await
}

async fn read(server: &Server, file: impl AsRef<[u8]>) -> Value {
    send(server, "", file).await.ok()
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/class-lists/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The class in lines of this pattern, below `top`.
fn written(top: &str, pattern: &str) -> String {
    let line = |(name, number): (&&str, u32)| {
        let (first, last) = name.split_once(' ').unwrap();
        pattern.replace('N', &number.to_string()).replace("FIRST", first).replace("LAST", last)
    };
    top.to_owned() + &CLASS.iter().zip(1..).map(line).collect::<String>()
}

/// The text of the cells that a doubt points at.
fn doubted(read: &Value, doubt: &str) -> Vec<String> {
    let cell = |line: &Value, column: &Value| {
        let row = list(&read["grid"]["rows"]).iter().find(|row| row["line"] == *line).unwrap();
        text(&row["cells"][column.as_u64().unwrap() as usize - 1])
    };
    let doubts = list(&read["grid"]["doubted"]).iter().filter(|cells| cells["doubt"] == doubt);
    let cells = doubts.flat_map(|cells| list(&cells["lines"]).iter().map(|line| cell(line, &cells["column"])));
    let cells = Vec::from_iter(cells);
    assert!(cells.is_empty() || list(&read["doubts"]).contains(&json!(doubt)), "{read}");
    cells
}

/// A name without its commas, and with its words in any order.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::from_iter(name.split([' ', ',']).filter(|word| !word.is_empty()));
    words.sort_unstable();
    words
}

#[tokio::test]
async fn every_usual_layout_gives_the_same_class() {
    let server = start().await;
    for (top, pattern) in [
        ("", "FIRST LAST\n"),
        ("", "  FIRST \u{a0} LAST \r\n\r\n"),
        ("", "FIRST LAST\r"),
        ("", "FIRST LAST\0\n"),
        ("", "\u{feff}FIRST LAST\n"),
        ("```csv\n", "FIRST LAST\n"),
        ("", "N. FIRST LAST\n"),
        ("", "(N) FIRST LAST\n"),
        ("", "#N - FIRST LAST\n"),
        ("", "• FIRST LAST\n"),
        ("", "N) FIRST LAST\tF\n"),
        ("Section,Name\n", "7B,N. FIRST LAST\n"),
        ("", "\"FIRST LAST\",\n"),
        ("", "N\tFIRST LAST\tF\n"),
        ("Name\n", "FIRST LAST\n"),
        ("Nom Prénom\n", "FIRST LAST\n"),
        ("Grade 7 - Sampaguita\n", "FIRST LAST\n"),
        ("Ms Santos's class\nLearner's Name\n", "FIRST LAST\n"),
        ("First name,Last name\n", "FIRST,LAST\n,\n"),
        ("sep=;\nSURNAME;given_name\n", "LAST;FIRST\n"),
        ("Students;;\n;;\nNo.;Apelyido;Pangalan\n", "N;LAST;FIRST\n"),
        ("Name;Vorname\n", "LAST;FIRST\n"),
        ("First name, Name\n", "FIRST, \"FIRST LAST\"\n"),
        ("| No | Name |\n|---|---|\n", "| N | FIRST LAST |\n"),
    ] {
        let read = read(&server, written(top, pattern)).await;
        assert_eq!((&read["names"], &read["doubts"]), (&json!(CLASS), &json!([])), "{top:?} {pattern:?}");
    }
    for (top, pattern, left_out) in [
        ("Sampaguita\n\n", "FIRST LAST\n", &["Sampaguita"][..]),
        (",Nr,Oppilas\n", ",N,FIRST LAST\n", &["Nr", "Oppilas"]),
        (
            "Student ID,Student Name,Parent name,Email\n",
            "N,FIRST LAST,Mrs LAST,pN@example.org\n",
            &["Mrs Peña", "Mrs Reyes", "Mrs O'Neil", "Mrs Cruz"],
        ),
    ] {
        let read = read(&server, written(top, pattern)).await;
        assert_eq!(read["names"], json!(CLASS), "{top:?}");
        assert_eq!(doubted(&read, "left_out"), left_out);
    }
    for (file, names, doubts) in [
        ("Last Name,First Name\nCruz,Ana\n王,小明\n", json!(["Ana Cruz", "王小明"]), json!([])),
        ("名,姓\n小明,王\n华,李\n", json!(["王小明", "李华"]), json!([])),
        ("王小明 李华 张伟", json!(["王小明", "李华", "张伟"]), json!(["one_line"])),
        ("Ana, Ben, Cy", json!(["Ana", "Ben", "Cy"]), json!(["one_line"])),
        ("BOYS\n1. Juan Cruz\nGIRLS\n1. Ana Reyes\n2.\nTotal: 2", json!(["Juan Cruz", "Ana Reyes"]), json!([])),
        ("Boys,Girls\nJuan,Ana\nNoel,\n", json!(["Juan", "Noel", "Ana"]), json!(["columns"])),
        ("1,Ana Go,3,Cy Uy\n2,Ben Li,,\n", json!(["Ana Go", "Ben Li", "Cy Uy"]), json!(["columns"])),
        ("Dela Cruz, Juan Luis\nGo, Ben\n", json!(["Dela Cruz Juan Luis", "Go Ben"]), json!(["columns"])),
        (
            "1,Ana Go\n\n2,Ben Li\nnew,Cy Uy\n4,Di Sy",
            json!(["Ana Go", "Ben Li", "Cy Uy", "Di Sy"]),
            json!(["left_out", "odd_row"]),
        ),
        ("1王小明\n2李华", json!(["王小明", "李华"]), json!([])),
        ("Ana Go      Cy Uy\nBen Li      Di Sy", json!(["Ana Go", "Cy Uy", "Ben Li", "Di Sy"]), json!(["columns"])),
        ("Pupil 1\nPupil 2", json!(["Pupil 1", "Pupil 2"]), json!([])),
        ("\"Ana\nBen\nCy", json!(["\"Ana", "Ben", "Cy"]), json!([])),
    ] {
        let read = read(&server, file).await;
        assert_eq!((&read["names"], &read["doubts"]), (&names, &doubts), "{file:?}");
    }

    let plain = written("", "FIRST LAST\n").repeat(2);
    for (file, doubt, cell) in [
        (format!("{plain}Tom Reed\tEva Long"), "odd_row", "Tom Reed Eva Long"),
        (format!("{plain}Prepared by:\nMaria Santos"), "odd_row", "Maria Santos"),
        (written("Name,Mark\n", "FIRST LAST,N\n") + "Highest Score,4", "odd_row", "Highest Score"),
        (written("No,Name,Note\n", "N,FIRST LAST\n") + "5,,Eva Long (new 9/12)", "left_out", "Eva Long (new 9/12)"),
        ("序号,姓名\n1,王小明\n2,李平均\n3,张伟".to_owned(), "left_out", "李平均"),
    ] {
        assert_eq!(doubted(&read(&server, &file).await, doubt), [cell], "{file}");
    }

    let names = ["Ana", "Ana", "=1+1", "Cruz, Jr.", "Juan \"Jun\" Cruz", "Student 7", "Li", "مريم"];
    let odd = read(&server, names.join("\n")).await;
    assert_eq!(odd["names"], json!(names));
    assert_eq!([doubted(&odd, "same_name"), doubted(&odd, "odd_row")], [["Ana", "Ana"], ["=1+1", "Student 7"]]);

    let read = read(&server, format!("Class 7B\n\nNo,Name\n,Boys\n1,Ben\n\n2,\n3,{}\nTotal,3\n", "x".repeat(65))).await;
    let skipped = Value::from_iter(list(&read["skipped"]).iter().map(|line| json!([line["line"], line["reason"]])));
    assert_eq!(
        skipped,
        json!([[1, "title"], [3, "header"], [4, "title"], [7, "no_name"], [8, "too_long"], [9, "title"]])
    );
    assert_eq!(read["names"], json!(["Ben"]));
    assert_eq!(doubted(&read, "left_out"), ["x".repeat(65)]);
}

/// Where a line allows `or_doubt`, a name may be wrong if a doubt points at it.
#[tokio::test]
async fn lists_that_were_once_misread_give_their_pupils() {
    let server = start().await;
    for line in String::from_utf8(fixture("expected.jsonl")).unwrap().lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let read = read(&server, fixture(&text(&expected["file"]))).await;
        let excused = if expected["or_doubt"] == true { doubted(&read, "odd_row") } else { Vec::new() };
        let [mut found, mut wanted] = [&read, &expected].map(|names| {
            let names = list(&names["names"]).iter().map(text).filter(|name| !excused.contains(name));
            Vec::from_iter(names.map(|name| words(&name).join(" ")))
        });
        found.sort();
        wanted.sort();
        assert_eq!(found, wanted, "{}", expected["file"]);
    }
}

/// Sheets in random layouts, with pupils in odd places and rows that are no pupils.
#[tokio::test]
async fn no_pupil_is_left_out_and_no_odd_row_is_taken_without_a_doubt_that_points_at_it() {
    const GIVEN: [&str; 9] = ["Ana", "Ben", "Cy", "Dan", "Eva", "Fe", "Gil", "Hugo", "Ivy"];
    const FAMILY: [&str; 9] = ["Guro", "Class", "Dela Cruz", "Peña", "Room", "Go", "O'Neil", "Lim", "Child"];
    const OTHERS: [&str; 7] = ["Total", "Mean", "<=== ALL", "What to write", "Page 1 of 2", "GIRLS", "Yhteensä"];
    let server = start().await;
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..150 {
        let [is_numbered, has_marks, has_header] = [(); 3].map(|()| random.random_bool(0.5));
        let blocks = random.random_range(1..=2);
        let block = |number: &str, name: &str, mark: &str| {
            let cells = [is_numbered.then_some(number), Some(name), has_marks.then_some(mark)];
            Vec::from_iter(cells.into_iter().flatten()).join(";")
        };
        let mut pupils = GIVEN.map(|given| format!("{given} {}", FAMILY.choose(&mut random).unwrap())).to_vec();
        let late = pupils.pop().unwrap();
        let cells =
            Vec::from_iter(pupils.iter().zip(1..).map(|(name, at): (_, u32)| block(&at.to_string(), name, "9")));
        let mut lines = Vec::from_iter(cells.chunks(blocks).map(|cells| cells.join(";")));
        let other = *OTHERS.choose(&mut random).unwrap();
        let late_line = ";".repeat(random.random_range(0..7)) + &late;
        for line in [block(["", "8"].choose(&mut random).unwrap(), other, "8"), late_line, String::new()] {
            lines.insert(random.random_range(0..=lines.len()), line);
        }
        lines.splice(..0, has_header.then(|| vec![block("No", "Name", "Mark"); blocks].join(";")));
        let file = Vec::from_iter(lines.iter().map(|line| format!("{line};\n"))).concat();

        let read = read(&server, &file).await;
        let names = Vec::from_iter(list(&read["names"]).iter().map(text));
        let left_out = doubted(&read, "left_out");
        let suspects = [doubted(&read, "odd_row"), doubted(&read, "columns")].concat();
        pupils.push(late);
        for pupil in &pupils {
            let is_joined = names.iter().any(|name| name.contains(pupil)) && !doubted(&read, "columns").is_empty();
            assert!(names.contains(pupil) || left_out.contains(pupil) || is_joined, "{pupil} in\n{file}{read}");
        }
        for name in names.iter().filter(|name| !pupils.contains(name)) {
            assert!(suspects.iter().any(|cell| name.contains(cell)), "{name} in\n{file}{read}");
        }
    }
}

#[tokio::test]
async fn the_teacher_can_choose_the_columns_the_encoding_and_the_sheet() {
    let server = start().await;
    let spec = Spec::of(&server, "openapi").await;
    let chosen = async |query: &str, file: &[u8]| spec.check("post", "/class-lists", send(&server, query, file).await);
    let pairs = written("", "LAST, FIRST\n").into_bytes();
    let guessed = chosen("", &pairs).await;
    assert_eq!((&guessed["names"][1], &guessed["doubts"]), (&json!("Reyes Ana"), &json!(["columns"])));
    let swapped = chosen("columns=2,1", &pairs).await;
    assert_eq!((&swapped["names"], &swapped["doubts"]), (&json!(CLASS), &json!([])));
    assert_eq!(list(&chosen("columns=1;2", &pairs).await["names"]).len(), 8);
    let refused = send(&server, "columns=3", &pairs).await;
    refused.assert_refused(400, "bad_request", "columns must be one to three numbers from 1 to 2, not \"3\"");
    let repeated = send(&server, "columns=1,2;2", &pairs).await;
    repeated.assert_refused(400, "bad_request", "columns has 2 in more than one block");

    let table = written("First\tLast\r\n", "FIRST\tLAST\r\n");
    for saved in [table.clone(), format!("\u{feff}{table}")] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let file = Vec::from_iter(saved.encode_utf16().flat_map(order));
            assert_eq!(read(&server, file).await["names"], json!(CLASS));
        }
    }
    let western = chosen("", &encoding_rs::WINDOWS_1252.encode(&table).0).await;
    assert_eq!((&western["names"], &western["encoding"]), (&json!(CLASS), &json!("windows-1252")));
    assert_eq!(doubted(&western, "encoding"), ["José", "Zoë"]);
    let big5 = encoding_rs::BIG5.encode("陳靜\n張偉\n").0;
    assert!(list(&chosen("", &big5).await["doubts"]).contains(&json!("encoding")));
    let settled = chosen("encoding=big5", &big5).await;
    assert_eq!((&settled["names"], &settled["doubts"]), (&json!(["陳靜", "張偉"]), &json!([])));
    send(&server, "encoding=morse", &big5).await.assert_refused(400, "bad_request", "encoding must be");

    for kind in ["xlsx", "xls", "ods"] {
        let book = fixture(&format!("year-7.{kind}"));
        let first = chosen("", &book).await;
        assert_eq!(first["names"], json!(["José Peña", "Ana Reyes", "王小明", "Zoë O'Neil"]), "{kind}");
        assert_eq!((&first["sheets"], &first["sheet"]), (&json!(["Read me", "7B", "7C"]), &json!(2)), "{kind}");
        assert_eq!(first["doubts"], json!(["other_sheets"]), "{kind}");
        assert_eq!(first["grid"]["rows"][2], json!({"line": 4, "cells": ["1", "Peña", "José", "M", "12"]}), "{kind}");
        let last = chosen("sheet=3", &book).await;
        assert_eq!((&last["names"], &last["doubts"]), (&json!(["Ben Cruz", "Maya Lim"]), &json!([])), "{kind}");
        send(&server, "sheet=4", &book).await.assert_refused(400, "bad_request", "sheet must be from 1 to 3");
    }
}

#[tokio::test]
async fn our_own_sheets_load_back_as_they_were() {
    let mut names = vec!["Ana", "Ana", "=1+1", "=1+1", "-Ben", "Cruz; @home", "Lim, +1", "'Awa", "\"Jun\"", "Cy (2)"];
    names.extend(["Total", "Name", "1. Di", "2. Eva", "3. Fe", "王，明", "#1", "😀"]);
    names.sort_unstable();
    let server = start().await;
    let cup = Cup::create(&server, json!({"format": "swiss"})).await;
    cup.ask(&server, "POST", "/pupils", json!({"names": names})).await.ok();
    cup.start(&server).await;
    let class = server.post("/classes", json!({"name": "7B", "names": names})).by(&cup.organiser).await.ok();
    for path in [cup.path("/results.csv"), format!("/classes/{}/progress.csv", text(&class["id"]))] {
        for style in ["", "?decimal_comma=true"] {
            let sheet = server.get(&format!("{path}{style}")).by(&cup.organiser).await;
            assert_eq!(sheet.status, 200, "{}", sheet.text);
            let read = read(&server, &sheet.text).await;
            let mut found = Vec::from_iter(list(&read["names"]).iter().map(text));
            found.sort();
            assert_eq!(found, names, "{}", sheet.text);
            assert!(doubted(&read, "left_out").is_empty());
        }
    }
}

#[tokio::test]
async fn what_is_no_list_is_refused_with_the_cause() {
    let compound = |name: &str, stream: &[u8]| {
        let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
        file.create_stream(name).unwrap().write_all(stream).unwrap();
        file.into_inner().into_inner()
    };
    let mut document = zip::ZipWriter::new(Cursor::new(Vec::new()));
    document.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let server = start().await;
    for (file, cause, detail) in [
        (b"%PDF-1.7".to_vec(), "list_format", "a document"),
        (document.finish().unwrap().into_inner(), "list_format", "a document"),
        (compound("WordDocument", b""), "list_format", "a document"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\0".to_vec(), "list_format", "not a text file"),
        (b"<html><TABLE><tr><td>Ana</td></tr></TABLE>".to_vec(), "list_format", "a web page"),
        (compound("EncryptedPackage", b""), "list_password", "password"),
        (compound("Workbook", &[0x2F, 0, 2, 0, 1, 0]), "list_password", "password"),
        (fixture("year-7.xlsx")[..3000].to_vec(), "list_damaged", "save it again"),
        (fixture("year-7.xls")[..3000].to_vec(), "list_damaged", "save it again"),
        (b"No,First name,Last name\n".to_vec(), "list_no_names", "no names"),
        (b" \n,,\n".to_vec(), "list_no_names", "no names"),
        ("Ana\n".repeat(1001).into_bytes(), "list_too_long", "at most 1000 names"),
        ("1,".repeat(1001).into_bytes(), "list_too_large", "at most 1000 columns"),
    ] {
        let refused = send(&server, "", file).await;
        refused.assert_refused(400, "bad_request", detail);
        assert_eq!(refused.json["cause"], cause, "{detail}");
    }
    send(&server, "", vec![b' '; 2 << 20]).await.assert_refused(413, "bad_request", "1024 KiB");
}
