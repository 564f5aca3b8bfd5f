//! Turns a [`Phrase`] into text, with the messages of one language.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::types::FluentType;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use greenflag_project::truncate_bytes;

use crate::phrase::{Content, Phrase};

/// The `$form` of a message that is not shown through `FORM`.
const PLAIN_FORM: &str = "plain";
const INDENT: &str = "    ";

pub(crate) struct Catalogue(FluentBundle<FluentResource>);

impl Catalogue {
    /// It is parsed on first use.
    pub(crate) fn english() -> &'static Self {
        static ENGLISH: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::parse("en", include_str!("../messages/en.ftl")));
        &ENGLISH
    }

    /// Skips messages with syntax errors. The build script has made sure that the English catalogue has none.
    fn parse(language: &str, source: &str) -> Self {
        let mut bundle = FluentBundle::new_concurrent(language.parse().into_iter().collect());
        // Terminals and Exercism would show Unicode's isolation marks as stray characters.
        bundle.set_use_isolating(false);
        bundle.add_builtins().and_then(|()| bundle.add_function("FORM", in_form)).expect("the names are distinct");
        bundle.add_resource_overriding(FluentResource::try_new(source.to_owned()).unwrap_or_else(|(valid, _)| valid));
        Self(bundle)
    }

    pub(crate) fn render(&'static self, phrase: &Phrase) -> String {
        self.render_in_form(phrase, PLAIN_FORM)
    }

    fn render_in_form(&'static self, phrase: &Phrase, form: &str) -> String {
        match phrase.content() {
            Content::Text(text) => text.clone(),
            Content::Number(number) => number.to_string(),
            Content::Key(key) => (*key).to_owned(),
            Content::Message { id, arguments } => self.render_message(id, arguments, form),
            Content::Joined { parts, separator } => {
                let parts: Vec<_> = parts.iter().map(|part| self.render_in_form(part, form)).collect();
                parts.join(&self.render(separator))
            }
            Content::Indented(phrase) => indented(&self.render_in_form(phrase, form)),
            Content::Truncated { phrase, bytes } => truncate_bytes(&self.render_in_form(phrase, form), *bytes),
        }
    }

    fn render_message(&'static self, id: &str, arguments: &[(&'static str, Phrase)], form: &str) -> String {
        let Some(pattern) = self.0.get_message(id).and_then(|message| message.value()) else { return id.to_owned() };
        let mut variables = FluentArgs::with_capacity(arguments.len() + 1);
        variables.set("form", form);
        for (name, phrase) in arguments {
            let value = match phrase.content() {
                Content::Text(text) => text.into(),
                Content::Number(number) => number.into(),
                Content::Key(key) => (*key).into(),
                _ => FluentValue::Custom(Box::new(InnerPhrase { phrase: phrase.clone(), catalogue: self })),
            };
            variables.set(*name, value);
        }
        let mut errors = Vec::new();
        let text = self.0.format_pattern(pattern, Some(&variables), &mut errors).into_owned();
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        text
    }
}

pub(crate) fn indented(lines: &str) -> String {
    let lines = lines.lines().map(|line| if line.is_empty() { String::new() } else { format!("{INDENT}{line}") });
    lines.collect::<Vec<_>>().join("\n")
}

/// The catalogue's function `FORM($phrase, "form")`. The user's text and numbers are the same in every form.
fn in_form<'a>(arguments: &[FluentValue<'a>], _: &FluentArgs<'_>) -> FluentValue<'a> {
    match arguments {
        [FluentValue::Custom(inner), FluentValue::String(form)] => match (**inner).as_any().downcast_ref() {
            Some(InnerPhrase { phrase, catalogue }) => catalogue.render_in_form(phrase, form).into(),
            None => FluentValue::Error,
        },
        [value, _] => value.clone(),
        _ => FluentValue::Error,
    }
}

/// A phrase in a variable. It stays unrendered until the message around it has chosen a form.
#[derive(Clone)]
struct InnerPhrase {
    phrase: Phrase,
    catalogue: &'static Catalogue,
}

impl FluentType for InnerPhrase {
    fn duplicate(&self) -> Box<dyn FluentType + Send> {
        Box::new(self.clone())
    }

    fn as_string(&self, _: &intl_memoizer::IntlLangMemoizer) -> Cow<'static, str> {
        self.catalogue.render(&self.phrase).into()
    }

    fn as_string_threadsafe(&self, _: &intl_memoizer::concurrent::IntlLangMemoizer) -> Cow<'static, str> {
        self.catalogue.render(&self.phrase).into()
    }
}

impl PartialEq for InnerPhrase {
    fn eq(&self, other: &Self) -> bool {
        self.phrase == other.phrase
    }
}

impl fmt::Debug for InnerPhrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.phrase.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::messages::{Sequence, message};
    use crate::show;

    fn sentence_about(subject: Phrase) -> Phrase {
        let expectation = message!(ShouldEqual { subject, expected: show::quoted("a"), negated: false });
        message!(ExpectationSentence { expectation, ends_in_list: false })
    }

    #[test]
    fn a_catalogue_chooses_word_order_case_and_capitals() {
        let source = r#"
quoted = „{ $text }“
list = { $form ->
    [genitive] der Liste { $name }
   *[plain] die Liste { $name }
}
length-of = die Länge { FORM($value, "genitive") }
should-equal = { $form ->
    [verb-first] sollte { $subject } { $expected } sein
   *[plain] { $subject } sollte { $expected } sein
}
expectation-at-end = Am Ende { FORM($expectation, "verb-first") }
"#;
        let german = Box::leak(Box::new(Catalogue::parse("de", source)));
        let subject = message!(LengthOf { value: message!(List { name: show::quoted("l") }) });
        let expectation = message!(ShouldEqual { subject, expected: 3_u64, negated: false });
        let phrase = message!(ExpectationAtEnd { expectation });
        assert_eq!(german.render(&phrase), "Am Ende sollte die Länge der Liste „l“ 3 sein");
        assert_eq!(Catalogue::english().render(&phrase), r#"At the end, the length of the list "l" should be 3"#);
    }

    #[test]
    fn the_users_text_is_neither_capitalized_nor_read_as_fluent() {
        let subject = message!(AllListsOfSprite { sprite: "the { $form }" });
        assert_eq!(Catalogue::english().render(&sentence_about(subject)), r#"the { $form }'s lists should be "a"."#);
        assert_eq!(Catalogue::english().render(&sentence_about(message!(AllLists))), r#"The lists should be "a"."#);
    }

    #[test]
    fn ordinals_follow_the_languages_rules() {
        let nth = |position: u64| {
            Catalogue::english().render(&message!(NthFromStart { position, sequence: Sequence::Items }))
        };
        let expected = ["first", "third", "4th", "11th", "21st", "22nd", "103rd", "112th"];
        assert_eq!([1, 3, 4, 11, 21, 22, 103, 112].map(nth), expected.map(|nth| format!("the {nth} item")));
    }

    #[test]
    fn the_largest_count_has_a_plural() {
        assert!(Catalogue::english().render(&message!(StepStop { frames: u64::MAX })).ends_with(" frames."));
    }
}
