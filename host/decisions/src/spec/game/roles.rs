//! Roles: a spec's own names for sprites, variables and lists, whatever a project calls them.

use std::cmp::Ordering;
use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;

use super::written::{KEYWORDS, WrittenPlace, WrittenRole};
use super::{Place, Which};
use crate::spec::error::quoted;
use crate::{NameKind, SpecError, composed};

const MOST_ROLES: usize = 200;
const MOST_WORDS: usize = 50;
const COLOR_WORDS: [&str; 12] =
    ["black", "gray", "grey", "white", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"];
const PLACE_WORDS: [&str; 4] = ["edge", "mouse", "flag", "stage"];

/// It dereferences to its definition. Copies are cheap.
#[derive(Clone, Debug)]
pub struct Role(Arc<Definition>);

#[derive(Debug)]
pub struct Definition {
    /// Its place among the spec's roles.
    pub index: usize,
    pub name: String,
    pub kind: NameKind,
    pub(crate) search: Search,
    pub which: Option<Which>,
}

/// How a role's sprite or data is found.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Search {
    /// By the role's very name.
    Exact,
    /// The words are in small letters.
    Words { words: Vec<String>, global: bool, by_name_only: bool },
    /// It stands for every sprite.
    Everyone,
}

impl Role {
    pub fn is_everyone(&self) -> bool {
        self.search == Search::Everyone
    }

    /// Whether its name is the project's own, and not just the spec's.
    pub fn is_exact(&self) -> bool {
        self.search == Search::Exact
    }

    /// Whether a name in small letters contains one of its words.
    pub(crate) fn fits(&self, name: &str) -> bool {
        self.words().iter().any(|word| name.contains(word))
    }

    /// Those that a fitting name contains.
    pub fn words(&self) -> &[String] {
        if let Search::Words { words, .. } = &self.search { words } else { &[] }
    }
}

impl Deref for Role {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.0
    }
}

impl PartialEq for Role {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Eq for Role {}

impl PartialOrd for Role {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Role {
    fn cmp(&self, other: &Self) -> Ordering {
        self.index.cmp(&other.index)
    }
}

/// The declared roles, and then those that stand for the exact names in conditions.
#[derive(Default)]
pub(super) struct Roles {
    pub(super) all: Vec<Role>,
    declared: usize,
}

impl Roles {
    pub(super) fn declare(written: IndexMap<String, WrittenRole>) -> Result<Self, SpecError> {
        let mut roles = Self::default();
        for (name, role) in written {
            let path = format!("roles.{name}");
            roles.declare_one(name, role).map_err(|error| error.at(path))?;
        }
        Ok(Self { declared: roles.all.len(), ..roles })
    }

    fn declare_one(&mut self, name: String, role: WrittenRole) -> Result<Role, SpecError> {
        if KEYWORDS.contains(&&*name) || PLACE_WORDS.contains(&&*name.to_lowercase()) || name.starts_with('#') {
            let error = SpecError::new(format!("{} has a meaning of its own in steps.", quoted(&name)));
            return Err(error.suggesting("Give the role another name."));
        }
        let (kind, words) = match (role.sprite, role.variable, role.list) {
            (Some(words), None, None) => (NameKind::Sprite, words),
            (None, Some(words), None) => (NameKind::Variable, words),
            (None, None, Some(words)) => (NameKind::List, words),
            _ => return Err(SpecError::new(r#"A role needs exactly one of "sprite", "variable" and "list"."#)),
        };
        let words: Vec<_> = words.split('|').map(|word| composed(word.trim()).to_lowercase()).collect();
        SpecError::check_limit(words.len(), MOST_WORDS, "words")?;
        if words.iter().any(String::is_empty) {
            return Err(
                SpecError::new("An empty word fits every name.").suggesting(r#"Write words as in "bowl|basket"."#)
            );
        }
        self.add(name, kind, Search::Words { words, global: role.global, by_name_only: role.by_name_only }, role.which)
    }

    fn add(&mut self, name: String, kind: NameKind, search: Search, which: Option<Which>) -> Result<Role, SpecError> {
        SpecError::check_limit(self.all.len() + 1, MOST_ROLES, "roles and names")?;
        Ok(self.all.push_mut(Role(Arc::new(Definition { index: self.all.len(), name, kind, search, which }))).clone())
    }

    /// The role for a name that is spelt out, or for [`Search::Everyone`].
    pub(super) fn implied(&mut self, name: &str, kind: NameKind, search: Search) -> Result<Role, SpecError> {
        match self.all.iter().find(|role| role.name == name && role.kind == kind && role.search == search) {
            Some(role) => Ok(role.clone()),
            None => self.add(name.to_owned(), kind, search, None),
        }
    }

    pub(super) fn declared(&self, name: &str) -> Option<Role> {
        self.all[..self.declared].iter().find(|role| role.name == name).cloned()
    }

    /// `others` are the words that could stand in the same place.
    pub(super) fn named(&self, name: &str, others: &[&str]) -> Result<Role, SpecError> {
        self.declared(name).ok_or_else(|| {
            let declared = &self.all[..self.declared];
            let known: Vec<_> = declared.iter().map(|role| &*role.name).chain(others.iter().copied()).collect();
            let error = SpecError::new(format!("Unknown role {}.", quoted(name)));
            match crate::nearest(name, known) {
                Some(near) => error.suggesting(format!("Did you mean \"{near}\"?")),
                None => error.suggesting(format!(
                    r#"Add it to the spec's "roles", as in {0}: {{"sprite": {0}}}."#,
                    quoted(name)
                )),
            }
        })
    }

    pub(super) fn sprite(&self, name: &str, others: &[&str]) -> Result<Role, SpecError> {
        let role = self.named(name, others)?;
        if role.kind != NameKind::Sprite {
            return Err(SpecError::new(format!("{} is a {}, not a sprite.", quoted(name), role.kind.word())));
        }
        Ok(role)
    }

    pub(super) fn written_place(&self, place: &WrittenPlace) -> Result<Place, SpecError> {
        let name = match place {
            WrittenPlace::Object(point) => return Ok(Place::Point([point.x, point.y])),
            WrittenPlace::Text(name) => name.as_str(),
        };
        match (name, name.strip_prefix('#')) {
            ("edge", _) => Ok(Place::Edge),
            ("mouse", _) => Ok(Place::Pointer),
            (_, Some(digits)) => {
                let is_color = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
                let [_, color @ ..] =
                    u32::from_str_radix(digits, 16).ok().filter(|_| is_color).map(u32::to_be_bytes).ok_or_else(
                        || {
                            SpecError::new(format!("{} is not a colour.", quoted(name)))
                                .suggesting(r##"Write one as in "#ff0000"."##)
                        },
                    )?;
                Ok(Place::Color(color))
            }
            _ if self.declared(name).is_none() && COLOR_WORDS.contains(&name) => {
                let error = SpecError::new(format!("{} is neither a role nor a colour's code.", quoted(name)));
                Err(error
                    .suggesting(r##"Write a colour as in "#ff0000", with the value that the project's picture has."##))
            }
            _ => self.sprite(name, &["edge", "mouse"]).map(Place::Role),
        }
    }
}
