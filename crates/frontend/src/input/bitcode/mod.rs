//! Reads bitcode. That of the next release of LLVM is first rewritten, and any newer is refused.

mod attributes;
mod bits;
mod downgrade;
mod records;
mod stream;

use std::rc::Rc;

use spirv_llc_mir::Diagnostic;

use self::records::{Refusal, block};
use self::stream::{Block, Entry};
use super::format::{BITCODE_MAGIC, WRAPPER_MAGIC};
use super::reader::{Bodies, Context, OwnedModule};
use super::release::{self, NEXT_RELEASE, OWN_RELEASE};

pub(super) fn parse(context: &Context, bitcode: &[u8], bodies: Bodies) -> Result<OwnedModule, Diagnostic> {
    let stream = stream_of(bitcode);
    let version = llvm_of(stream).unwrap_or_default();
    let read =
        |bitcode: &[u8]| OwnedModule::from_bitcode(context, bitcode, bodies).map_err(|text| reason(&text));
    match release::major(&version) {
        None | Some(..=OWN_RELEASE) => read(bitcode).map_err(|reason| damaged(&reason)),
        Some(NEXT_RELEASE) => {
            let refuse = |what: &str| {
                Diagnostic::error(format!("the bitcode is from LLVM {version}, and {what}"))
                    .with_help(release::use_own_release())
            };
            let rewritten = downgrade::downgrade(BITCODE_MAGIC, stream).map_err(|refusal| match refusal {
                Refusal::Damaged => damaged("a block cannot be decoded"),
                Refusal::Uses(what) => refuse(&format!("uses {what}, which LLVM {OWN_RELEASE} lacks")),
            })?;
            context.note_next_release();
            let module = read(&rewritten)
                .map_err(|reason| refuse(&format!("LLVM {OWN_RELEASE} cannot read it: {reason}")))?;
            // This intrinsic has become overloaded. No other that a kernel can use has changed its name.
            if let Some(intrinsic) = module.symbol(b"llvm.returnaddress.p0") {
                intrinsic.set_name(b"llvm.returnaddress");
            }
            Ok(module)
        }
        Some(_) => {
            let message = format!(
                "the bitcode is from LLVM {version}, and the newest that can be read is {NEXT_RELEASE}"
            );
            Err(Diagnostic::error(message)
                .with_help(format!("compile the source with LLVM {NEXT_RELEASE} or older")))
        }
    }
}

fn damaged(reason: &str) -> Diagnostic {
    Diagnostic::error(format!("the bitcode is damaged or cut short: {reason}"))
}

/// What LLVM's `message` says after the name of the buffer.
fn reason(message: &str) -> String {
    let reason = message.split_once("error: ").map_or(message, |(_, reason)| reason);
    reason.lines().next().unwrap_or_default().to_owned()
}

/// How the bytes of a module are shared out.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) definitions: usize,
    pub(super) body_bytes: usize,
    /// The size of the metadata and constants that any function may use.
    pub(super) shared_bytes: usize,
}

/// The outline of the module in `bitcode`, unless that is damaged. This skips over each body at once.
pub(super) fn outline(bitcode: &[u8]) -> Option<Outline> {
    let mut top = Block::top_level(stream_of(bitcode)).entries(Rc::default());
    let mut entries = loop {
        let Entry::Block(block) = top.next()? else { return None };
        if block.id == block::MODULE {
            break block.entries(Rc::default());
        }
    };
    let mut outline = Outline::default();
    loop {
        match entries.next()? {
            Entry::Block(Block { id: block::FUNCTION, contents, .. }) => {
                outline.definitions += 1;
                outline.body_bytes += contents.len();
            }
            Entry::Block(Block { id: block::METADATA | block::CONSTANTS, contents, .. }) => {
                outline.shared_bytes += contents.len();
            }
            Entry::End => return Some(outline),
            _ => {}
        }
    }
}

/// What follows the magic number.
fn stream_of(bitcode: &[u8]) -> &[u8] {
    unwrap(bitcode).and_then(|bare| bare.strip_prefix(BITCODE_MAGIC)).unwrap_or_default()
}

/// The bitcode without the wrapper that it has for some targets.
fn unwrap(bytes: &[u8]) -> Option<&[u8]> {
    if !bytes.starts_with(WRAPPER_MAGIC) {
        return Some(bytes);
    }
    let word = |index: usize| Some(u32::from_le_bytes(*bytes.get(4 * index..)?.first_chunk()?) as usize);
    bytes.get(word(2)?..)?.get(..word(3)?)
}

/// The version of LLVM that wrote `stream`, such as `22.1.8`, if the writer says that it is LLVM.
fn llvm_of(stream: &[u8]) -> Option<String> {
    let Entry::Block(first) = Block::top_level(stream).entries(Rc::default()).next()? else { return None };
    let mut entries = Some(first).filter(|first| first.id == block::IDENTIFICATION)?.entries(Rc::default());
    while let Entry::Abbreviation(_) = entries.next()? {}
    let name: String = entries.record.iter().skip(1).map(|&byte| char::from(byte as u8)).collect();
    name.strip_prefix("LLVM").map(str::to_owned)
}

#[cfg(test)]
mod tests;
