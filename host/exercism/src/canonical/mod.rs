//! Exercism's canonical data as Scratch tests, by one convention for all exercises. `docs/track.md` states it.

mod cases;
mod error;
mod expected;
mod inputs;
mod not_data;
mod selection;
mod tests_toml;
mod text;

pub use error::{DataError, Misfit};
pub(crate) use expected::Expected;
use indexmap::IndexMap;
pub(crate) use inputs::{Signature, Slot};

use self::cases::Case;
use self::selection::Selection;
use crate::Limits;

/// The list in which a solution leaves a result of several values.
pub(crate) const RESULT_LIST: &str = "result";

/// The tests that one `canonical-data.json` gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Suite {
    pub(crate) tests: Vec<Test>,
    /// One for each property that has a test.
    pub(crate) signatures: Vec<Signature>,
    /// Whether the property's name is the first answer.
    pub(crate) names_property: bool,
    left_out: Vec<LeftOut>,
    unsolvable: Vec<Misfit>,
    tests_toml: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Test {
    pub(crate) title: String,
    pub(crate) uuid: Option<String>,
    pub(crate) answers: Vec<String>,
    pub(crate) lists: Vec<(String, Vec<String>)>,
    pub(crate) expected: Expected,
}

/// A case that gives no test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    pub title: String,
    pub reason: String,
}

impl Suite {
    /// From the texts of `canonical-data.json` and, if the exercise has one, `.meta/tests.toml`.
    pub fn new(data: &str, tests_toml: Option<&str>, limits: &Limits) -> Result<Self, DataError> {
        Self::with_additional(data, None, tests_toml, limits)
    }

    /// The same, and then the track's own cases in that form, but for those whose input is there already.
    pub fn with_additional(
        data: &str,
        additional: Option<&str>,
        tests_toml: Option<&str>,
        limits: &Limits,
    ) -> Result<Self, DataError> {
        let cases = cases::read(data, additional, limits)?;
        // Cases that are left out count too, so that taking one in later breaks no learner's solution.
        let names_property = cases.iter().any(|case| case.property != cases[0].property);
        let selection = Selection::new(&cases, tests_toml)?;
        let (kept, left_out) = selection.split(&cases);
        if kept.is_empty() {
            return Err(DataError::NoCases(left_out.into_iter().next()));
        }

        let mut misfits = Vec::new();
        let mut signatures: Vec<Signature> = Vec::new();
        let mut fitting = Vec::new();
        let unsolvable = kept.iter().filter_map(|case| Some(Misfit::new(case, selection::unsuited(case)?))).collect();
        let properties = cases.iter().map(|case| case.property.as_str()).collect();
        let maps = inputs::maps(kept.iter().map(|case| &case.input));
        for case in kept {
            let map = case.input.keys().find(|name| maps.contains(name.as_str()));
            let objection = map.map(|name| format!("its input {name:?} is a map, and Scratch has no maps"));
            let objection = objection.or_else(|| not_data::objection(case, &properties));
            match objection.map_or_else(|| fit(case, &mut signatures, limits), Err) {
                Ok((given, expected)) => fitting.push((case, given, expected)),
                Err(reason) => misfits.push(Misfit::new(case, reason)),
            }
        }
        if !misfits.is_empty() {
            return Err(DataError::Misfits(misfits));
        }

        // Only now are the signatures whole: a late case may have an input that earlier ones lack.
        let tests = fitting.into_iter().map(|(case, given, expected)| {
            let signature = signatures.iter().find(|signature| signature.property == case.property);
            let (answers, lists) = signature.map(|signature| signature.arrange(&given)).unwrap_or_default();
            let answers = names_property.then(|| case.property.clone()).into_iter().chain(answers).collect();
            Test { title: case.title.clone(), uuid: case.uuid.clone(), answers, lists, expected }
        });
        let (tests, tests_toml) = (tests.collect(), tests_toml::write(&cases, &selection));
        Ok(Self { tests, signatures, names_property, left_out, unsolvable, tests_toml })
    }

    pub fn test_count(&self) -> usize {
        self.tests.len()
    }

    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// The cases that `tests.toml` keeps, though the convention would leave them out.
    pub fn unsolvable(&self) -> &[Misfit] {
        &self.unsolvable
    }

    /// A `tests.toml` that lists every case, so that `configlet sync` takes in none that is left out here.
    pub(crate) fn tests_toml(&self) -> &str {
        &self.tests_toml
    }

    /// The lists that the tests fill, each with the first slot that says most about its items.
    pub(crate) fn input_lists(&self) -> IndexMap<&str, &Slot> {
        let mut lists = IndexMap::new();
        for (name, slot) in self.signatures.iter().flat_map(|signature| &signature.slots) {
            if slot.is_list() && lists.get(name.as_str()).is_none_or(|known| *known == &Slot::List) {
                lists.insert(name.as_str(), slot);
            }
        }
        lists
    }

    pub(crate) fn uses_result_list(&self) -> bool {
        self.tests.iter().any(|test| test.expected.is_list())
    }
}

/// Reads a case's two halves, and widens its property's signature to hold its inputs.
fn fit(case: &Case, signatures: &mut Vec<Signature>, limits: &Limits) -> Result<(inputs::Given, Expected), String> {
    let given = inputs::flatten(&case.input)?;
    let expected = Expected::new(&case.expected)?;
    match signatures.iter().position(|signature| signature.property == case.property) {
        Some(index) => signatures[index].widen(&given, limits)?,
        None if signatures.len() == limits.case_inputs => {
            return Err(format!("the data has more than {} properties", limits.case_inputs));
        }
        None => signatures.push(Signature::new(&case.property, &given, limits)?),
    }
    Ok((given, expected))
}
