//! Turns each message of the English catalogue into a struct with a field for each of its variables.
//!
//! The compiler then refuses a message that is missing or unused, and arguments that don't fit their message.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Messages<'a> = BTreeMap<&'a str, &'a Pattern<&'a str>>;
type Keys<'a> = BTreeSet<&'a str>;

const CATALOGUE: &str = "messages/en.ftl";
const PLURAL_CATEGORIES: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={CATALOGUE}");
    let code = generate(&fs::read_to_string(CATALOGUE)?).map_err(|error| format!("{CATALOGUE}: {error}"))?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("messages.rs"), code)?)
}

fn generate(source: &str) -> Result<String> {
    let resource = fluent_syntax::parser::parse_runtime(source).map_err(|(_, errors)| {
        let lines = errors.iter().map(|error| source.bytes().take(error.pos.start).filter(|byte| *byte == b'\n'));
        format!("syntax errors in the lines {:?}", lines.map(|breaks| breaks.count() + 1).collect::<Vec<_>>())
    })?;
    let mut messages = Messages::new();
    for entry in &resource.body {
        let Entry::Message(message) = entry else { return Err("terms are not supported".into()) };
        let id = message.id.name;
        let pattern = message.value.as_ref().filter(|_| message.attributes.is_empty());
        if messages.insert(id, pattern.ok_or(format!("{id} has attributes, which are not supported"))?).is_some() {
            return Err(format!("{id} is defined twice").into());
        }
    }

    let mut reader = Reader { messages: &messages, uses: Uses::default(), variables: BTreeMap::new(), path: vec![] };
    let mut signatures = Vec::new();
    for id in messages.keys() {
        reader.message(id).map_err(|error| format!("{id}: {error}"))?;
        signatures.push((id, std::mem::take(&mut reader.variables)));
    }
    let uses = reader.uses;
    if let Some(form) = uses.requested_forms.difference(&uses.offered_forms).next() {
        return Err(format!("no message has the form {form}").into());
    }

    let mut code = String::new();
    for (variable, keys) in &uses.keys {
        write_enum(&mut code, variable, keys)?;
    }
    // A message that others refer to is a part of them, and Rust has no use for it.
    for (id, variables) in signatures.iter().filter(|(id, _)| !uses.referenced.contains(*id)) {
        write_struct(&mut code, id, variables)?;
    }
    Ok(code)
}

/// What a variable has to hold, judged by how its message uses it.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It is only shown.
    Phrase,
    /// It selects by numbers or plural categories.
    Count,
    /// It selects by `yes` and `no`.
    Bool,
    /// It selects by other keys.
    Enum,
}

/// What the catalogue as a whole uses.
#[derive(Default)]
struct Uses<'a> {
    /// The keys of each variable of the kind [`Kind::Enum`].
    keys: BTreeMap<&'a str, Keys<'a>>,
    referenced: Keys<'a>,
    requested_forms: Keys<'a>,
    offered_forms: Keys<'a>,
}

struct Reader<'a> {
    messages: &'a Messages<'a>,
    uses: Uses<'a>,
    /// The variables of the message that is being read, with those of the messages that it refers to.
    variables: BTreeMap<&'a str, Kind>,
    /// The references that led here.
    path: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn message(&mut self, id: &'a str) -> Result<()> {
        if self.path.contains(&id) {
            return Err(format!("{id} refers to itself").into());
        }
        self.path.push(id);
        self.pattern(self.messages.get(id).ok_or(format!("there is no message {id}"))?)?;
        self.path.pop();
        Ok(())
    }

    fn pattern(&mut self, pattern: &'a Pattern<&'a str>) -> Result<()> {
        pattern.elements.iter().try_for_each(|element| match element {
            PatternElement::TextElement { .. } => Ok(()),
            PatternElement::Placeable { expression } => self.expression(expression),
        })
    }

    fn expression(&mut self, expression: &'a Expression<&'a str>) -> Result<()> {
        let (selector, variants) = match expression {
            Expression::Inline(inline) => return self.inline(inline, Kind::Phrase),
            Expression::Select { selector, variants } => (selector, variants),
        };
        let keys = variants.iter().filter_map(|variant| match variant.key {
            VariantKey::Identifier { name } => Some(name).filter(|name| !PLURAL_CATEGORIES.contains(name)),
            VariantKey::NumberLiteral { .. } => None,
        });
        let keys: Keys<'_> = keys.collect();
        match selector {
            InlineExpression::VariableReference { id } if id.name == "form" => self.uses.offered_forms.extend(keys),
            _ if keys.is_empty() => self.inline(selector, Kind::Count)?,
            _ if keys == Keys::from(["yes", "no"]) => self.inline(selector, Kind::Bool)?,
            InlineExpression::VariableReference { id } => {
                // A key that one selection lacks would get the default variant without anyone noticing.
                if *self.uses.keys.entry(id.name).or_insert_with(|| keys.clone()) != keys {
                    return Err(format!("${} has other keys in another selection", id.name).into());
                }
                self.inline(selector, Kind::Enum)?;
            }
            _ => self.inline(selector, Kind::Phrase)?,
        }
        variants.iter().try_for_each(|variant| self.pattern(&variant.value))
    }

    fn inline(&mut self, inline: &'a InlineExpression<&'a str>, kind: Kind) -> Result<()> {
        match inline {
            InlineExpression::StringLiteral { .. } | InlineExpression::NumberLiteral { .. } => Ok(()),
            InlineExpression::Placeable { expression } => self.expression(expression),
            InlineExpression::VariableReference { id } => self.variable(id.name, kind),
            InlineExpression::MessageReference { id, attribute: None } => {
                self.uses.referenced.insert(id.name);
                self.message(id.name)
            }
            InlineExpression::FunctionReference { id, arguments } => match (id.name, arguments.positional.as_slice()) {
                ("NUMBER", [number]) => self.inline(number, Kind::Count),
                ("FORM", [phrase, form]) => {
                    if let InlineExpression::StringLiteral { value } = form {
                        self.uses.requested_forms.insert(value);
                    }
                    self.inline(form, Kind::Phrase)?;
                    self.inline(phrase, Kind::Phrase)
                }
                (name, _) => Err(format!("there is no function {name} with those arguments").into()),
            },
            InlineExpression::MessageReference { .. } | InlineExpression::TermReference { .. } => {
                Err("attributes and terms are not supported".into())
            }
        }
    }

    fn variable(&mut self, name: &'a str, kind: Kind) -> Result<()> {
        // The catalogue sets `$form` itself.
        if name == "form" {
            return Ok(());
        }
        let known = self.variables.entry(name).or_insert(kind);
        match (*known, kind) {
            (Kind::Phrase, Kind::Count) | (Kind::Count, Kind::Phrase) => *known = Kind::Count,
            (earlier, _) if earlier == kind => {}
            _ => return Err(format!("${name} is used in two ways").into()),
        }
        Ok(())
    }
}

fn write_enum(code: &mut String, variable: &str, keys: &Keys<'_>) -> std::fmt::Result {
    let name = camel_case(variable);
    let (mut variants, mut arms) = (String::new(), String::new());
    for key in keys {
        write!(variants, "{}, ", camel_case(key))?;
        write!(arms, "Self::{} => {key:?}, ", camel_case(key))?;
    }
    writeln!(code, "#[derive(Clone, Copy)] pub(crate) enum {name} {{ {variants}}}")?;
    writeln!(code, "impl {name} {{ fn key(self) -> &'static str {{ match self {{ {arms}}} }} }}")
}

fn write_struct(code: &mut String, id: &str, variables: &BTreeMap<&str, Kind>) -> std::fmt::Result {
    let (mut fields, mut arguments) = (String::new(), String::new());
    for (variable, kind) in variables {
        let field = variable.replace('-', "_");
        let (field_type, argument) = match kind {
            Kind::Phrase => ("Phrase".to_owned(), format!("self.{field}")),
            Kind::Count => ("Count".to_owned(), format!("self.{field}.into()")),
            Kind::Bool => ("bool".to_owned(), format!(r#"Phrase::key(if self.{field} {{ "yes" }} else {{ "no" }})"#)),
            Kind::Enum => (camel_case(variable), format!("Phrase::key(self.{field}.key())")),
        };
        write!(fields, "pub {field}: {field_type}, ")?;
        write!(arguments, "({variable:?}, {argument}), ")?;
    }
    let (name, body) = (camel_case(id), format!("Phrase::message({id:?}, vec![{arguments}])"));
    writeln!(code, "pub(crate) struct {name} {{ {fields}}}")?;
    writeln!(code, "impl {name} {{ pub(crate) fn into_phrase(self) -> Phrase {{ {body} }} }}")
}

fn camel_case(id: &str) -> String {
    let words = id.split('-').filter_map(|word| word.split_at_checked(1));
    words.flat_map(|(first, rest)| [first.to_uppercase(), rest.to_owned()]).collect()
}
