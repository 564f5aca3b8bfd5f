//! The code page of a zip's names. Windows packs them in its own, and the zip does not say which that is.

use std::str::FromStr;

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

/// What Windows uses for a zip's names in much of the world.
const COMMON: [(u16, &str); 7] = [
    (866, "Cyrillic"),
    (932, "Japanese"),
    (720, "Arabic"),
    (852, "Central European"),
    (936, "Chinese"),
    (949, "Korean"),
    (737, "Greek"),
];

/// One that is known, by its number on Windows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CodePage(u16);

impl CodePage {
    /// It has the letters of the zip standard's own code page, and more of them in place of its line drawings.
    pub(crate) const WESTERN: Self = Self(850);

    pub(super) fn decode(self, bytes: &[u8]) -> String {
        match (DECODING_TABLE_CP_MAP.get(&self.0), codepage::to_encoding(self.0)) {
            (Some(table), _) => table.decode_string_lossy(bytes),
            (None, encoding) => {
                encoding.unwrap_or(encoding_rs::UTF_8).decode_without_bom_handling(bytes).0.into_owned()
            }
        }
    }
}

impl FromStr for CodePage {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let by_name = || Encoding::for_label(text.as_bytes()).and_then(codepage::from_encoding);
        let number = text.to_lowercase().trim_start_matches("cp").parse().ok().or_else(by_name);
        let is_known = |number: &u16| {
            DECODING_TABLE_CP_MAP.contains_key(number)
                || codepage::to_encoding(*number).is_some_and(Encoding::is_ascii_compatible)
        };
        number.filter(is_known).map(Self).ok_or("give a code page's number, such as 866, 932 or 720")
    }
}

/// Shows one of the zip's names in each common code page, so that the teacher can tell which is right.
pub(super) fn advice(zip: &str, name: &[u8]) -> String {
    const LETTERS: usize = 30;
    let start = name.iter().take_while(|byte| byte.is_ascii()).count();
    let word = &name[name[..start].iter().rposition(|byte| b"/\\_ ".contains(byte)).map_or(0, |at| at + 1)..];
    let sample = |page: CodePage| format!("{:?}", greenflag_project::truncate_chars(&page.decode(word), LETTERS));
    let choices =
        COMMON.map(|(number, script)| format!("\n  --zip-names {number}  {}, {script}", sample(CodePage(number))));
    format!(
        "{zip} does not say which alphabet its names are in. They are read as Western European, as in {}. If that is \
         wrong, add the option that shows the name properly:{}",
        sample(CodePage::WESTERN),
        choices.concat()
    )
}
