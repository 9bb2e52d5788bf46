//! The command line: tables of flags, and the parser and the manual that both come from them.

mod clspv;
mod flag;
mod llc;
mod manual;
mod parse;
mod response;
mod translator;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use spirv_llc_mir::Diagnostic;

use self::clspv::OpenClC;
use self::flag::Section;
use crate::pipeline::Route;
use crate::source::joint_name;
use crate::{Error, Options};

/// Whose command line the program takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Llc,
    /// That of `llvm-spirv`, the Khronos translator.
    Translator,
    /// That of `clspv`, which also takes OpenCL C.
    Clspv,
}

impl Dialect {
    /// The tools that the program stands in for.
    const TOOLS: [(&str, Self); 2] = [("llvm-spirv", Self::Translator), ("clspv", Self::Clspv)];

    /// The dialect of the tool that is called `name`.
    fn of_tool(name: &OsStr) -> Option<Self> {
        Self::TOOLS.into_iter().find(|(tool, _)| name == *tool).map(|(_, dialect)| dialect)
    }

    /// The dialect that the path of the program selects. A release number may follow the tool's name.
    fn of_program(program: &OsStr) -> Self {
        let name = Path::new(program).file_name().unwrap_or_default().as_encoded_bytes();
        let found = Self::TOOLS.into_iter().find(|(tool, _)| name.starts_with(tool.as_bytes()));
        found.map_or(Self::Llc, |(_, dialect)| dialect)
    }

    /// Its flags. Of two with one name, the first counts.
    fn sections(self) -> &'static [&'static Section] {
        use llc::{CODE, FILES, IGNORED, INSPECTION, MESSAGES, TARGET};
        use translator::{TRANSLATOR, UNPROVIDED};
        match self {
            Self::Llc => &[&FILES, &TARGET, &CODE, &MESSAGES, &INSPECTION, &IGNORED],
            Self::Translator => &[&TRANSLATOR, &UNPROVIDED, &FILES, &TARGET, &CODE, &MESSAGES, &INSPECTION],
            Self::Clspv => &[
                &clspv::CLSPV,
                &clspv::BUILD_OPTIONS,
                &clspv::UNPROVIDED,
                &FILES,
                &TARGET,
                &CODE,
                &MESSAGES,
                &INSPECTION,
            ],
        }
    }
}

/// What the program writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FileType {
    #[default]
    Assembly,
    Object,
    Null,
    /// The linked input, as LLVM's bitcode.
    Bitcode,
    /// The same as text.
    LlvmText,
}

/// What the program can print about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Document {
    Help,
    Version,
    Man,
    Bash,
    Zsh,
    Fish,
}

impl Document {
    fn named(name: &str) -> Option<Self> {
        let kinds = [("man", Self::Man), ("bash", Self::Bash), ("zsh", Self::Zsh), ("fish", Self::Fish)];
        kinds.into_iter().find_map(|(known, kind)| (known == name).then_some(kind))
    }
}

/// A file that the command line gives to compile.
pub(crate) struct SourceFile<'a> {
    /// `None` for standard input.
    pub(crate) path: Option<&'a Path>,
    pub(crate) is_library: bool,
}

impl<'a> SourceFile<'a> {
    fn new(argument: &'a Path, is_library: bool) -> Self {
        Self { path: Some(argument).filter(|path| path.as_os_str() != "-"), is_library }
    }

    /// What diagnostics call it.
    pub(crate) fn name(&self) -> String {
        self.path.map_or("<stdin>".into(), |path| path.to_string_lossy().into_owned())
    }
}

/// All that a command line asks for.
#[derive(Debug, Default)]
pub(crate) struct Command {
    pub(crate) dialect: Dialect,
    pub(crate) options: Options,
    /// Never empty once the command line is parsed. `-` is standard input.
    inputs: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    pub(crate) opencl_c: OpenClC,
    output: Option<PathBuf>,
    /// `-` is standard output.
    pub(crate) reflection: Option<PathBuf>,
    pub(crate) file_type: FileType,
    pub(crate) validate: bool,
    /// What to print instead of compiling.
    pub(crate) document: Option<Document>,
    pub(crate) colour: Option<bool>,
    pub(crate) error_limit: Option<usize>,
    pub(crate) fatal_warnings: bool,
    pub(crate) no_warnings: bool,
    pub(crate) print_after: Vec<String>,
    pub(crate) print_after_all: bool,
    pub(crate) route: Route,
    pub(crate) dump_dependencies: bool,
    pub(crate) time_stages: bool,
    /// What the command line asks for in vain.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Command {
    /// Parses a whole command line, the program's name first.
    pub(crate) fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Self, Error> {
        let mut args = args.into_iter().peekable();
        let program = args.next().unwrap_or_default();
        let mut command = Self::default();
        let named = args.peek().and_then(|first| Dialect::of_tool(first));
        command.dialect = named.unwrap_or_else(|| Dialect::of_program(&program));
        if command.dialect != Dialect::Llc {
            command.file_type = FileType::Object;
        }
        if command.dialect == Dialect::Clspv {
            command.begin_as_clspv();
        }
        response::expand(args.skip(named.is_some().into()))
            .and_then(|args| parse::apply(&mut command, args))
            .map_err(|report| Error::new(report, None))?;
        command.end_as_clspv();
        let names: Vec<_> = command.sources().map(|source| source.name()).collect();
        command.options.input_name = Some(joint_name(&names));
        Ok(command)
    }

    /// The inputs, and then the libraries.
    pub(crate) fn sources(&self) -> impl Iterator<Item = SourceFile<'_>> {
        let inputs = self.inputs.iter().map(|path| SourceFile::new(path, false));
        inputs.chain(self.libraries.iter().map(|path| SourceFile::new(path, true)))
    }

    /// Whether clang must compile `file` first.
    pub(crate) fn is_opencl_c(&self, file: &SourceFile) -> bool {
        let is_source = self.opencl_c.is_source.unwrap_or_else(|| !file.path.is_some_and(is_ir));
        self.dialect == Dialect::Clspv && !file.is_library && is_source
    }

    /// The file to write; `None` for standard output.
    pub(crate) fn output(&self) -> Option<PathBuf> {
        if let Some(path) = &self.output {
            return (path.as_os_str() != "-").then(|| path.clone());
        }
        let extension = match (self.dialect, self.file_type) {
            _ if self.route.ends_early() => "mir",
            (Dialect::Llc, FileType::Object) => "o",
            (Dialect::Llc, _) => "s",
            (_, FileType::Object) => "spv",
            (_, FileType::Bitcode) => "bc",
            (_, FileType::LlvmText) => "ll",
            _ => "spvasm",
        };
        if self.dialect == Dialect::Clspv {
            return Some(Path::new("a").with_extension(extension));
        }
        let input = self.sources().next()?.path?;
        let replaced = input.with_extension(extension);
        let replaces = is_ir(input) || (self.dialect == Dialect::Translator && replaced != input);
        Some(if replaces { replaced } else { input.with_added_extension(extension) })
    }
}

fn is_ir(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ll" || extension == "bc")
}

impl Options {
    /// Parses the flags that `spirv-llc --help` lists under "Target" and "Code generation".
    ///
    /// # Errors
    ///
    /// If a flag is not one of those, or its value is malformed.
    ///
    /// ```
    /// use spirv_llc::Options;
    ///
    /// let options = Options::from_args(["-mtriple=spirv64", "--prepare=all", "--remarks"])?;
    /// assert!(Options::from_args(["-o", "k.spv"]).is_err());
    /// # Ok::<(), spirv_llc::Error>(())
    /// ```
    pub fn from_args(args: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self, Error> {
        let mut command = Command::default();
        let args = args.into_iter().map(Into::into).collect();
        let operands = parse::apply_flags(&mut command, &[&llc::TARGET, &llc::CODE], args);
        let report = match operands.as_deref() {
            Ok([]) => return Ok(command.options),
            Ok([operand, ..]) => Diagnostic::error(format!("'{}' is not an option", operand.display())),
            Err(report) => report.clone(),
        };
        Err(Error::new(report, None))
    }
}

#[cfg(test)]
mod tests;
