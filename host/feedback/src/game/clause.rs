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
            parts.iter().enumerate().map(told).collect()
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
            Claim::Newly(part) => message!(ClauseNewly { clause: self.claim(part) }),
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
            (Subject::Broadcast(name), _) => message!(ClauseBroadcasts { subject, name: show::quoted(name), negated }),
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
        Claim::All(parts) | Claim::Any(parts) => parts.iter().flat_map(patterns).collect(),
        Claim::If { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().flat_map(|it| patterns(it)).collect()
        }
        Claim::Newly(part) => patterns(part),
        Claim::Nothing => Vec::new(),
    }
}

pub(super) fn pattern(fact: &Fact<'_>) -> Option<Phrase> {
    let Subject::Blocks(_, pattern) = &fact.reading.subject else { return None };
    Some(Phrase::from(&*crate::harmless_lines(pattern.text().trim_end())).indented())
}
