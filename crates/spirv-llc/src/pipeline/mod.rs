//! The stages in order, from the bytes of the input to the module.

mod pass;
mod passes;
mod reading;
mod route;
mod settings;
mod stage;

use spirv_llc_analysis::{self as analysis, Analysis};
use spirv_llc_frontend::{Input, Source};
use spirv_llc_mir::{self as mir, Diagnostic as Report, Module, Severity};

use self::pass::{Context, Pass};
pub(crate) use self::route::{Point, Route};
use self::settings::Settings;
pub(crate) use self::stage::{Observer, Stage};
use crate::diagnostic::internal_error;
use crate::{Diagnostic, Error, Options};

/// One compilation.
pub(crate) struct Pipeline<'a, O> {
    options: &'a Options,
    settings: Settings,
    route: Route,
    observer: O,
    /// The LLVM IR, once it is read.
    input: Option<Input>,
    /// The warnings and remarks so far.
    reports: Vec<Report>,
}

/// The errors of the stage that failed.
struct Failure(Vec<Report>);

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self(vec![report])
    }
}

impl<'a, O: Observer> Pipeline<'a, O> {
    /// Fails if an option is wrong, whatever the input.
    pub(crate) fn new(options: &'a Options, observer: O) -> Result<Self, Error> {
        let settings = Settings::new(options).map_err(|report| Error::new(report, None))?;
        Ok(Self { options, settings, route: Route::default(), observer, input: None, reports: Vec::new() })
    }

    /// The same, but on a part of the pipeline.
    pub(crate) fn along(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// Runs to the end. Returns what `emit` makes, with the warnings and remarks.
    pub(crate) fn compile<T>(
        mut self,
        sources: Vec<Source>,
        emit: impl FnOnce(&Module, &Analysis) -> T,
    ) -> Result<(T, Vec<Diagnostic>), Error> {
        let outcome = self.run_passes(sources).and_then(|module| {
            let analysis = self.analyze(&module)?;
            let product = self.step(Stage::Emit, None, |_| emit(&module, &analysis));
            O::discard((module, analysis));
            Ok(product)
        });
        self.conclude(outcome)
    }

    /// Runs as far as the route goes, and returns the machine IR as text. Before lowering there is none.
    pub(crate) fn machine_ir(mut self, sources: Vec<Source>) -> Result<(String, Vec<Diagnostic>), Error> {
        let outcome = if self.route.only_reads {
            self.read(sources).map(O::discard).map(|()| String::new())
        } else {
            self.run_passes(sources).and_then(|module| {
                if self.route.stop == Point::after(Stage::Analyze.name()).ok() {
                    self.analyze(&module)?;
                }
                Ok(module.to_string())
            })
        };
        self.conclude(outcome)
    }

    /// Links and verifies only. Returns the LLVM IR as text, and its triple.
    pub(crate) fn llvm_ir(
        mut self,
        sources: Vec<Source>,
    ) -> Result<((String, String), Vec<Diagnostic>), Error> {
        let outcome = self.read(sources).map(|input| (input.to_text(), input.triple()));
        self.conclude(outcome)
    }

    fn run_passes(&mut self, sources: Vec<Source>) -> Result<Module, Failure> {
        let mut module = if self.route.reads_machine_ir() {
            self.read_machine_ir(&sources)?
        } else {
            self.translate(sources)?
        };
        if self.route.is_chosen() {
            for pass in self.route.chosen().collect::<Vec<_>>() {
                self.run_pass(pass, &mut module)?;
            }
            return Ok(module);
        }
        for stage in Stage::WITH_PASSES {
            let Some(passes) = self.route.passes(stage) else { continue };
            for pass in passes {
                self.run_pass(pass, &mut module)?;
            }
            self.observer.machine_ir(stage, None, &module);
        }
        Ok(module)
    }

    fn conclude<T>(mut self, mut outcome: Result<T, Failure>) -> Result<(T, Vec<Diagnostic>), Error> {
        if let Some(input) = self.input.take() {
            input.complete(&mut self.reports);
            if let Err(Failure(errors)) = &mut outcome {
                input.complete(errors);
            }
            O::discard(input);
        }
        let publish = |report| Diagnostic::new(report, Some(self.options.subject()));
        let reports = self.reports.into_iter();
        match outcome {
            Ok(product) => Ok((product, reports.map(publish).collect())),
            Err(Failure(errors)) => Err(Error { diagnostics: reports.chain(errors).map(publish).collect() }),
        }
    }

    fn run_pass(&mut self, pass: &Pass, module: &mut Module) -> Result<(), Failure> {
        let mut reports = Vec::new();
        let mut context = Context {
            name: pass.name,
            options: &self.settings.prepare,
            undefined: self.options.undefined,
            printf_buffer_bytes: self.options.printf_buffer_bytes,
            splits_launches: self.options.splits_launches,
            reports: &mut reports,
        };
        if !self.route.is_chosen() && !pass.applies(module, &context) {
            return Ok(());
        }
        self.observer.begin();
        (pass.run)(module, &mut context);
        self.observer.end(pass.stage, Some(pass.name));

        let mut errors = Vec::new();
        for mut report in reports {
            match report.diagnostic.severity {
                Severity::Error => errors.push(self.locate(module, report)),
                Severity::Warning => self.reports.push(self.locate(module, report)),
                Severity::Remark if self.options.remarks => {
                    report.diagnostic.message += &format!(" [{}]", pass.name);
                    self.reports.push(self.locate(module, report));
                }
                Severity::Remark => {}
            }
        }
        if errors.is_empty() { self.inspect(pass.stage, pass.name, module) } else { Err(Failure(errors)) }
    }

    fn analyze(&mut self, module: &Module) -> Result<Analysis, Failure> {
        let analysis = self.step(Stage::Analyze, None, |_| analysis::analyze(module)).map_err(|errors| {
            Failure(errors.into_iter().map(|error| self.locate(module, error.into())).collect())
        })?;
        if self.options.print_requirements {
            for reason in &analysis.requirements.reasons {
                self.reports
                    .push(self.locate(module, Report::error(&reason.message).into_remark().at(reason.site)));
            }
        }
        self.observer.analysis(module, &analysis);
        Ok(analysis)
    }

    fn step<T>(&mut self, stage: Stage, name: Option<&'static str>, work: impl FnOnce(&Settings) -> T) -> T {
        self.observer.begin();
        let outcome = work(&self.settings);
        self.observer.end(stage, name);
        outcome
    }

    /// Shows the machine IR that `pass` has left to the observer, and then to the verifier.
    fn inspect(&mut self, stage: Stage, pass: &'static str, module: &Module) -> Result<(), Failure> {
        self.observer.machine_ir(stage, Some(pass), module);
        if cfg!(debug_assertions) || self.options.verify_mir {
            mir::verify(module).map_err(|error| internal_error(format_args!("after {pass}: {error}")))?;
        }
        Ok(())
    }

    fn locate(&self, module: &Module, report: mir::Report) -> Report {
        match &self.input {
            Some(input) => input.locate(module, report),
            None => module.locate(report),
        }
    }
}
