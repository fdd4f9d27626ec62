// Cargo learns only from here that a file was added to the folder, and must be shipped.
fn main() {
    println!("cargo::rerun-if-changed=assets");
}
