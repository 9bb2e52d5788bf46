//! The execution tests, one module for each topic.

mod kernels;
mod prepare;
