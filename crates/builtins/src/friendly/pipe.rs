//! Pipe instructions.

use spirv_llc_mir::Op::{self, *};

use super::Postfix;
use super::instruction::{checked, plain};
use crate::definition::Definition;
use crate::demangle::Symbol;
use crate::opencl::{self, pipe::check_access};
use crate::signature::signatures;

pub(super) fn find(op: Op, _: Postfix) -> Option<Definition> {
    // Clang's functions take exactly the operands of their instructions.
    let name = match op {
        ReadPipe => "__read_pipe_2",
        WritePipe => "__write_pipe_2",
        ReadPipeBlockingALTERA => "__read_pipe_2_bl",
        WritePipeBlockingALTERA => "__write_pipe_2_bl",
        ReservedReadPipe => "__read_pipe_4",
        ReservedWritePipe => "__write_pipe_4",
        ReserveReadPipePackets => "__reserve_read_pipe",
        ReserveWritePipePackets => "__reserve_write_pipe",
        CommitReadPipe => "__commit_read_pipe",
        CommitWritePipe => "__commit_write_pipe",
        GetNumPipePackets => "__get_pipe_num_packets_ro",
        GetMaxPipePackets => "__get_pipe_max_packets_ro",
        IsValidReserveId => return Some(plain(signatures![(Reservation) -> Flag], op)),
        GroupReserveReadPipePackets | GroupReserveWritePipePackets => {
            return Some(checked(signatures![(Int, Pipe, Int, Int, Int) -> Reservation], op, check_access));
        }
        GroupCommitReadPipe | GroupCommitWritePipe => {
            return Some(checked(signatures![(Int, Pipe, Reservation, Int, Int) -> Void], op, check_access));
        }
        _ => return None,
    };
    opencl::find(&Symbol::parse(name)?)
}
