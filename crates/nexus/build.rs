//! Link settings that `cargo install` must get too, which it would not from a workspace's configuration.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name: &str, value: &str| std::env::var(name).is_ok_and(|found| found == value);
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        // Relocating the executable would be a third of a hook's time. The heap, the stack and libraries still move.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
