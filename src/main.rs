fn main() -> std::process::ExitCode {
    melonpit::main()
}
