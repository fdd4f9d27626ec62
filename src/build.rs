//! Tells the crate what no built-in `cfg` does: whether it is being optimised, and for live coding,
//! how to ask cargo for the same target and features.

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    for (ours, cargos) in [("TARGET", "TARGET"), ("FEATURES", "CARGO_CFG_FEATURE")] {
        let value = std::env::var(cargos).unwrap_or_default();
        println!("cargo::rustc-env=ONFRAME_{ours}={value}");
    }
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
