//! Times repeated work on the device.

use std::time::Instant;

use ash::vk;

use crate::Result;
use crate::device::Device;

/// The timestamps of a queue.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// A timestamp wraps around after this many bits.
    pub(crate) bits: u32,
    pub(crate) nanoseconds_per_tick: f32,
}

/// Runs the commands of `record` `repeats` times, one run after the other, and gives the shortest run in
/// nanoseconds. On a queue without timestamps, it gives the mean by the host's clock.
pub(crate) fn shortest_run(device: &Device, repeats: u32, record: impl Fn(vk::CommandBuffer)) -> Result<u64> {
    let run = |commands| {
        record(commands);
        device.barrier(commands);
    };
    let Some(clock) = device.clock else {
        let start = Instant::now();
        device.submit(|commands| (0..repeats).for_each(|_| run(commands)))?;
        return Ok((start.elapsed() / repeats.max(1)).as_nanos() as u64);
    };
    let (api, count) = (&device.api, repeats + 1);
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
    let mut stamps = vec![0u64; count as usize];
    // SAFETY: the pool belongs to the device, and has a query for each of `stamps`.
    unsafe {
        let pool = api.create_query_pool(&info, None)?;
        device.submit(|commands| {
            let stamp = |index| {
                api.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, index)
            };
            api.cmd_reset_query_pool(commands, pool, 0, count);
            stamp(0);
            for index in 1..count {
                run(commands);
                stamp(index);
            }
        })?;
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        api.get_query_pool_results(pool, 0, &mut stamps, flags)?;
    }
    let ticks = stamps.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]) & u64::MAX >> (64 - clock.bits));
    Ok((ticks.min().unwrap_or(0) as f64 * f64::from(clock.nanoseconds_per_tick)) as u64)
}
