//! Pictures of positions.

use std::{collections::HashSet, io::Read};

use flate2::read::ZlibDecoder;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;

use crate::support::{Answer, Database, Server};

struct Png {
    width: usize,
    height: usize,
    /// Each begins with its filter's byte.
    rows: Vec<u8>,
}

impl Png {
    async fn at(server: &Server, path: &str) -> Png {
        let answer = server.client().get(format!("{}/api/v1{path}", server.url)).send().await.unwrap();
        assert_eq!(answer.headers()["content-type"], "image/png", "{path}");
        let file = answer.bytes().await.unwrap();
        let number = |bytes: &[u8]| u32::from_be_bytes(bytes[..4].try_into().unwrap()) as usize;
        let (mut rest, mut chunks) = (file.strip_prefix(b"\x89PNG\r\n\x1a\n").unwrap(), Vec::new());
        while !rest.is_empty() {
            let (chunk, after) = rest[4..].split_at(4 + number(rest));
            assert_eq!(crc32fast::hash(chunk) as usize, number(after));
            chunks.push(chunk.split_at(4));
            rest = &after[4..];
        }
        assert_eq!(Vec::from_iter(chunks.iter().map(|chunk| chunk.0)).concat(), b"IHDRIDATIEND");
        let (width, height, mut rows) = (number(chunks[0].1), number(&chunks[0].1[4..]), Vec::new());
        ZlibDecoder::new(chunks[1].1).read_to_end(&mut rows).unwrap();
        assert_eq!(rows.len(), height * (1 + 4 * width));
        Png { width, height, rows }
    }

    fn pixel(&self, x: usize, y: usize) -> &[u8] {
        &self.rows[y * (1 + 4 * self.width) + 1 + 4 * x..][..4]
    }
}

async fn svg(server: &Server, query: &[(&str, &str)]) -> Answer {
    server.get(&format!("/positions/picture.svg?{}", serde_urlencoded::to_string(query).unwrap())).await
}

#[tokio::test]
async fn a_png_shows_each_piece_on_its_point() {
    let server = Server::start(&Database::sqlite()).await;
    // At this size a unit of the drawing is a pixel.
    let path = "/positions/picture.png?game=watermelon&position=0..1.................&width=790&height=790";
    let (north, east, south, west) = ((395, 95), (695, 395), (395, 695), (95, 395));
    for (side, red, green, empty) in [(0, north, east, [south, west]), (1, south, west, [north, east])] {
        let png = Png::at(&server, &format!("{path}&side={side}")).await;
        let (red, green) = (png.pixel(red.0, red.1), png.pixel(green.0, green.1));
        assert!(red[0] > 220 && red[1] < 140, "{red:?}");
        assert!(green[0] < 90 && green[1] > green[0], "{green:?}");
        empty.into_iter().for_each(|(x, y)| assert_eq!(png.pixel(x, y), [0xff, 0xfa, 0xf0, 0xff]));
    }
    for (query, size) in [
        ("game=kalah", (1200, 630)),
        ("game=sungka&width=400", (400, 210)),
        ("game=sungka&height=105", (200, 105)),
        ("game=kalah&width=64", (64, 64)),
    ] {
        let png = Png::at(&server, &format!("/positions/picture.png?{query}")).await;
        assert_eq!((png.width, png.height), size);
        assert_ne!(png.pixel(0, 0), png.pixel(png.width / 2, png.height / 2));
    }
}

#[tokio::test]
async fn boards_of_every_size_show_every_seed() {
    let server = Server::start(&Database::sqlite()).await;
    let mut random = StdRng::seed_from_u64(1);
    let mut seen = HashSet::new();
    for offer in server.get("/games").await.ok()["games"].as_array().unwrap() {
        let Some(sizes) = offer["options"].as_array().unwrap().iter().find(|option| option["name"] == "pits") else {
            continue;
        };
        let game = offer["game"].as_str().unwrap();
        for pits in sizes["min"].as_u64().unwrap()..=sizes["max"].as_u64().unwrap() {
            let rows = [(); 2].map(|()| Vec::from_iter((0..pits).map(|_| random.random_range(0..10usize))));
            let position = json!({"pits": rows, "stores": [17, 0]}).to_string();
            let picture = svg(&server, &[("game", game), ("position", position.as_str())]).await.text;
            // Only a seed is turned or scaled.
            let seeds = picture.matches("<use").count() - picture.matches("transform=\"matrix(1 0 0 1 ").count();
            assert_eq!(seeds, 17 + rows.concat().iter().sum::<usize>(), "{game} {position}");
            let mut reader = quick_xml::Reader::from_str(&picture);
            while !matches!(reader.read_event().unwrap(), quick_xml::events::Event::Eof) {}
            seen.insert(picture);
        }
    }
    assert!(seen.len() > 10);
}

#[tokio::test]
async fn a_position_may_be_written_in_each_of_three_ways() {
    let server = Server::start(&Database::sqlite()).await;
    let position = r#"{"pits": [[0, 2, 1], [3, 0, 1]], "stores": [4, 5]}"#;
    let start = format!(r#"{{"position": {position}, "seat": 1}}"#);
    let line = svg(&server, &[("game", "kalah"), ("rules", r#"{"pits": 3}"#), ("start", start.as_str())]).await;
    assert_eq!(
        [&line.headers["content-type"], &line.headers["cache-control"]],
        ["image/svg+xml", "public, max-age=86400"]
    );
    for written in [position, "0 2 1 (4) / 3 0 1 (5)"] {
        assert_eq!(svg(&server, &[("game", "kalah"), ("position", written), ("to_move", "1")]).await.text, line.text);
    }
    // No game can start from these.
    let race = r#"{"pits": [[0,1,1,1,1], [0,0,0,0,0]], "stores": [1,1], "in_hand": [0,9], "burnt": [[1], []]}"#;
    for (game, position) in
        [("kalah", "0 0 0 (288) / 0 0 0 (0)"), ("sungka", race), ("watermelon", ".....................")]
    {
        assert_eq!(svg(&server, &[("game", game), ("position", position)]).await.status, 200, "{position}");
    }

    for (query, cause) in [
        ("", "missing field `game`"),
        ("game=kalah&position=4,4,4", "looks like"),
        ("game=kalah&position=1,1,1,0/1,1,1,1,0", "one row has 3 pits, and the other 4"),
        ("game=kalah&position=1,0/1,0", "3 to 12 pits, not 1"),
        ("game=kalah&position=1,1,1,0/1,1,1,283", "at most 288 seeds, not 289"),
        ("game=kalah&position=1,1,1,0/1,1,1,0&ply=0", "either position"),
        ("game=watermelon&position=012", "21 points"),
        ("game=watermelon&position=0.1..................+7/5", "at most 6 pieces"),
        ("game=kalah&rules=pits", "rules: "),
        ("game=kalah&moves=3", "0.3_0.6_1.2"),
        ("game=kalah&moves=0.3&ply=2", "there are 1 moves, not 2"),
        ("game=kalah&to_move=0", "to_move needs position"),
        ("game=kalah&width=1601", "from 64 to 1600 pixels"),
        ("game=kalah&height=0", "from 64 to 1600 pixels"),
        ("game=kalah&side=2", "a seat is 0 or 1"),
    ] {
        server.get(&format!("/positions/picture.png?{query}")).await.assert_refused(400, "bad_request", cause);
    }
    let illegal = svg(&server, &[("game", "kalah"), ("moves", "0.3_0.3")]).await;
    illegal.assert_refused(422, "illegal_move", "move 2: pit 3 is empty");
}

#[tokio::test]
async fn a_matchs_picture_follows_it_and_is_cached_by_what_it_shows() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let path = format!("/matches/{}/picture.svg", table.id);
    let first = server.get(&path).await;
    assert_eq!(first.headers["cache-control"], "no-cache");
    let again = || server.get(&path).header("if-none-match", first.headers["etag"].to_str().unwrap());
    let cached = again().await;
    assert_eq!((cached.status, &cached.headers["etag"]), (304, &first.headers["etag"]));

    table.play(0, "3").await;
    table.play(0, "6").await;
    let moved = again().await;
    assert_eq!(moved.text, svg(&server, &[("game", "kalah"), ("moves", "0.3_0.6")]).await.text);
    assert_ne!(moved.text, first.text);
    assert_eq!(server.get(&format!("{path}?ply=0")).await.text, first.text);
    assert_ne!(server.get(&format!("{path}?side=1")).await.text, moved.text);
    server.get(&format!("{path}?ply=3")).await.assert_refused(404, "not_found", "has 2 moves, not 3");

    table.act(1, json!({"type": "resign"})).await;
    let over = server.get(&path).await;
    assert_eq!(over.headers["cache-control"], "public, max-age=3600");
    assert_ne!(over.headers["etag"], moved.headers["etag"], "nobody is to move any more");
}
