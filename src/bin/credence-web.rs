//! The WebAssembly program, which runs both the page and its workers.

fn main() {
    credence::start_page();
}
