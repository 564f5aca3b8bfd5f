//! Turns the conditions of steps into criteria.

mod criteria;
mod sprites;

use std::cell::Cell;
use std::sync::Arc;

use greenflag_project::{Pattern, Scalar};
use serde_json::Value as Json;

use self::criteria::{all_of, any_of, has_no_items, is, negated, plays};
pub(super) use self::criteria::{for_role, holds};
use super::steps::TestLowering;
use super::written::{
    Blocks, Condition, ConditionKeys, KEYWORDS, ListCondition, Name, SpriteCondition, Unchanged, WrittenPlace,
};
use super::{Aspect, ForRole, Form, Place, Reading, Role, RoleValue, Search, Since, Subject, Which};
use crate::eval::syntax_error;
use crate::node::Constant;
use crate::spec::error::quoted;
use crate::spec::expect::{Expected, Numbers, clauses_for};
use crate::spec::reader::read_part;
use crate::{NameKind, Node, Operand, SpecError, Value};

type Result<T> = std::result::Result<T, SpecError>;

const MOST_NESTING: usize = 8;
const MOST_CORNERS: usize = 500;
/// What a `read-role` node can read of a sprite.
const PROPERTIES: [(&str, Aspect); 11] = [
    ("speed", Aspect::Speed),
    ("x", Aspect::X),
    ("y", Aspect::Y),
    ("direction", Aspect::Direction),
    ("size", Aspect::Size),
    ("costume", Aspect::Costume),
    ("costume_number", Aspect::CostumeNumber),
    ("layer", Aspect::Layer),
    ("bubble", Aspect::Bubble),
    ("clones", Aspect::Clones),
    ("count", Aspect::Count),
];

impl TestLowering<'_, '_> {
    /// `which` is what a sprite's role means here, unless the condition or the role says otherwise.
    pub(super) fn condition(&mut self, condition: &Condition, which: Which) -> Result<Operand> {
        let criterion = self.nested(condition, which, 0)?;
        self.linker.link(&criterion)?;
        for node in Operand::reachable([&criterion]) {
            self.game.count(1)?;
            match &**node {
                Node::ReadRole(value) => self.resolve(value)?,
                Node::Regex { pattern, .. } if let Some(pattern) = pattern.constant().and_then(Value::text) => {
                    self.game.count(pattern.len() / 4)?;
                    if let Some(cause) = syntax_error(&pattern) {
                        return Err(SpecError::new(format!("{} is no regular expression: {cause}.", quoted(&pattern))));
                    }
                }
                Node::Network(_) => return Err(SpecError::new("A step cannot use the network.")),
                _ if node
                    .selection()
                    .is_some_and(|(source, _)| source.is_from_run() || source == crate::Source::Input) =>
                {
                    let error = SpecError::new("A node in a step cannot read the end of the run.");
                    return Err(error.suggesting(r#"Use {"op": "read-role", "role": "cat", "property": "x"}."#));
                }
                _ => {}
            }
        }
        Ok(criterion)
    }

    /// Gives a written `read-role` its meaning, and notes what any such node needs.
    fn resolve(&mut self, value: &RoleValue) -> Result<()> {
        if value.role.is_empty() && value.reading.get().is_some() {
            return Ok(());
        }
        let role = self.used(self.game.roles.named(&value.role, &[])?);
        let known = PROPERTIES.map(|(name, _)| name);
        let subject = match (role.kind, value.property.as_deref()) {
            (NameKind::Sprite, property) => {
                let found = PROPERTIES.into_iter().find(|(name, _)| Some(*name) == property);
                Subject::Sprite(
                    role,
                    found.ok_or_else(|| SpecError::unknown("property", property.unwrap_or(""), &known))?.1,
                )
            }
            (NameKind::Variable, None) => Subject::Variable(role),
            (NameKind::List, None) => {
                self.needs.list_items.insert(role.clone());
                Subject::ListItems(role)
            }
            (_, Some(_)) => return Err(SpecError::new(r#"Only a sprite has a "property"."#)),
        };
        let form = value.at.as_deref().map(|mark| self.mark(mark)).transpose()?.map_or(Form::Value, Form::At);
        value.reading.get_or_init(|| Reading { subject, form });
        Ok(())
    }

    fn nested(&mut self, Condition(json): &Condition, which: Which, depth: usize) -> Result<Operand> {
        SpecError::check_limit(depth, MOST_NESTING, "conditions inside one another")?;
        let keys: ConditionKeys = read_part(json)?;
        let mut clauses = Vec::new();
        for (name, json) in json.as_object().into_iter().flatten().filter(|(key, _)| !KEYWORDS.contains(&key.as_str()))
        {
            let role = self.game.roles.named(name, &KEYWORDS);
            clauses.push(role.and_then(|role| self.of_role(role, json, which)).map_err(|error| error.inside(name))?);
        }
        for (key, kind, named) in [
            ("sprites", NameKind::Sprite, &keys.sprites),
            ("variables", NameKind::Variable, &keys.variables),
            ("lists", NameKind::List, &keys.lists),
        ] {
            for (name, json) in named {
                let role = self.game.roles.implied(name, kind, Search::Exact)?;
                clauses.push(self.of_role(role, json, which).map_err(|error| error.inside(name).inside(key))?);
            }
        }
        self.of_the_project(&keys, &mut clauses)?;

        let mut inner =
            |key: &str, condition, which| self.nested(condition, which, depth + 1).map_err(|error| error.inside(key));
        for (key, conditions, combined) in [("any", &keys.any, any_of as fn(_) -> _), ("all", &keys.all, all_of)] {
            let Some(conditions) = conditions else { continue };
            let parts = conditions.iter().enumerate().map(|(index, it)| inner(&format!("{key}[{index}]"), it, which));
            clauses.push(combined(parts.collect::<Result<_>>()?).map_err(|error: SpecError| error.inside(key))?);
        }
        clauses.extend(keys.not.as_ref().map(|not| inner("not", not, Which::Any).map(negated)).transpose()?);
        match (&keys.condition, &keys.then, &keys.otherwise) {
            (None, None, None) => {}
            (Some(condition), Some(then), otherwise) => {
                let (i, t) = (inner("if", condition, Which::Any)?, inner("then", then, which)?);
                let e = otherwise.as_ref().map(|otherwise| inner("else", otherwise, which)).transpose()?;
                let e = e.unwrap_or_else(|| Node::SpecialCrit { v: Constant::Fulfilled, fexp: None }.into());
                clauses.push(Node::Cifte { i, t, e, fexp: None }.into());
            }
            _ => return Err(SpecError::new(r#""if" and "then" go together, and "else" needs both."#)),
        }
        all_of(clauses)
    }

    fn of_the_project(&mut self, keys: &ConditionKeys, clauses: &mut Vec<Operand>) -> Result<()> {
        if let Some(says) = &keys.says {
            let role = self.game.roles.implied("", NameKind::Sprite, Search::Everyone).map(|role| self.used(role))?;
            let which = if matches!(says, Expected::Boolean(false)) { Which::Every } else { Which::Any };
            let criterion = self.text("says", Subject::Sprite(role.clone(), Aspect::Says), says)?;
            clauses.push(for_role(role, which, criterion));
        }
        clauses.extend(match &keys.asks {
            Some(Expected::Boolean(asks)) => Some(holds(Subject::IsAsking, *asks)),
            Some(question) => Some(self.value("asks", &Subject::Question, question, Numbers::Printed)?),
            None => None,
        });
        clauses.extend(keys.sound.as_ref().map(|sound| plays(None, sound)));
        clauses.extend(self.broadcasts(None, [keys.broadcast.as_ref(), keys.broadcast_and_wait.as_ref()]));
        clauses.extend(keys.pen_path.as_deref().map(|corners| self.pen_path(corners)).transpose()?);
        clauses.extend(keys.blocks.as_ref().map(|blocks| self.blocks(None, blocks)).transpose()?);
        clauses.extend(keys.unchanged.as_ref().map(|unchanged| self.unchanged(unchanged)).transpose()?);
        clauses.extend(keys.stopped.map(|stopped| holds(Subject::Stopped, stopped)));
        for (key, subject, expected, numbers) in [
            ("seconds", Subject::Seconds, &keys.seconds, Numbers::Measured),
            ("backdrop", Subject::Backdrop, &keys.backdrop, Numbers::Printed),
            ("pen_lines", Subject::PenLines, &keys.pen_lines, Numbers::Counted),
        ] {
            clauses.extend(expected.as_ref().map(|expected| self.value(key, &subject, expected, numbers)).transpose()?);
        }
        Ok(())
    }

    fn of_role(&mut self, role: Role, json: &Json, which: Which) -> Result<Operand> {
        let role = self.used(role);
        match role.kind {
            NameKind::Variable => self.value("", &Subject::Variable(role), &read_part(json)?, Numbers::Counted),
            NameKind::List => self.of_list(&role, read_part(json)?),
            NameKind::Sprite => {
                let condition: SpriteCondition = read_part(json)?;
                self.reads_changes.set(false);
                let criterion = self.of_sprite(&role, &condition, 0)?;
                let chosen = condition.which.or(role.which);
                Ok(Node::ForRole(Box::new(ForRole {
                    role,
                    which: chosen.unwrap_or(which),
                    stays_with_one: chosen.is_none(),
                    visible: condition.visible,
                    reads_changes: self.reads_changes.get(),
                    earlier: (condition.newly != condition.already).then_some(condition.already),
                    criterion,
                }))
                .into())
            }
        }
    }

    fn of_list(&mut self, role: &Role, condition: ListCondition) -> Result<Operand> {
        if !matches!(&condition, ListCondition::Object(keys) if keys.contains.is_none()) {
            self.needs.list_items.insert(role.clone());
        }
        let items = || Operand::from(Reading { subject: Subject::ListItems(role.clone()), form: Form::Value });
        match condition {
            ListCondition::List(wanted) => {
                Ok(Node::EqualLists { l: items(), r: Operand::literal(Value::array(wanted)), within: None, fexp: None }
                    .into())
            }
            ListCondition::Object(keys) => {
                let length = keys
                    .length
                    .map(|it| self.value("length", &Subject::ListLength(role.clone()), &it, Numbers::Counted));
                let contains = keys
                    .contains
                    .map(|item| holds(Subject::ListContains(role.clone(), Scalar::from(item).to_string()), true));
                all_of(length.transpose()?.into_iter().chain(contains).collect())
            }
        }
    }

    /// For `broadcast` and `broadcast_and_wait`.
    fn broadcasts(&mut self, sender: Option<&Role>, names: [Option<&Name>; 2]) -> Vec<Operand> {
        let clauses = names.into_iter().zip([false, true]).filter_map(|(name, is_awaited)| {
            let (message, wanted) = name?.split();
            self.needs.messages.extend(message.clone());
            Some(holds(Subject::Broadcast { sender: sender.cloned(), message, is_awaited }, wanted))
        });
        clauses.collect()
    }

    fn pen_path(&mut self, corners: &[(f64, f64)]) -> Result<Operand> {
        if !(2..=MOST_CORNERS).contains(&corners.len()) {
            return Err(SpecError::new(format!("A path has from 2 to {MOST_CORNERS} corners.")).at("pen_path"));
        }
        self.game.count(corners.len())?;
        self.needs.reads_pen_path = true;
        Ok(has_no_items(Subject::PenPath(corners.iter().map(|&corner| corner.into()).collect())))
    }

    fn blocks(&mut self, role: Option<Role>, blocks: &Blocks) -> Result<Operand> {
        let text = match blocks {
            Blocks::Text(text) => text.clone(),
            Blocks::List(lines) => lines.join("\n"),
        };
        self.game.count(text.len() / 4)?;
        let pattern = Pattern::parse(&text)
            .map_err(|error| SpecError::new(format!("These blocks cannot be read: {error}.")).at("blocks"))?;
        Ok(holds(Subject::Blocks(role, pattern.into()), true))
    }

    fn unchanged(&mut self, unchanged: &Unchanged) -> Result<Operand> {
        let (except, wanted) = match unchanged {
            Unchanged::Boolean(wanted) => (&[][..], *wanted),
            Unchanged::Object(exceptions) => (&exceptions.except[..], true),
        };
        self.game.count(except.len())?;
        let (mut roles, mut names) = (Vec::new(), Vec::new());
        for name in except {
            match self.game.roles.declared(name).filter(|role| role.kind == NameKind::Sprite) {
                Some(role) => roles.push(self.used(role)),
                None => names.push(name.clone()),
            }
        }
        let none = has_no_items(Subject::Changes { roles, names });
        Ok(if wanted { none } else { negated(none) })
    }

    /// For a bubble, where `true` is any text and `false` is none.
    fn text(&mut self, key: &str, subject: Subject, expected: &Expected) -> Result<Operand> {
        let Expected::Boolean(has_text) = expected else {
            return self.value(key, &subject, expected, Numbers::Printed);
        };
        let is_empty = is(Reading { subject, form: Form::Value }.into(), "");
        Ok(if *has_text { negated(is_empty) } else { is_empty })
    }

    fn value(&self, key: &str, subject: &Subject, expected: &Expected, numbers: Numbers) -> Result<Operand> {
        let reads_changes: &Cell<bool> = &self.reads_changes;
        let reading = |form: Form| {
            if let Form::Difference(since) | Form::Changed(since) = &form {
                reads_changes.set(true);
                if let Since::Mark(name) = since {
                    self.mark(name)?;
                }
            }
            Ok(Reading { subject: subject.clone(), form }.into())
        };
        clauses_for(&reading, expected, numbers).and_then(all_of).map_err(|error| error.inside(key))
    }

    fn mark(&self, name: &str) -> Result<Arc<str>> {
        self.marks.iter().find(|mark| ***mark == *name).cloned().ok_or_else(|| {
            let error = SpecError::new(format!("No earlier step marks {}.", quoted(name)));
            error.suggesting(format!(r#"Add {{"mark": {}}} at that moment."#, quoted(name)))
        })
    }

    pub(super) fn used(&mut self, role: Role) -> Role {
        self.needs.roles.insert(role.clone());
        role
    }

    pub(super) fn place(&mut self, place: &WrittenPlace) -> Result<Place> {
        self.game.roles.written_place(place).inspect(|place| self.needs.add_place(place))
    }
}
