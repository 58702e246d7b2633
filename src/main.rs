// A move makes dozens of small allocations, and some are freed on the database's thread.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    melonpit::main()
}
