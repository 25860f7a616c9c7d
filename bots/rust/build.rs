//! Generates the stubs for `proto/`. protox stands in for protoc, so a build needs only Rust.

use std::error::Error;

const PROTOS: [&str; 3] = [
    "arena/wire/v1/bot.proto",
    "arena/wire/bad_bunnies/v1/bad_bunnies.proto",
    "arena/wire/good_joker_bad_joker/v1/good_joker_bad_joker.proto",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors = protox::compile(PROTOS, ["proto"])?;
    // With type names, `Any::to_msg` can tell one game's view from another's.
    let mut messages = tonic_prost_build::Config::new();
    messages.enable_type_names();
    tonic_prost_build::configure()
        .build_client(false)
        .compile_fds_with_config(descriptors, messages)?;
    Ok(())
}
