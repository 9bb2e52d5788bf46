//! The standard streams, which the parent process may have made non-blocking.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

/// Reads and writes a descriptor without a buffer, and waits whenever it is not ready.
///
/// Clearing the descriptor's flag instead would change it for the parent too.
pub(crate) fn blocking(stream: impl AsFd) -> impl Read + Write {
    Blocking(stream)
}

struct Blocking<F>(F);

impl<F: AsFd> Blocking<F> {
    fn when_ready(
        &self,
        event: PollFlags,
        mut transfer: impl FnMut(&F) -> Result<usize, Errno>,
    ) -> io::Result<usize> {
        loop {
            match transfer(&self.0) {
                Err(Errno::AGAIN) => poll(&mut [PollFd::new(&self.0, event)], None)?,
                outcome => return Ok(outcome?),
            };
        }
    }
}

impl<F: AsFd> Read for Blocking<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when_ready(PollFlags::IN, |stream| rustix::io::read(stream, &mut *buffer))
    }
}

impl<F: AsFd> Write for Blocking<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.when_ready(PollFlags::OUT, |stream| rustix::io::write(stream, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn a_non_blocking_pipe_carries_more_than_it_holds() {
        let (reader, writer) = io::pipe().unwrap();
        rustix::io::ioctl_fionbio(&reader, true).unwrap();
        rustix::io::ioctl_fionbio(&writer, true).unwrap();
        let sent: Vec<u8> = (0..1_u32 << 18).flat_map(u32::to_le_bytes).collect();
        let mut received = Vec::new();
        thread::scope(|scope| {
            scope.spawn(|| Blocking(writer).write_all(&sent).unwrap());
            Blocking(reader).read_to_end(&mut received).unwrap();
        });
        assert!(received == sent);
    }
}
