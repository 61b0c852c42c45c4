//! Keeps in the module what the splitter needs to tell which code leads to which.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if cfg!(feature = "split") {
        println!("cargo::rustc-link-arg=--emit-relocs");
    }
}
