//! The comments that say what scripts cannot: `//Sprite:`, `//Variable:` and the like.

use super::error::{Failure, Span, shown};
use super::marks::Role;
use super::mistake::{Mistake, SettingType};
use super::phrase::{Item, ItemKind, Phrase};
use super::{Budget, lexer, suggestions};
use crate::text::STAGE;
use crate::text::escape::unescape;
use crate::text::tokens::{is_space, single_spaced, typed_value};
use crate::{RotationStyle, Scalar, Sound, Target};

pub(super) enum Directive {
    Stage,
    Sprite(String),
    Variable { name: String, value: Scalar, shown: bool },
    List { name: String, items: Vec<Scalar>, shown: bool },
    Costume(String),
    Sound(Sound),
    State(Vec<Setting>),
}

/// One `key = value` of a `//State:` line.
pub(super) struct Setting {
    key: String,
    value: Scalar,
    span: Span,
}

/// Reads the comment that starts at byte `start`, just after the `//`. `None` is an ordinary comment.
pub(super) fn read(line: &str, start: usize, budget: &mut Budget<'_>) -> Result<Option<Directive>, Failure> {
    let Some((keyword, rest)) = line[start..].split_once(':') else {
        return Ok(None);
    };
    let rest = rest.trim_start_matches(is_space);
    let rest_at = line.len() - rest.len();
    let raw_name = || lexer::take_until(rest, starts_comment).trim_end_matches(is_space);
    let mut declaration = || Declaration::read(line, rest_at, budget);
    Ok(Some(match keyword.trim_matches(is_space).to_ascii_lowercase().as_str() {
        "sprite" if raw_name().eq_ignore_ascii_case(STAGE) => Directive::Stage,
        "stage" if rest.is_empty() => Directive::Stage,
        "sprite" => Directive::Sprite(name(raw_name())),
        "costume" | "backdrop" => Directive::Costume(name(raw_name())),
        "variable" => {
            let Declaration { name, mut values, shown, span } = declaration()?;
            if values.len() > 1 {
                return Err(Mistake::SeveralValues.at(&span));
            }
            Directive::Variable { name, value: values.pop().unwrap_or(Scalar::Number(0.0)), shown }
        }
        "list" => {
            let Declaration { name, values, shown, .. } = declaration()?;
            Directive::List { name, items: values, shown }
        }
        "sound" => Directive::Sound(declaration()?.into_sound()?),
        "state" => Directive::State(settings(line, &lexer::lex(line, rest_at, budget)?.0)?),
        _ => return Ok(None),
    }))
}

fn name(raw: &str) -> String {
    unescape(&single_spaced(raw)).into_owned()
}

/// A name may hold `//`, as in a web address, but not after a space.
fn starts_comment(character: char, rest: &str) -> bool {
    is_space(character) && rest[character.len_utf8()..].starts_with("//")
}

/// `name = values :: shown`, of which only the name is needed.
struct Declaration {
    name: String,
    values: Vec<Scalar>,
    shown: bool,
    span: Span,
}

impl Declaration {
    fn read(line: &str, start: usize, budget: &mut Budget<'_>) -> Result<Self, Failure> {
        let ends_name =
            |character, rest: &str| character == '=' || rest.starts_with("::") || starts_comment(character, rest);
        let raw = lexer::take_until(&line[start..], ends_name);
        let end = start + raw.len();
        let (phrase, _) = lexer::lex(line, end + usize::from(line[end..].starts_with('=')), budget)?;
        let values = phrase.items.iter().filter(|item| item.word() != Some(",")).map(value);
        let values = values.collect::<Result<_, _>>()?;
        Ok(Self { name: name(raw), values, shown: phrase.marks.role == Some(Role::Shown), span: phrase.span })
    }

    fn into_sound(self) -> Result<Sound, Failure> {
        match self.values[..] {
            [] => Ok(Sound::silence(self.name, 0.0)),
            [Scalar::Number(seconds)] if (0.0..=Sound::MAX_SECONDS).contains(&seconds) => {
                Ok(Sound::silence(self.name, seconds))
            }
            _ => Err(Mistake::BadSoundLength.at(&self.span)),
        }
    }
}

fn value(item: &Item<'_>) -> Result<Scalar, Failure> {
    let value = match &item.kind {
        ItemKind::Text(text) => Some(Scalar::from(text.as_ref())),
        ItemKind::Number("") => Some(Scalar::from("")),
        ItemKind::Number(number) => typed_value(number),
        ItemKind::Word(word) => typed_value(word.trim_end_matches(',')),
        ItemKind::Typed(value) => Some(value.clone()),
        ItemKind::Block(phrase) => phrase.name().and_then(|name| typed_value(&name)),
        ItemKind::SquareMenu(_) | ItemKind::RoundMenu(_) | ItemKind::EmptyCondition => None,
    };
    value.ok_or_else(|| Mistake::BadSavedValue.at(&item.span))
}

fn settings(line: &str, phrase: &Phrase<'_>) -> Result<Vec<Setting>, Failure> {
    let mut settings = Vec::new();
    let (mut key, mut start) = (Vec::new(), None);
    for item in &phrase.items {
        let Some(word) = item.word() else {
            let span = start.take().unwrap_or(item.span.start)..item.span.end;
            settings.push(Setting { key: std::mem::take(&mut key).join(" "), value: value(item)?, span });
            continue;
        };
        for word in word.split(['=', ',']).filter(|word| !word.is_empty()) {
            let span = *start.get_or_insert(item.span.start)..item.span.end;
            if let Some(value) = typed_value(word) {
                settings.push(Setting { key: std::mem::take(&mut key).join(" "), value, span });
                start = None;
            } else {
                key.push(word.to_lowercase());
            }
        }
    }
    match start.map(|start| start..phrase.span.end) {
        None => Ok(settings),
        Some(span) => Err(Mistake::SettingWithoutValue(shown(&line[span.clone()])).at(&span)),
    }
}

impl Setting {
    pub(super) fn apply(&self, target: &mut Target, is_stage: bool) -> Result<(), Failure> {
        const KEYS: [&str; 11] = [
            "costume",
            "volume",
            "tempo",
            "x",
            "y",
            "direction",
            "size",
            "visible",
            "draggable",
            "rotation style",
            "layer",
        ];
        let placement = &mut target.placement;
        match (self.key.as_str(), is_stage) {
            ("costume" | "backdrop", _) => target.costume = self.costume(target)?,
            ("volume", _) => target.volume = self.number()?,
            ("tempo", true) => target.tempo = self.number()?,
            ("x", false) => placement.x = self.number()?,
            ("y", false) => placement.y = self.number()?,
            ("direction", false) => placement.direction = self.number()?,
            ("size", false) => placement.size = self.number()?,
            ("layer", false) => placement.layer = self.number()? as i64,
            ("visible", false) => placement.visible = self.boolean()?,
            ("draggable", false) => placement.draggable = self.boolean()?,
            ("rotation style" | "rotation", false) => {
                placement.rotation_style = RotationStyle::from_name(&self.value.to_string())
                    .ok_or_else(|| self.needs(SettingType::RotationStyle))?;
            }
            (key, _) => {
                let mistake = if KEYS.contains(&key) {
                    Mistake::MisplacedSetting { key: shown(key), is_stage }
                } else {
                    let alternatives = suggestions::alternatives(key, KEYS.into());
                    Mistake::UnknownSetting { key: shown(key), is_stage, alternatives }
                };
                return Err(mistake.at(&self.span));
            }
        }
        Ok(())
    }

    fn number(&self) -> Result<f64, Failure> {
        // Printing a number would lose the sign of -0.
        let number =
            if let Scalar::Number(number) = self.value { Some(number) } else { self.value.to_string().parse().ok() };
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| self.needs(SettingType::Number))
    }

    fn boolean(&self) -> Result<bool, Failure> {
        self.value.to_string().parse().map_err(|_| self.needs(SettingType::Boolean))
    }

    fn costume(&self, target: &Target) -> Result<usize, Failure> {
        let index = match &self.value {
            Scalar::Number(number) => (*number as usize).checked_sub(1).filter(|index| *index < target.costumes.len()),
            Scalar::Text(name) => target.costumes.iter().position(|costume| costume.name == *name),
            Scalar::Bool(_) => None,
        };
        index.ok_or_else(|| self.needs(SettingType::Costume))
    }

    fn needs(&self, needs: SettingType) -> Failure {
        Mistake::BadSetting { key: shown(&self.key), needs }.at(&self.span)
    }

    pub(super) fn key(&self) -> &str {
        &self.key
    }
}
