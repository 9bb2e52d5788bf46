//! Text as editors and shells save it, to the bytes that LLVM reads.

/// What DOS tools append to a text file.
const END_OF_FILE: u8 = 0x1a;

/// `bytes` without a byte-order mark, and as UTF-8 if they were UTF-16 or UTF-32.
///
/// Any other text stays as it is, because LLVM's names and strings need not be UTF-8.
pub fn reencode(bytes: Vec<u8>) -> Vec<u8> {
    // Without a mark, the zeros around the first characters tell: IR and options begin with ASCII.
    let mut text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => from_utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => from_utf32(&bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0xff, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0xff, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => bytes,
    };
    let mark = "\u{feff}".as_bytes();
    let marks = text.chunks(mark.len()).take_while(|&chunk| chunk == mark).count();
    text.drain(..marks * mark.len());
    text.pop_if(|last| *last == END_OF_FILE);
    text
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    to_utf8(char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)).map(Result::ok))
}

fn from_utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Vec<u8> {
    to_utf8(bytes.as_chunks().0.iter().copied().map(unit).map(char::from_u32))
}

fn to_utf8(characters: impl Iterator<Item = Option<char>>) -> Vec<u8> {
    characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_encoding_gives_the_same_bytes() {
        let clean = "; é 𝄞\n";
        for text in [clean.to_owned(), format!("\u{feff}{clean}")] {
            let saved: [Vec<u8>; 5] = [
                text.clone().into(),
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
                text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
            ];
            for bytes in saved {
                assert_eq!(reencode(bytes), clean.as_bytes());
            }
        }
    }

    #[test]
    fn other_bytes_are_kept() {
        assert_eq!(reencode(b"@\"\xe9\xff\"".into()), b"@\"\xe9\xff\"");
    }
}
