//! The set-up scripts, on a PATH of fake tools.
#![cfg(unix)]

use crate::support::*;
use std::fs;
use std::os::unix::fs::symlink;

const SYSTEM: [&str; 10] = ["bash", "cat", "chmod", "cp", "dirname", "ln", "mkdir", "rm", "sed", "sort"];

struct Machine(Desk);

impl Machine {
    /// It has everything that a build needs, and no installer.
    fn ready() -> Self {
        let machine = Self(Desk::new());
        fs::create_dir(machine.0.path("bin")).unwrap();
        let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
        for name in SYSTEM {
            let real = folders.iter().map(|folder| folder.join(name)).find(|path| path.exists()).unwrap();
            symlink(real, machine.0.path("bin").join(name)).unwrap();
        }
        machine
            .rust("bin", "1.100.0")
            .tool("bin/cc", "cat >/dev/null")
            .tool("bin/wasm-opt", "echo wasm-opt version 121");
        machine
    }

    /// A script that records how it was called. A child writes it, as a file that this process has open cannot be run.
    fn tool(&self, path: &str, body: &str) -> &Self {
        let script = format!("#!/bin/sh\necho \"${{0##*/}} $*\" >>\"$HOME/calls\"\n{body}\n");
        let write = r#"mkdir -p "${1%/*}" && printf %s "$2" >"$1" && chmod +x "$1""#;
        assert!(self.0.command("sh").args(["-c", write, "sh", path, &script]).status().unwrap().success());
        self
    }

    fn rust(&self, folder: &str, version: &str) -> &Self {
        self.tool(&format!("{folder}/rustc"), &format!(r#"[ "$1" = --print ] && echo / || echo rustc {version}"#))
            .tool(&format!("{folder}/cargo"), &format!(r#"[ "$1" != install ] && echo cargo {version}"#))
    }

    /// A conda that installs whatever is in the folder `offered`.
    fn conda(&self) -> &Self {
        self.tool("bin/micromamba", r#"mkdir -p "$5/bin" && cp "$HOME"/offered/* "$5/bin""#)
    }

    fn python(&self, version: &str) -> &Self {
        let venv = r#"mkdir -p "$4/bin" && cp "$HOME/offered/pip" "$4/bin""#;
        self.tool("offered/pip", "")
            .tool("bin/python3", &format!("case $1 in -m) {venv};; --*) echo Python {version};; esac"))
    }

    fn run(&self, commands: &str) -> Run {
        let script = format!("set -euo pipefail; . \"$1\"; {commands}");
        let mut bash = self.0.command(self.0.path("bin/bash").to_str().unwrap());
        bash.args(["-c", &script, "bash"]).arg(root("scripts/lib/tools.sh")).env_clear().env("HOME", self.0.path(""));
        let output = bash.env("PATH", self.0.path("bin")).env("CREDENCE_CACHE", self.0.path("cache")).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Run { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn prints(&self, commands: &str, words: &str) {
        let run = self.run(commands);
        assert!(run.status == 0 && run.out.contains(words), "{}{}", run.out, run.err);
    }

    #[track_caller]
    fn refuses(&self, commands: &str, words: &str) {
        let run = self.run(commands);
        assert!(run.status == 1 && run.err.contains(words), "{}", run.err);
    }

    fn calls(&self) -> String {
        fs::read_to_string(self.0.path("calls")).unwrap()
    }
}

#[test]
fn tools_that_are_new_enough_are_used_as_they_are() {
    let machine = Machine::ready();
    machine.conda().prints("need_rust; need_binaryen; rustc --version", "1.100.0");
    assert!(!machine.calls().contains("micromamba"));
}

#[test]
fn an_old_binaryen_is_refused_by_name_or_passed_over() {
    let machine = Machine::ready();
    machine.tool("bin/wasm-opt", "echo wasm-opt version 108").refuses("need_binaryen", "bin/wasm-opt is 108");
    machine
        .tool("offered/wasm-opt", "echo wasm-opt version 121")
        .conda()
        .prints("need_binaryen; wasm-opt --version", "121");
}

#[test]
fn an_old_rust_is_refused_by_name_or_passed_over() {
    let machine = Machine::ready();
    machine.rust("bin", "1.63.0").refuses("need_rust", "bin/rustc is 1.63.0");
    machine.rust("offered", "1.96.0").tool("bin/rustup", r#"[ "$1" != which ] || echo "$HOME/offered/rustc""#);
    machine.prints("need_rust; cargo --version", "1.96.0");
    assert!(machine.calls().contains("rustup toolchain install") && !machine.calls().contains("rustup default"));
    machine.tool("bin/rustup", "exit 1").conda().prints("need_rust; command -v rustc", "cache/conda/bin/rustc");
}

#[test]
fn a_missing_c_compiler_is_named_or_comes_from_conda() {
    let machine = Machine::ready();
    fs::remove_file(machine.0.path("bin/cc")).unwrap();
    machine.refuses("need_rust", "needs a C compiler");
    machine.tool("offered/cc", "cat >/dev/null").conda().prints("need_rust; command -v cc", "cache/conda/bin/cc");
    assert!(machine.calls().contains("conda-forge c-compiler"));
}

#[test]
fn python_3_11_is_enough_for_the_linters() {
    let machine = Machine::ready();
    machine.tool("bin/shellcheck", "").python("3.9.2").refuses("need_linters", "python3 3.11 or later");
    machine.python("3.11.2").prints(r#"need_linters; cat "$CACHE/linters/packages""#, "mypy");
    machine.refuses("need_python peers pandas", "bin/python3 is 3.11.2");
}

#[test]
fn the_oldest_rust_is_the_one_that_the_package_declares() {
    let (machine, oldest) = (Machine::ready(), concat!(env!("CARGO_PKG_RUST_VERSION"), ".0"));
    machine.rust("offered", oldest).conda().prints("oldest_cargo --version", oldest);
    machine.prints("cargo --version", "1.100.0");
}
