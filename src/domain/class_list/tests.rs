//! Class lists in the layouts and encodings that teachers save.

use proptest::prelude::*;

use super::*;

const CLASS: [&str; 4] = ["José Peña", "Ana Reyes", "Zoë O'Neil", "Ben Cruz"];

fn read(bytes: impl AsRef<[u8]>) -> ClassList {
    read_class_list(bytes.as_ref(), &ListChoices::default()).unwrap()
}

/// The class in lines of this pattern, below `top`.
fn list(top: &str, pattern: &str) -> String {
    let line = |(name, number): (&&str, u32)| {
        let (first, last) = name.split_once(' ').unwrap();
        pattern.replace('N', &number.to_string()).replace("FIRST", first).replace("LAST", last)
    };
    top.to_owned() + &CLASS.iter().zip(1..).map(line).collect::<String>()
}

#[test]
fn every_usual_layout_gives_the_same_class_with_no_doubt() {
    for (top, pattern) in [
        ("", "FIRST LAST\n"),
        ("", "  FIRST \u{a0} LAST \r\n\r\n"),
        ("", "FIRST LAST\r"),
        ("", "FIRST LAST\0\n"),
        ("", "\u{feff}FIRST LAST\n"),
        ("```csv\n", "FIRST LAST\n"),
        ("", "N. FIRST LAST\n"),
        ("", "• FIRST LAST\n"),
        ("", "N) FIRST LAST\tF\n"),
        ("Section,Name\n", "7B,N. FIRST LAST\n"),
        ("", "\"FIRST LAST\",\n"),
        ("", "N\tFIRST LAST\tF\n"),
        ("Name\n", "FIRST LAST\n"),
        ("Grade 7 - Sampaguita\n", "FIRST LAST\n"),
        ("Sampaguita\n\n", "FIRST LAST\n"),
        ("Ms Santos's class\nLearner's Name\n", "FIRST LAST\n"),
        ("First name,Last name\n", "FIRST,LAST\n,\n"),
        ("sep=;\nSURNAME;given_name\n", "LAST;FIRST\n"),
        ("Students;;\n;;\nNo.;Apelyido;Pangalan\n", "N;LAST;FIRST\n"),
        ("Name;Vorname\n", "LAST;FIRST\n"),
        ("Student ID,Student Name,Parent name,Email\n", "N,FIRST LAST,Mrs LAST,pN@example.org\n"),
        ("First name, Name\n", "FIRST, \"FIRST LAST\"\n"),
        (",Nr,Oppilas\n", ",N,FIRST LAST\n"),
    ] {
        let read = read(list(top, pattern));
        assert_eq!((read.names, read.doubts), (CLASS.map(String::from).to_vec(), vec![]), "{top:?} {pattern:?}");
    }
}

#[test]
fn every_usual_encoding_gives_the_same_class() {
    let text = list("First\tLast\r\n", "FIRST\tLAST\r\n");
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}{text}");
        assert_eq!(read(&text).names, CLASS);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(read(text.encode_utf16().flat_map(order).collect::<Vec<u8>>()).names, CLASS);
        }
    }
    let western = read(encoding_rs::WINDOWS_1252.encode(&text).0);
    assert_eq!((western.names, western.doubts), (CLASS.map(String::from).to_vec(), vec![Doubt::Encoding]));
    let chinese = encoding_rs::GBK.encode("三年级名单\r\n学号,姓名\r\n1,王小明\r\n2,李华\r\n").0;
    assert_eq!(read(chinese).names, ["王小明", "李华"]);
    assert_eq!(read("Last Name,First Name\nCruz,Ana\n王,小明\n").names, ["Ana Cruz", "王小明"]);
    assert_eq!(read("名,姓\n小明,王\n华,李\n").names, ["王小明", "李华"]);
}

#[test]
fn a_gbk_list_whose_cells_are_mostly_single_characters_is_read() {
    let given_names = ["子涵", "欣怡", "浩然", "静"];
    let names: Vec<String> =
        "王李张刘陈杨赵黄周吴".chars().flat_map(|family| given_names.map(|given| format!("{family}{given}"))).collect();
    let row = |(index, name): (usize, &String)| format!("三(2)班,{},{name},{}\r\n", index + 1, ["男", "女"][index % 2]);
    let text = "班级,学号,姓名,性别\r\n".to_owned() + &names.iter().enumerate().map(row).collect::<String>();
    let read = read(encoding_rs::GBK.encode(&text).0);
    assert_eq!((read.names, read.doubts), (names, vec![Doubt::Encoding]));
}

#[test]
fn what_is_left_out_is_shown_with_its_line() {
    let read = read(format!("Class 7B\n\nNo,Name\n,Boys\n1,Ben\n\n2,\n3,{}\nTotal,3\n", "x".repeat(65)));
    assert_eq!(read.names, ["Ben"]);
    let skipped: Vec<_> = read.skipped.iter().map(|line| (line.line, line.reason)).collect();
    use Skip::*;
    assert_eq!(skipped, [(1, Title), (3, Header), (4, Title), (7, NoName), (8, TooLong), (9, Title)]);
}

#[test]
fn two_unheaded_columns_are_a_doubt_that_a_choice_settles() {
    let text = list("", "LAST, FIRST\n");
    let guessed = read(&text);
    assert_eq!((guessed.names[1].as_str(), guessed.doubts), ("Reyes Ana", vec![Doubt::Columns]));
    let choose = |columns: &str| read_class_list(text.as_bytes(), &ListChoices { columns: Some(columns.to_owned()) });
    let chosen = choose("2,1").unwrap();
    assert_eq!((chosen.names, chosen.doubts), (CLASS.map(String::from).to_vec(), vec![]));
    assert_eq!(choose("3").unwrap_err().detail, "columns must be one to three numbers from 1 to 2, not \"3\"");
}

#[test]
fn numbering_hides_no_part_of_a_name() {
    let read_pairs = read("1. Cruz, Juan\n2. Reyes, Ana\n3. 王小明\n4. Santos, Mark");
    assert_eq!(read_pairs.names, ["Cruz Juan", "Reyes Ana", "王小明", "Santos Mark"]);
    assert_eq!(read_pairs.doubts, [Doubt::Columns]);
    let grouped = read("BOYS\n1. Juan Cruz\n2. Mark Santos\nGIRLS\n1. Ana Reyes\nTotal: 3");
    assert_eq!(grouped.names, ["Juan Cruz", "Mark Santos", "Ana Reyes"]);
    assert_eq!(read("1. Juan Cruz\n2. Ana Reyes\n3.\n4.\n5.").names, ["Juan Cruz", "Ana Reyes"]);
}

#[test]
fn odd_names_are_kept() {
    let names = ["Ana", "Ana", "=1+1", "Cruz, Jr.", "Juan \"Jun\" Cruz", "Student 7", "Li", "مريم"];
    let read = read(names.join("\n"));
    assert_eq!((read.names, read.doubts), (names.map(String::from).to_vec(), vec![Doubt::SameName]));
    assert_eq!(self::read("\"Ana\nBen\nCy").names, ["\"Ana", "Ben", "Cy"]);
    let line = self::read("Ana, Ben, Cy");
    assert_eq!((line.names.len(), line.doubts), (3, vec![Doubt::OneLine]));
}

#[test]
fn what_is_no_list_is_refused_with_the_cause() {
    let refusal = |bytes: &[u8]| read_class_list(bytes, &ListChoices::default()).unwrap_err().detail;
    assert!(refusal(b"PK\x03\x04\x14\0").contains("save it as CSV"));
    assert!(refusal(b"\x89PNG\r\n\x1a\n\0\0\0\0").contains("not a text file"));
    assert!(refusal(b"First name,Last name\n").contains("no names"));
    assert!(refusal(b" \n,,\n").contains("no names"));
    assert!(refusal("Ana\n".repeat(1001).as_bytes()).contains("at most 1000 names"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_names_that_can_be_entered_or_a_refusal(text in "(Name|Ana|王|1\\.|é|[\",;\t\r\n ]){0,30}") {
        for name in read_class_list(text.as_bytes(), &ListChoices::default()).map_or(vec![], |list| list.names) {
            prop_assert_eq!(checked_name(&name), Ok(Some(name.as_str())));
        }
    }
}
