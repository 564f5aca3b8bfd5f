//! Turns the conditions of steps into criteria.

use std::cell::Cell;
use std::sync::Arc;

use greenflag_project::{Pattern, Scalar};
use greenflag_vm::{Effect, Watch};
use serde_json::Value as Json;

use super::steps::TestLowering;
use super::written::{
    Blocks, Condition, ConditionKeys, KEYWORDS, ListCondition, Name, Places, SpriteCondition, Unchanged, WrittenPlace,
};
use super::{Aspect, ForRole, Form, Place, Reading, Role, RoleValue, Search, Since, Subject, Which};
use crate::eval::syntax_error;
use crate::node::{Clauses, Comparison, Constant};
use crate::spec::error::quoted;
use crate::spec::expect::{Expected, Numbers, clauses_for, nothing_expected};
use crate::spec::reader::read_part;
use crate::{NameKind, Node, Operand, SpecError, Value};

type Result<T> = std::result::Result<T, SpecError>;

const MOST_NESTING: usize = 8;
const MOST_CORNERS: usize = 500;
const EFFECTS: [(&str, Effect); 7] = [
    ("color", Effect::Color),
    ("fisheye", Effect::Fisheye),
    ("whirl", Effect::Whirl),
    ("pixelate", Effect::Pixelate),
    ("mosaic", Effect::Mosaic),
    ("brightness", Effect::Brightness),
    ("ghost", Effect::Ghost),
];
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
            Some(question) => Some(self.value("asks", Subject::Question, question, Numbers::Printed)?),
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
            clauses.extend(expected.as_ref().map(|expected| self.value(key, subject, expected, numbers)).transpose()?);
        }
        Ok(())
    }

    fn of_role(&mut self, role: Role, json: &Json, which: Which) -> Result<Operand> {
        let role = self.used(role);
        match role.kind {
            NameKind::Variable => self.value("", Subject::Variable(role), &read_part(json)?, Numbers::Counted),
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
                    .map(|it| self.value("length", Subject::ListLength(role.clone()), &it, Numbers::Counted));
                let contains = keys
                    .contains
                    .map(|item| holds(Subject::ListContains(role.clone(), Scalar::from(item).to_string()), true));
                all_of(length.transpose()?.into_iter().chain(contains).collect())
            }
        }
    }

    fn of_sprite(&mut self, role: &Role, condition: &SpriteCondition, depth: usize) -> Result<Operand> {
        SpecError::check_limit(depth, MOST_NESTING, "conditions inside one another")?;
        if condition.lasting.is_some() {
            return Err(SpecError::new(r#""lasting" belongs to the step."#).suggesting(r#"Put it beside "expect"."#));
        }
        if condition.newly && condition.already {
            return Err(SpecError::new(r#""newly" and "already" cannot both hold."#));
        }
        if depth > 0 && (condition.which.is_some() || condition.newly || condition.already) {
            return Err(SpecError::new(r#""which", "newly" and "already" cannot stand inside "any" or "not"."#));
        }
        let of = |aspect| Subject::Sprite(role.clone(), aspect);
        let mut clauses = Vec::from_iter(condition.visible.map(|visible| holds(of(Aspect::Visible), visible)));
        if let Some(places) = &condition.touching {
            let contacts = self.places(places).and_then(|places| {
                any_of(
                    places
                        .into_iter()
                        .map(|place| Ok(holds(of(self.contact(role, place)?), true)))
                        .collect::<Result<_>>()?,
                )
            });
            clauses.push(contacts.map_err(|error| error.inside("touching"))?);
        }
        for (key, aspect, expected, numbers) in [
            ("x", Aspect::X, &condition.x, Numbers::Measured),
            ("y", Aspect::Y, &condition.y, Numbers::Measured),
            ("direction", Aspect::Direction, &condition.direction, Numbers::Measured),
            ("size", Aspect::Size, &condition.size, Numbers::Measured),
            ("costume", Aspect::Costume, &condition.costume, Numbers::Printed),
            ("costume_number", Aspect::CostumeNumber, &condition.costume_number, Numbers::Counted),
            ("layer", Aspect::Layer, &condition.layer, Numbers::Counted),
            ("clones", Aspect::Clones, &condition.clones, Numbers::Counted),
            ("count", Aspect::Count, &condition.count, Numbers::Counted),
        ] {
            clauses
                .extend(expected.as_ref().map(|expected| self.value(key, of(aspect), expected, numbers)).transpose()?);
        }
        for (key, aspect, expected) in [
            ("says", Aspect::Says, &condition.says),
            ("thinks", Aspect::Thinks, &condition.thinks),
            ("bubble", Aspect::Bubble, &condition.bubble),
        ] {
            clauses.extend(expected.as_ref().map(|expected| self.text(key, of(aspect), expected)).transpose()?);
        }
        if let Some(expected) = &condition.moved {
            clauses.push(self.movement(role, Since::Baseline, expected).map_err(|error| error.inside("moved"))?);
        }
        clauses.extend(match &condition.speed {
            Some(expected @ Expected::Boolean(_)) => Some(self.movement(role, Since::PreviousFrame, expected)?),
            Some(expected) => {
                self.reads_changes.set(true);
                Some(self.value("speed", of(Aspect::Speed), expected, Numbers::Measured)?)
            }
            None => None,
        });
        clauses
            .extend(self.broadcasts(Some(role), [condition.broadcast.as_ref(), condition.broadcast_and_wait.as_ref()]));
        self.of_sprite_by_name(role, condition, &mut clauses)?;
        clauses.extend(condition.sound.as_ref().map(|sound| plays(Some(role.clone()), sound)));
        clauses.extend(condition.blocks.as_ref().map(|blocks| self.blocks(Some(role.clone()), blocks)).transpose()?);
        if let Some(choices) = &condition.any {
            let inner = |(index, it)| {
                self.of_sprite(role, it, depth + 1).map_err(|error| error.inside(&format!("any[{index}]")))
            };
            clauses.push(any_of(choices.iter().enumerate().map(inner).collect::<Result<_>>()?)?);
        }
        if let Some(not) = &condition.not {
            clauses.push(negated(self.of_sprite(role, not, depth + 1).map_err(|error| error.inside("not"))?));
        }
        all_of(clauses)
    }

    /// The keys that take a place, an effect or a variable.
    fn of_sprite_by_name(
        &mut self,
        role: &Role,
        condition: &SpriteCondition,
        clauses: &mut Vec<Operand>,
    ) -> Result<()> {
        let of = |aspect| Subject::Sprite(role.clone(), aspect);
        self.reads_changes.update(|reads| reads || !condition.nearer_to.is_empty());
        for (key, aspect, places) in [
            ("distance_to", Aspect::Distance as fn(_) -> _, &condition.distance_to),
            ("nearer_to", Aspect::Approach, &condition.nearer_to),
        ] {
            for (name, expected) in places {
                let aspect = self.point(&WrittenPlace::Text(name.clone())).map(aspect);
                let clause = aspect.and_then(|aspect| self.value(name, of(aspect), expected, Numbers::Measured));
                clauses.push(clause.map_err(|error| error.inside(key))?);
            }
        }
        if let Some(place) = &condition.facing {
            clauses.push(holds(of(Aspect::Facing(self.point(place).map_err(|error| error.inside("facing"))?)), true));
        }
        for (name, expected) in &condition.effects {
            let found = EFFECTS.into_iter().find(|(known, _)| known == name);
            let effect = found.ok_or_else(|| SpecError::unknown("effect", name, &EFFECTS.map(|(known, _)| known)));
            let clause = effect
                .and_then(|(_, effect)| self.value(name, of(Aspect::Effect(effect)), expected, Numbers::Measured));
            clauses.push(clause.map_err(|error| error.inside("effects"))?);
        }
        for (name, expected) in &condition.variables {
            let number = numbered(&mut self.needs.own_variables, (role.clone(), name.clone()), "variables of sprites")?;
            let clause = self.value(name, of(Aspect::OwnVariable(name.clone(), number)), expected, Numbers::Counted);
            clauses.push(clause.map_err(|error| error.inside("variables"))?);
        }
        Ok(())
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

    fn contact(&mut self, role: &Role, place: Place) -> Result<Aspect> {
        if matches!(place, Place::Point(_)) {
            return Err(SpecError::new("A point cannot be touched.").suggesting(r#"Use "x" and "y"."#));
        }
        let number = numbered(&mut self.needs.contacts, (role.clone(), place.clone()), "contacts in one test")?;
        Ok(Aspect::Touching(place, number))
    }

    fn movement(&mut self, role: &Role, since: Since, expected: &Expected) -> Result<Operand> {
        self.reads_changes.set(true);
        let position = |form| Operand::from(Reading { subject: Subject::Sprite(role.clone(), Aspect::Position), form });
        if let Expected::Boolean(has_moved) = expected {
            return Ok(is(position(Form::Changed(since)), *has_moved));
        }
        let distance = |form| match form {
            Form::Value => Ok(position(Form::Difference(since.clone()))),
            _ => Err(SpecError::new("This is a change already, so compare it with a number.")),
        };
        all_of(clauses_for(&distance, expected, Numbers::Measured)?)
    }

    /// For a bubble, where `true` is any text and `false` is none.
    fn text(&mut self, key: &str, subject: Subject, expected: &Expected) -> Result<Operand> {
        let Expected::Boolean(has_text) = expected else { return self.value(key, subject, expected, Numbers::Printed) };
        let is_empty = is(Reading { subject, form: Form::Value }.into(), "");
        Ok(if *has_text { negated(is_empty) } else { is_empty })
    }

    fn value(&self, key: &str, subject: Subject, expected: &Expected, numbers: Numbers) -> Result<Operand> {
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

    fn places(&mut self, places: &Places) -> Result<Vec<Place>> {
        places.all().iter().map(|place| self.place(place)).collect()
    }

    /// A place that has coordinates.
    fn point(&mut self, place: &WrittenPlace) -> Result<Place> {
        match self.place(place)? {
            Place::Edge | Place::Color(_) => Err(SpecError::new(r#"This takes a sprite's role or "mouse"."#)),
            place => Ok(place),
        }
    }
}

/// The item's place in the list, to which it is added if it is new.
fn numbered<T: PartialEq>(list: &mut Vec<T>, item: T, what: &str) -> Result<usize> {
    let number = list.iter().position(|other| *other == item).unwrap_or(list.len());
    list.extend((number == list.len()).then_some(item));
    SpecError::check_limit(list.len(), Watch::MOST, what).map(|()| number)
}

fn plays(role: Option<Role>, sound: &Name) -> Operand {
    let (name, wanted) = sound.split();
    holds(Subject::Sound(role, name), wanted)
}

fn has_no_items(subject: Subject) -> Operand {
    let (l, r) = (Reading { subject, form: Form::Value }.into(), Operand::literal(Value::array::<Value>([])));
    Node::EqualLists { l, r, within: None, fexp: None }.into()
}

pub(super) fn holds(subject: Subject, wanted: bool) -> Operand {
    is(Reading { subject, form: Form::Value }.into(), wanted)
}

fn is(found: Operand, wanted: impl Into<Value>) -> Operand {
    Node::SameValue(Comparison { l: found, r: Operand::literal(wanted), fexp: None }).into()
}

pub(super) fn for_role(role: Role, which: Which, criterion: Operand) -> Operand {
    let stays_with_one = !role.is_everyone();
    let node = ForRole { role, which, stays_with_one, visible: None, reads_changes: false, earlier: None, criterion };
    Node::ForRole(Box::new(node)).into()
}

fn negated(c: Operand) -> Operand {
    Node::Negated { c, fexp: None }.into()
}

fn all_of(clauses: Vec<Operand>) -> Result<Operand> {
    combined(clauses, Node::AllOf)
}

fn any_of(clauses: Vec<Operand>) -> Result<Operand> {
    combined(clauses, Node::AnyOf)
}

fn combined(clauses: Vec<Operand>, node: fn(Clauses) -> Node) -> Result<Operand> {
    match <[Operand; 1]>::try_from(clauses) {
        Ok([only]) => Ok(only),
        Err(none) if none.is_empty() => Err(nothing_expected(r#"{"cat": {"touching": "edge"}}"#)),
        Err(a) => Ok(node(Clauses { a, fexp: None }).into()),
    }
}
