//! Points to the block that is at fault, and says what kind of mistake to look for. It never tells the repair.

use greenflag_mutate::{Mistake, Slip};
use greenflag_project::{BlockId, Project};

use crate::block_locations::BlockLocations;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::show;

/// Where a failing project's faults are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    /// They are told with the first test that fails.
    pub bugs: Vec<Bug>,
    pub mistakes: Vec<Mistake>,
}

/// What one of the analyzer's checks has found.
#[derive(Clone, Debug, PartialEq)]
pub struct Bug {
    /// The pointer of its comment.
    pub check: String,
    pub block: Option<BlockId>,
    /// One plain paragraph.
    pub text: String,
}

pub(crate) fn describe_bug(bug: &Bug, project: &Project, locations: &mut BlockLocations<'_>) -> Option<Phrase> {
    pointer(bug.block?, project.line_of(bug.block?), Phrase::from(&*bug.text), locations)
}

pub(crate) fn describe_mistake(
    mistake: &Mistake,
    project: &Project,
    locations: &mut BlockLocations<'_>,
) -> Option<Phrase> {
    let is_cut_off = mistake.slip == Slip::Loose && is_below_a_script(project, mistake.block);
    let (line, advice) = match project.empty_line_above(mistake.block).filter(|_| is_cut_off) {
        Some(line) => (Some(line), message!(SlipEmptyLine)),
        None => (project.line_of(mistake.block), advice(mistake)),
    };
    let advice = if mistake.is_in_several_places { message!(SlipInSeveralPlaces { advice }) } else { advice };
    pointer(mistake.block, line, advice, locations)
}

fn is_below_a_script(project: &Project, top: BlockId) -> bool {
    project.find(top).is_some_and(|(target, script, _)| !std::ptr::eq(script, target.scripts.as_ptr()))
}

fn pointer(block: BlockId, line: Option<usize>, advice: Phrase, locations: &mut BlockLocations<'_>) -> Option<Phrase> {
    let location = locations.find(block)?;
    let blocks = location.line();
    Some(match line {
        Some(line) => message!(PointerToLine { line: line.to_string(), advice, blocks }),
        None => message!(PointerToBlock { location: location.description.clone(), advice, blocks }),
    })
}

fn advice(Mistake { slip, detail, .. }: &Mistake) -> Phrase {
    let (value, name) =
        (|| show::text(detail.as_deref().unwrap_or_default()), || show::quoted(detail.as_deref().unwrap_or_default()));
    match slip {
        Slip::Number => message!(SlipNumber { value: value() }),
        Slip::Sign => message!(SlipSign { value: value() }),
        Slip::Text => message!(SlipText { value: value() }),
        Slip::Color => message!(SlipColor),
        Slip::Spaces => message!(SlipSpaces),
        Slip::FixedValue => message!(SlipFixedValue { value: value() }),
        Slip::TypedName => message!(HintNameTypedAsText { name: name() }),
        Slip::OffByOne => message!(SlipOffByOne),
        Slip::Rounding => message!(SlipRounding),
        Slip::Calculation => message!(SlipCalculation),
        Slip::Comparison => message!(SlipComparison),
        Slip::Boundary if detail.is_some() => message!(SlipBoundaryAt { value: value() }),
        Slip::Boundary => message!(SlipBoundary),
        Slip::AndOr => message!(SlipAndOr),
        Slip::Not => message!(SlipNot),
        Slip::Operands => message!(SlipOperands),
        Slip::Variable => message!(SlipVariable),
        Slip::List => message!(SlipList),
        Slip::PositionOrItem => message!(SlipPositionOrItem),
        Slip::Menu => message!(SlipMenu),
        Slip::StaleAnswer => message!(SlipStaleAnswer),
        Slip::SetOrChange => message!(SlipSetOrChange),
        Slip::OtherBlock => message!(SlipOtherBlock),
        Slip::Branches => message!(SlipBranches),
        Slip::Order => message!(SlipOrder),
        Slip::Nesting => message!(SlipNesting),
        Slip::MissingElse => message!(SlipMissingElse),
        Slip::MissingReset => message!(SlipMissingReset { name: name() }),
        Slip::MissingFreshStart => message!(SlipMissingFreshStart),
        Slip::MissingIncrement => message!(SlipMissingIncrement { name: name() }),
        Slip::MissingStop => message!(SlipMissingStop),
        Slip::MissingForever => message!(SlipMissingForever),
        Slip::MissingWait => message!(SlipMissingWait),
        Slip::MissingSetup => message!(SlipMissingSetup),
        Slip::KeyHat => message!(SlipKeyHat),
        Slip::Extra => message!(SlipExtra),
        Slip::Loose => message!(SlipLoose),
        Slip::Decision => message!(SlipDecision),
        Slip::Source => message!(SlipSource),
    }
}
