//! The fuzz targets' checks. The pure modules are compiled in from the server's source, which reaches
//! their private parsers and spares each run a build of the web and database libraries.

pub mod checks;

#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/domain"]
mod domain {
    pub mod class_list;
    pub mod names;
    pub mod picture;
    pub mod record;
    pub mod replay;
    pub mod sheet;
    pub mod push {
        pub mod services;
    }
    /// Stands in for the server's module. The limit is lower, so that a short list can reach it.
    pub mod tournament {
        pub const MOST_ENTRANTS: usize = 100;
    }
}
#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/services/kgp/line.rs"]
mod kgp_line;
#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/rules/mod.rs"]
mod rules;
#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/support"]
mod support {
    pub mod paging;
    pub mod text;
    pub mod time;
}
#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/wire/mod.rs"]
mod wire;
