/// A move takes less CPU than with the system's allocator; docs/hosts/speed.md has the figures.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    melonpit::main()
}
