//! Lowers a [`Stream`] on several threads, so that only a few bodies are in memory at once.
//!
//! Each thread has an LLVM context of its own. It claims the next definition, reads and verifies it, and
//! lowers it into the one program when its turn comes. Turns go in source order, so the result is the same
//! for any number of threads, and the same as from the whole module.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use spirv_llc_mir::{Diagnostic, Module, Target};

use super::handles;
use super::options::LowerOptions;
use super::program::{Number, Program};
use super::symbols::Symbols;
use crate::input::{read_function, stack_size};
use crate::{Input, Stream};

/// A thread reads no further while this many of its instructions wait for their turn.
const READ_AHEAD: u64 = 20_000;

/// Lowering shares the reader's limits here, which are in proportion to the input. Real input needs a tenth of this.
const INSTRUCTIONS_PER_BYTE: u64 = 2;
const FREE_INSTRUCTIONS: u64 = 1 << 16;

/// The threads that may work on a stream.
#[derive(Clone, Copy)]
pub struct Threads<'a> {
    /// How many, with the caller's.
    pub count: usize,
    /// What each new one calls first.
    pub begin: &'a (dyn Fn() + Sync),
    /// What each new one does with its copy of the input at the end.
    pub discard: fn(Input),
}

impl Stream {
    /// Lowers the bitcode, of which `input` is what [`open`](Self::open) gave. `None` if it has a fault, or
    /// something that needs all bodies at once.
    pub fn lower(
        &self,
        input: &Input,
        (target, options): (&Target, &LowerOptions),
        threads: Threads,
        remarks: &mut Vec<Diagnostic>,
    ) -> Option<Module> {
        let mut program = Program::new(input.view(), target).ok()?;
        let usual_limit = program.module.instruction_limit;
        program.module.instruction_limit =
            usual_limit.min(FREE_INSTRUCTIONS + INSTRUCTIONS_PER_BYTE * self.size() as u64);
        let mut symbols = Symbols::new(input.view(), options).ok()?;
        let relay = Relay::new(program, symbols.definitions());

        thread::scope(|scope| {
            let help = || {
                (threads.begin)();
                let input = self.reopen()?;
                relay.run(&mut Symbols::new(input.view(), options).ok()?, |_| true);
                (threads.discard)(input);
                Some(())
            };
            for _ in 1..threads.count {
                // The others do the work of a thread that cannot start.
                _ = thread::Builder::new().stack_size(stack_size(self.size())).spawn_scoped(scope, help);
            }
            relay.run(&mut symbols, |symbols| relay.begin(symbols));
        });

        let mut program = relay.into_program()?;
        while let Some(definition) = program.progress.first_wanted() {
            program.scope(&mut symbols).lower_bodies_of(definition, None);
            forget(&symbols, definition);
        }
        program.module.instruction_limit = usual_limit;
        if !goes_well(&program, &symbols) {
            return None;
        }
        program.finish(&symbols, remarks).ok()
    }
}

fn goes_well(program: &Program, symbols: &Symbols) -> bool {
    program.progress.errors.is_empty() && !symbols.needs_all_bodies()
}

/// Who may add to the program.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Declarations,
    /// The thread that has read the definition at this place among the definitions.
    Body(usize),
    Abandoned,
}

/// A definition that has been read, and waits for its turn.
#[derive(Clone, Copy)]
struct Waiting {
    place: usize,
    definition: Number,
    instructions: u64,
}

struct Relay {
    program: Mutex<Program>,
    definitions: Vec<Number>,
    /// How many of those threads have taken on.
    claimed: AtomicUsize,
    turn: Mutex<Turn>,
    turn_changed: Condvar,
}

/// Keeps the other threads from waiting for one that has failed or panicked.
struct AbandonOnDrop<'a>(&'a Relay);

impl Drop for AbandonOnDrop<'_> {
    fn drop(&mut self) {
        self.0.pass_to(Turn::Abandoned);
    }
}

/// A panic abandons the relay, so nothing relies on what it leaves in a mutex.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Relay {
    fn new(program: Program, definitions: Vec<Number>) -> Self {
        let (program, turn) = (Mutex::new(program), Mutex::new(Turn::Declarations));
        Self { program, definitions, claimed: AtomicUsize::new(0), turn, turn_changed: Condvar::new() }
    }

    fn has_unclaimed(&self) -> bool {
        self.claimed.load(Relaxed) < self.definitions.len()
    }

    fn into_program(self) -> Option<Program> {
        let is_complete = *lock(&self.turn) != Turn::Abandoned;
        self.program.into_inner().ok().filter(|_| is_complete)
    }

    /// All that one thread does: `first`, and then its share of the bodies.
    fn run<'ir>(&self, symbols: &mut Symbols<'ir>, first: impl FnOnce(&mut Symbols<'ir>) -> bool) {
        let guard = AbandonOnDrop(self);
        if first(symbols) && self.take_share(symbols).is_some() {
            std::mem::forget(guard);
        }
    }

    fn begin(&self, symbols: &mut Symbols) -> bool {
        let mut program = lock(&self.program);
        let has_begun = program.scope(symbols).lower_all_but_bodies() && goes_well(&program, symbols);
        drop(program);
        self.pass_to(if has_begun { Turn::Body(0) } else { Turn::Abandoned });
        has_begun
    }

    /// Lowers a waiting body whenever its turn has come, and else reads ahead. `None` if the relay is abandoned.
    fn take_share(&self, symbols: &mut Symbols) -> Option<()> {
        let (mut waiting, mut ahead) = (VecDeque::<Waiting>::new(), 0);
        while !waiting.is_empty() || self.has_unclaimed() {
            let may_read = ahead < READ_AHEAD && self.has_unclaimed();
            if let Some(&first) = waiting.front()
                && self.has_turn_come(first.place, !may_read)?
            {
                waiting.pop_front();
                ahead -= first.instructions;
                self.take_turn(symbols, first)?;
                continue;
            }
            let place = self.claimed.fetch_add(1, Relaxed);
            let Some(&definition) = self.definitions.get(place) else { continue };
            let instructions = read(symbols, definition)?;
            ahead += instructions;
            waiting.push_back(Waiting { place, definition, instructions });
        }
        Some(())
    }

    /// Whether it is the turn of the body at `place`, which it will be if the caller `waits`.
    fn has_turn_come(&self, place: usize, waits: bool) -> Option<bool> {
        let is_pending = |turn: &mut Turn| waits && ![Turn::Body(place), Turn::Abandoned].contains(turn);
        let turn = *self.turn_changed.wait_while(lock(&self.turn), is_pending).ok()?;
        (turn != Turn::Abandoned).then_some(turn == Turn::Body(place))
    }

    fn take_turn(
        &self,
        symbols: &mut Symbols,
        Waiting { place, definition, instructions }: Waiting,
    ) -> Option<()> {
        let mut program = lock(&self.program);
        program.scope(symbols).lower_bodies_of(definition, Some(instructions as usize));
        if !goes_well(&program, symbols) {
            return None;
        }
        drop(program);
        self.pass_to(Turn::Body(place + 1));
        // Nothing needs the room of the last bodies.
        if self.has_unclaimed() {
            forget(symbols, definition);
        }
        Some(())
    }

    fn pass_to(&self, next: Turn) {
        let mut turn = lock(&self.turn);
        if *turn != Turn::Abandoned {
            *turn = next;
        }
        self.turn_changed.notify_all();
    }
}

/// Reads `definition`, and returns how many instructions it has.
fn read(symbols: &Symbols, definition: Number) -> Option<u64> {
    let function = symbols.symbol(definition);
    read_function(symbols.ir, function).filter(|_| !handles::are_declared_by(function, &symbols.keys))
}

#[expect(unsafe_code, reason = "this frees a part of LLVM's module")]
fn forget(symbols: &Symbols, definition: Number) {
    // SAFETY: between two bodies only `symbols.handles` could name an instruction, and any entry there abandons a stream.
    unsafe { symbols.symbol(definition).forget_body() }
}
