//! Makes what the command line asks for, from its inputs.

use std::borrow::Cow;

use spirv_llc_emit as emit;
use spirv_llc_frontend::Source;

use super::report::Reporter;
use super::{clang, files, validate};
use crate::args::{Command, FileType};
use crate::output::as_bytes;
use crate::pipeline::{Observer, Pipeline};
use crate::{Error, reflection};

/// The contents of the files to write.
pub(super) struct Product {
    contents: Contents,
    /// `None` unless the command asks for it, and there is one.
    pub(super) reflection: Option<String>,
}

/// A module stays in words, because a copy of a large one would double its memory.
enum Contents {
    Bytes(Vec<u8>),
    Words(Vec<u32>),
}

impl Product {
    pub(super) fn output(&self) -> Cow<'_, [u8]> {
        match &self.contents {
            Contents::Bytes(bytes) => bytes.into(),
            Contents::Words(words) => as_bytes(words),
        }
    }

    pub(super) fn new(
        command: &Command,
        pipeline: Pipeline<impl Observer>,
        reporter: Reporter,
    ) -> Result<Self, Error> {
        let sources = read_sources(command)?;
        let output = match command.file_type {
            _ if command.route.ends_early() => {
                let (text, diagnostics) = pipeline.machine_ir(sources)?;
                reporter.advise(diagnostics)?;
                text.into_bytes()
            }
            FileType::Bitcode | FileType::LlvmText => {
                let ((text, triple), diagnostics) = pipeline.llvm_ir(sources)?;
                reporter.advise(diagnostics)?;
                match command.file_type {
                    FileType::Bitcode => clang::assemble(&text, &triple, command.options.subject())?,
                    _ => text.into_bytes(),
                }
            }
            _ => return Self::module(command, pipeline, sources, reporter),
        };
        Ok(Self { contents: Contents::Bytes(output), reflection: None })
    }

    fn module(
        command: &Command,
        pipeline: Pipeline<impl Observer>,
        sources: Vec<Source>,
        reporter: Reporter,
    ) -> Result<Self, Error> {
        let ((text, words, reflection, vulkan), diagnostics) =
            pipeline.compile(sources, |module, analysis| {
                let text = (command.file_type == FileType::Assembly).then(|| emit::text(module, analysis));
                let words = (text.is_none() || command.validate).then(|| emit::binary(module, analysis));
                let json = command.reflection.as_ref().and_then(|_| reflection::to_json(module, analysis));
                (text, words, json, module.target.vulkan())
            })?;
        reporter.advise(diagnostics)?;
        let words = words.unwrap_or_default();
        if command.validate {
            validate::run(&as_bytes(&words), &command.options, vulkan)?;
        }
        let contents = text.map_or(Contents::Words(words), |text| Contents::Bytes(text.into_bytes()));
        Ok(Self { contents, reflection })
    }
}

fn read_sources(command: &Command) -> Result<Vec<Source>, Error> {
    let read = |file| match command.is_opencl_c(&file) {
        true => clang::compile(file, &command.clang_flags()),
        false => files::read(file),
    };
    command.sources().map(read).collect()
}
