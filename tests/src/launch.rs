//! What to run on a runtime and what comes back. These types cross to the child process.

use std::time::Duration;

use borsh::{BorshDeserialize, BorshSerialize};
use bytemuck::Pod;

/// Something that a runtime can build.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub enum Program {
    /// A SPIR-V binary.
    Spirv(Vec<u8>),
    /// OpenCL C, which an OpenCL runtime compiles itself.
    Source {
        /// The source text.
        text: String,
        /// The build options, such as `-cl-std=CL3.0`.
        options: String,
    },
}

impl Program {
    /// OpenCL C with its build options.
    pub fn source(text: &str, options: &str) -> Self {
        Self::Source { text: text.into(), options: options.into() }
    }
}

/// An image and its pixels, described with the constants of [`crate::cl`].
#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Image {
    /// The kind of image, such as `CL_MEM_OBJECT_IMAGE2D`.
    pub kind: u32,
    /// The channel order, such as `CL_RGBA`.
    pub order: u32,
    /// The channel type, such as `CL_FLOAT`.
    pub channel: u32,
    /// Width, height and depth, with 1 where unused. An array's length is the last one in use.
    pub size: [usize; 3],
    /// The pixels, without padding.
    pub pixels: Vec<u8>,
}

impl Image {
    /// A two-dimensional image with four channels of the type `channel`.
    pub fn rgba<T: Pod>(channel: u32, width: usize, height: usize, pixels: &[T]) -> Self {
        let (kind, order) = (crate::cl::CL_MEM_OBJECT_IMAGE2D, crate::cl::CL_RGBA);
        Self { kind, order, channel, size: [width, height, 1], pixels: bytemuck::cast_slice(pixels).into() }
    }
}

/// A sampler, described with the constants of [`crate::cl`].
#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
pub struct Sampler {
    /// Whether coordinates run from 0 to 1.
    pub normalized: bool,
    /// The addressing mode, such as `CL_ADDRESS_CLAMP`.
    pub addressing: u32,
    /// The filter, such as `CL_FILTER_NEAREST`.
    pub filter: u32,
}

/// An argument of a kernel.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub enum Argument {
    /// A buffer in global or constant memory, with its contents.
    Buffer(Vec<u8>),
    /// The bytes of a scalar, vector or struct.
    Value(Vec<u8>),
    /// So many bytes of local memory.
    Local(usize),
    /// An image.
    Image(Image),
    /// A sampler.
    Sampler(Sampler),
}

/// One run of a kernel.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Launch {
    /// The name of the kernel.
    pub kernel: String,
    /// The number of work-items in each dimension.
    pub global: Vec<usize>,
    /// The size of a work-group, or nothing to let the runtime choose.
    pub group: Vec<usize>,
    /// The first global id in each dimension, or nothing for zeros.
    pub offset: Vec<usize>,
    /// The arguments in order.
    pub arguments: Vec<Argument>,
    /// How often to run the kernel. Memory is not reset in between.
    pub repeats: u32,
}

impl Launch {
    /// A launch of `kernel` over `global` work-items, with no arguments yet.
    pub fn new(kernel: &str, global: &[usize]) -> Self {
        let (kernel, global) = (kernel.into(), global.into());
        Self { kernel, global, group: Vec::new(), offset: Vec::new(), arguments: Vec::new(), repeats: 1 }
    }

    /// Sets the size of a work-group.
    pub fn group(self, size: &[usize]) -> Self {
        Self { group: size.into(), ..self }
    }

    /// Sets the first global id.
    pub fn offset(self, offset: &[usize]) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Runs the kernel several times, for a steadier [`Outcome::time`].
    pub fn repeats(self, repeats: u32) -> Self {
        Self { repeats, ..self }
    }

    /// Appends any argument.
    pub fn argument(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }

    /// Appends a buffer that holds `data`.
    pub fn buffer<T: Pod>(self, data: &[T]) -> Self {
        self.argument(Argument::Buffer(bytemuck::cast_slice(data).into()))
    }

    /// Appends a buffer of `count` zeros.
    pub fn zeroed<T: Pod>(self, count: usize) -> Self {
        self.argument(Argument::Buffer(vec![0; count * size_of::<T>()]))
    }

    /// Appends a scalar, vector or struct.
    pub fn value<T: Pod>(self, value: T) -> Self {
        self.argument(Argument::Value(bytemuck::bytes_of(&value).into()))
    }

    /// Appends local memory for `count` elements.
    pub fn local<T>(self, count: usize) -> Self {
        self.argument(Argument::Local(count * size_of::<T>()))
    }

    /// Appends an image.
    pub fn image(self, image: Image) -> Self {
        self.argument(Argument::Image(image))
    }

    /// Appends a sampler.
    pub fn sampler(self, sampler: Sampler) -> Self {
        self.argument(Argument::Sampler(sampler))
    }
}

/// What the child process reads: a program to build once, and its launches.
pub type Job = (Program, Vec<Launch>);

/// What a launch left behind.
#[derive(Default, BorshSerialize, BorshDeserialize)]
pub struct Outcome {
    /// For each argument, the bytes of its buffer or image. Other arguments have none.
    pub memory: Vec<Vec<u8>>,
    /// The shortest run, by the device's own clock. Where Vulkan has no such clock, the mean by the host's.
    pub nanoseconds: u64,
    /// What all launches of the job printed.
    pub printed: String,
}

impl Outcome {
    /// The contents of the buffer or image that was argument number `index`.
    pub fn read<T: Pod>(&self, index: usize) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.memory[index])
    }

    /// The time of the shortest run.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds)
    }
}
