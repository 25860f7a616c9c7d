//! The code that `build.rs` generates.
#![allow(dead_code, clippy::all)]

pub mod wire {
    tonic::include_proto!("arena.wire.v1");
}

pub mod bunnies {
    tonic::include_proto!("arena.wire.bad_bunnies.v1");
}

pub mod jokers {
    tonic::include_proto!("arena.wire.good_joker_bad_joker.v1");
}
