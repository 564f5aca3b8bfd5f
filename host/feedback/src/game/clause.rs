//! Turns a [`Claim`] into a clause, which the sentence around it puts in the present, in the past or with "should".

use greenflag_decisions::game::{Aspect, Form, Reading, Since, Subject};
use greenflag_decisions::{Finding, Node, Value};

use super::RoleNamer;
use super::claim::{Claim, Fact};
use super::names::of_same_sprite;
use crate::criterion::{Comparison, Relation};
use crate::describe_value::ValueNamer;
use crate::messages::{Change, Order, Speech, Way, message};
use crate::phrase::Phrase;
use crate::show;

/// How many corners of a drawing are named.
const MOST_CORNERS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Clauses<'a> {
    pub roles: RoleNamer<'a>,
    pub values: ValueNamer<'a>,
}

impl Clauses<'_> {
    pub(super) fn claim(self, claim: &Claim<'_>) -> Phrase {
        let each = |parts: &[Claim<'_>]| -> Vec<_> {
            let told = |(index, part): (usize, &Claim<'_>)| match part {
                Claim::All(_) | Claim::Any(_) | Claim::If { .. } => {
                    message!(ClauseInBrackets { clause: self.claim(part) })
                }
                Claim::Fact(fact) if let Some(Claim::Fact(last)) = parts[..index].last() => {
                    self.fact(fact, self.subject_after(fact, Some(last)), &[])
                }
                _ => self.claim(part),
            };
            let mut clauses: Vec<_> = parts.iter().enumerate().map(told).collect();
            // Those about blocks differ only in the patterns below the sentence.
            clauses.dedup();
            clauses
        };
        match claim {
            Claim::Fact(fact) => self.fact(fact, self.subject(fact), &[]),
            Claim::All(parts) => Phrase::joined(each(parts), message!(SeparatorAnd)),
            Claim::Any(parts) => Phrase::joined(each(parts), message!(SeparatorOr)),
            Claim::If { condition, then, otherwise } => {
                let clause = message!(ClauseIf { condition: self.claim(condition), clause: self.claim(then) });
                match **otherwise {
                    Claim::Nothing => clause,
                    _ => message!(ClauseOtherwise { clause, otherwise: self.claim(otherwise) }),
                }
            }
            Claim::Earlier(false, part) => message!(ClauseNewly { clause: self.claim(part) }),
            Claim::Earlier(true, part) => message!(ClauseAlready { clause: self.claim(part) }),
            Claim::Nothing => message!(ClauseUntold),
        }
    }

    pub(super) fn subject(self, fact: &Fact<'_>) -> Phrase {
        self.roles.value(&fact.reading.subject, fact.clones)
    }

    /// With a pronoun, if the fact before it was about the same sprite.
    pub(super) fn subject_after(self, fact: &Fact<'_>, last: Option<&Fact<'_>>) -> Phrase {
        let is_same_node = |last: &&Fact<'_>| fact.clones.zip(last.clones).is_some_and(|(a, b)| std::ptr::eq(a, b));
        let pronoun = match (&fact.reading.subject, last.filter(is_same_node).map(|last| &last.reading.subject)) {
            (Subject::Sprite(_, aspect), Some(Subject::Sprite(_, before))) => {
                of_same_sprite(before).and(of_same_sprite(aspect))
            }
            _ => None,
        };
        pronoun.unwrap_or_else(|| self.subject(fact))
    }

    /// What was so in place of each fact, as clauses in the past.
    pub(super) fn actuals(self, deciding: &[(&Fact<'_>, &Finding)]) -> Vec<Phrase> {
        let (mut actuals, mut told, mut last) = (Vec::new(), Vec::new(), None);
        for &(fact, finding) in deciding {
            let Some(alone) = self.actual(fact, self.subject(fact), finding).filter(|it| !told.contains(it)) else {
                continue;
            };
            told.push(alone);
            actuals.extend(self.actual(fact, self.subject_after(fact, last.replace(fact)), finding));
        }
        actuals
    }

    /// `values` are those of a finding, if there is one.
    pub(super) fn fact(self, fact: &Fact<'_>, subject: Phrase, values: &[Value]) -> Phrase {
        let (comparison, negated) = (fact.comparison(), fact.negated);
        let constant = comparison.expected.and_then(|side| side.node.constant()).filter(|_| fact.choices.len() == 1);
        let is = |text: &str| {
            matches!(comparison.relation, Relation::Equal) && constant.and_then(Value::text).as_deref() == Some(text)
        };
        if let Some(clause) = self.yes_or_no(fact.reading, subject.clone(), negated != is("false")) {
            return clause;
        }
        let expected = self.expected(fact, values);
        let clause = match (&fact.reading.subject, &fact.reading.form) {
            (what, Form::Difference(_)) => {
                let number = constant.and_then(Value::number);
                let (way, negated) = match (comparison.relation, number) {
                    (Relation::Equal | Relation::Near(_) | Relation::RoundsTo, Some(number))
                        if is_exact(comparison) =>
                    {
                        return since(changed_by(what, subject, number, negated), &fact.reading.form);
                    }
                    (Relation::Order(Order::Above), Some(0.0)) => (Some(Way::Up), negated),
                    (Relation::Order(Order::Below), Some(0.0)) => (Some(Way::Down), negated),
                    (Relation::Order(Order::AtMost), Some(0.0)) => (Some(Way::Up), !negated),
                    (Relation::Order(Order::AtLeast), Some(0.0)) => (Some(Way::Down), !negated),
                    _ => (None, negated),
                };
                match way {
                    _ if is_position(what) => message!(ClauseMovesBy { subject, expected, negated }),
                    Some(way) => message!(ClauseGoes { subject, way, negated }),
                    None => message!(ClauseChangesBy { subject, expected, negated }),
                }
            }
            (what, _) if let Some(speech) = speech(what) => match comparison.relation {
                _ if is("") && negated => {
                    message!(ClauseSays { subject, speech, expected: message!(SomethingSaid), negated: false })
                }
                _ if is("") => message!(ClauseSays { subject, speech, expected: message!(NothingSaid), negated }),
                _ => message!(ClauseSays { subject, speech, expected, negated }),
            },
            _ => message!(ClauseIs { subject, expected, negated }),
        };
        since(clause, &fact.reading.form)
    }

    /// The clause for a reading that is true or false.
    fn yes_or_no(self, reading: &Reading, subject: Phrase, negated: bool) -> Option<Phrase> {
        Some(match (&reading.subject, &reading.form) {
            (what, form @ Form::Changed(_)) if is_position(what) => {
                since(message!(ClauseMoves { subject, negated }), form)
            }
            (_, form @ Form::Changed(_)) => since(message!(ClauseChanges { subject, negated }), form),
            (Subject::Sprite(_, Aspect::Visible), _) => message!(ClauseShown { subject, negated }),
            (Subject::Sprite(_, Aspect::Touching(place, _)), _) => {
                message!(ClauseTouches { subject, place: self.roles.place(place), negated })
            }
            (Subject::Sprite(_, Aspect::Facing(place)), _) => {
                message!(ClauseFaces { subject, place: self.roles.place(place), negated })
            }
            (Subject::ListContains(_, item), _) => message!(ClauseHas { subject, expected: show::text(item), negated }),
            (Subject::Stopped, _) => message!(ClauseStops { subject, negated }),
            (Subject::IsAsking, _) => message!(ClauseAsks { subject, negated }),
            (Subject::Sound(_, name), _) => {
                let sound = name
                    .as_ref()
                    .map_or_else(|| message!(AnySound), |name| message!(NamedSound { name: show::quoted(name) }));
                message!(ClausePlays { subject, sound, negated })
            }
            (Subject::Broadcast { message, is_awaited, .. }, _) => {
                let name = message.as_ref().map_or_else(|| message!(AnyMessage), |name| show::quoted(name));
                let name = if *is_awaited { message!(AwaitedMessage { name }) } else { name };
                message!(ClauseBroadcasts { subject, name, negated })
            }
            (Subject::PenPath(corners), _) => {
                let named =
                    corners.iter().take(MOST_CORNERS).map(|corner| message!(InBrackets { value: point(*corner) }));
                let path = named.reduce(|first, second| message!(OneThenAnother { first, second }))?;
                let path = if corners.len() > MOST_CORNERS { message!(ThenMore { first: path }) } else { path };
                message!(ClauseIs { subject, expected: message!(ExpectedPath { path }), negated })
            }
            (Subject::Blocks(..), _) => message!(ClauseHas { subject, expected: message!(BlocksBelow), negated }),
            (Subject::Changes { roles, names }, _) => {
                let except: Vec<_> = roles
                    .iter()
                    .map(|role| self.roles.role(role))
                    .chain(names.iter().map(|name| show::plain(name)))
                    .take(12)
                    .collect();
                let expected = message!(LikeStarter { exceptions: except.len(), except: show::enumeration(except) });
                message!(ClauseIs { subject, expected, negated })
            }
            _ => return None,
        })
    }

    /// What follows "is", as in "above 5".
    fn expected(self, fact: &Fact<'_>, values: &[Value]) -> Phrase {
        let comparison = fact.comparison();
        let name = |comparison: &Comparison<'_>| {
            comparison.expected.map_or_else(|| message!(UnnamedValue), |side| self.values.name(side.node))
        };
        let mut value = Phrase::joined(fact.choices.iter().map(|(_, it)| name(it)), message!(SeparatorOr));
        if let Some(number) = multiple_of(comparison) {
            return message!(ExpectedMultiple { value: show::value(number) });
        }
        if let Some(found) = comparison
            .compared_value(values)
            .filter(|_| comparison.expected.is_some_and(|it| it.node.constant().is_none()))
        {
            value = message!(ValueWithOrigin { value: rounded(found), origin: value });
        }
        match comparison.relation {
            Relation::Order(order) if matches!(fact.reading.form, Form::Difference(_)) => {
                message!(ExpectedAmount { value, order })
            }
            Relation::Order(order) => message!(ExpectedInOrder { value, order }),
            Relation::Near(tolerance) if !is_exact(comparison) => {
                message!(ExpectedNear { value, tolerance: self.values.name(tolerance) })
            }
            Relation::ContainsText => message!(ExpectedPart { value }),
            Relation::FitsPattern => message!(ExpectedPattern { value }),
            _ => value,
        }
    }

    /// What was so in place of the fact, as a clause in the past.
    pub(super) fn actual(self, fact: &Fact<'_>, subject: Phrase, finding: &Finding) -> Option<Phrase> {
        let (Reading { subject: what, form }, found) = (fact.reading, fact.comparison().found_value(&finding.values)?);
        if let (Subject::Changes { .. }, [kind, sprite, script]) = (what, found.items()) {
            let [sprite, script] = [sprite, script].map(|text| show::quoted(&text.text().unwrap_or_default()));
            return Some(message!(ActualChange { change: change(&kind.text()?)?, sprite, script }));
        }
        if let (Subject::PenPath(corners), [kind, numbers @ ..]) = (what, found.items()) {
            let numbers: Vec<_> = numbers.iter().filter_map(Value::number).collect();
            return Some(match (&*kind.text()?, &numbers[..]) {
                ("corner", &[index, x, y]) => message!(ActualCorner { sides: index as u64, place: point([x, y]) }),
                ("corners", &[count]) => {
                    message!(ActualSides {
                        sides: (count as u64).saturating_sub(1),
                        goes_on: count as usize > corners.len()
                    })
                }
                _ => message!(ActualGap),
            });
        }
        if found.items().is_empty() && matches!(what, Subject::Changes { .. }) {
            return Some(message!(ActualNoChange));
        }
        let without_moment = Reading {
            subject: what.clone(),
            form: if let Form::Changed(_) = form { Form::Changed(Since::Baseline) } else { Form::Value },
        };
        let is_false = found.text().as_deref() == Some("false");
        Some(match (form, speech(what)) {
            _ if matches!(what, Subject::Blocks(..)) => message!(ActualBlocks { negated: is_false }),
            _ if let Some(clause) = self.yes_or_no(&without_moment, subject.clone(), is_false) => clause,
            (Form::Difference(_), _) => changed_by(what, subject, rounded_number(found.number()?), false),
            (_, Some(speech)) if found.text()?.is_empty() => {
                message!(ClauseSays { subject, speech, expected: message!(NothingSaid), negated: false })
            }
            (_, Some(speech)) => message!(ClauseSays { subject, speech, expected: show::value(found), negated: false }),
            _ => message!(ClauseIs { subject, expected: rounded(found), negated: false }),
        })
    }
}

fn point(place: [f64; 2]) -> Phrase {
    // Adding 0 takes the minus off a zero.
    let [x, y] = place.map(|number| show::number(number.round() + 0.0));
    message!(Point { x, y })
}

fn changed_by(what: &Subject, subject: Phrase, number: f64, negated: bool) -> Phrase {
    let amount = show::number(number.abs());
    match (is_position(what), number == 0.0) {
        (true, true) => message!(ClauseMoves { subject, negated: !negated }),
        (true, false) => message!(ClauseMovesBy { subject, expected: amount, negated }),
        (false, true) => message!(ClauseChanges { subject, negated: !negated }),
        (false, false) => {
            message!(ClauseGoesBy { subject, way: if number > 0.0 { Way::Up } else { Way::Down }, amount, negated })
        }
    }
}

fn since(clause: Phrase, form: &Form) -> Phrase {
    match form {
        Form::Difference(Since::PreviousFrame) | Form::Changed(Since::PreviousFrame) => {
            message!(ClauseInOneFrame { clause })
        }
        Form::Difference(Since::Mark(mark)) | Form::Changed(Since::Mark(mark)) => {
            message!(ClauseSinceMark { clause, mark: show::quoted(mark) })
        }
        _ => clause,
    }
}

fn is_position(subject: &Subject) -> bool {
    matches!(subject, Subject::Sprite(_, Aspect::Position))
}

fn speech(subject: &Subject) -> Option<Speech> {
    match subject {
        Subject::Sprite(_, Aspect::Says | Aspect::Bubble) => Some(Speech::Say),
        Subject::Sprite(_, Aspect::Thinks) => Some(Speech::Think),
        _ => None,
    }
}

/// Whether its tolerance, if it has one, is too small to see.
fn is_exact(comparison: &Comparison<'_>) -> bool {
    let Relation::Near(tolerance) = comparison.relation else { return true };
    tolerance.constant().and_then(Value::number).is_some_and(|tolerance| tolerance <= 0.01)
}

/// The number, if this is what `multiple_of` stands for.
fn multiple_of<'a>(comparison: &Comparison<'a>) -> Option<&'a Value> {
    let Node::Mul { l, r } = &**comparison.expected?.node else { return None };
    r.constant().filter(|_| matches!(&**l, Node::Round { v } if matches!(**v, Node::Truediv { .. })))
}

/// Nobody can see a thousandth of a step.
fn rounded(value: &Value) -> Phrase {
    if let Value::Number(number) = value { show::number(rounded_number(*number)) } else { show::value(value) }
}

fn rounded_number(number: f64) -> f64 {
    if (0.01..1e9).contains(&number.abs()) { (number * 100.0).round() / 100.0 } else { number }
}

fn change(kind: &str) -> Option<Change> {
    Some(match kind {
        "sprite-added" => Change::SpriteAdded,
        "sprite-removed" => Change::SpriteRemoved,
        "script-added" => Change::ScriptAdded,
        "script-removed" => Change::ScriptRemoved,
        "script-changed" => Change::ScriptChanged,
        "costumes-changed" => Change::CostumesChanged,
        "sounds-changed" => Change::SoundsChanged,
        _ => return None,
    })
}

/// The blocks that the claim's patterns ask for, each as a paragraph to put below its sentence.
pub(super) fn patterns(claim: &Claim<'_>) -> Vec<Phrase> {
    match claim {
        Claim::Fact(fact) => Vec::from_iter(pattern(fact)),
        Claim::All(parts) => parts.iter().flat_map(patterns).collect(),
        Claim::Any(parts) => {
            let choices = parts.iter().map(patterns).filter(|choice| !choice.is_empty());
            choices.collect::<Vec<_>>().join(&message!(OrTheseBlocks))
        }
        Claim::If { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().flat_map(|it| patterns(it)).collect()
        }
        Claim::Earlier(_, part) => patterns(part),
        Claim::Nothing => Vec::new(),
    }
}

pub(super) fn pattern(fact: &Fact<'_>) -> Option<Phrase> {
    let Subject::Blocks(_, pattern) = &fact.reading.subject else { return None };
    Some(Phrase::from(&*crate::harmless_lines(pattern.text().trim_end())).indented())
}
