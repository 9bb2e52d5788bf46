//! The execution tests, one module for each topic.

mod atomics;
mod builtins;
mod corners;
mod driver;
mod friendly;
mod hip;
mod kernels;
mod math;
mod modules;
mod operands;
mod prepare;
mod producers;
mod random;
mod symbols;
