"""Prints the dice-cup spec: random numbers, catches, hooks and points in flags."""

from collections.abc import Callable

from bast3st import BLOCKCOUNT, LIST, OUTPUT, Bast3StSpec, Category, all_of, err, send_error, send_info, send_warning
from bast3st.actions import set_flag
from bast3st.decisions import FLAGS, NEVER_FULFILLED, RANDOMS, Action, Criterion, Value, concat, if_then_else

SEED = 7


def last_words() -> Value:
    """An empty say only takes the bubble down."""
    return if_then_else(OUTPUT.last.trim() == "", OUTPUT.from_end1(2), OUTPUT.last)


def speaks() -> Criterion:
    """OUTPUT holds thoughts too."""
    blocks = BLOCKCOUNT["opcode", "looks_say"] + BLOCKCOUNT["opcode", "looks_sayforsecs"]
    return (blocks > 0).with_failure_explaination("Use a say block.")


def rolled(dice: int) -> Criterion:
    return (RANDOMS.length == dice).with_failure_explaination("Use pick random once for each die.")


def says_total(dice: int) -> Criterion:
    """Comparing with the numbers that were drawn makes a test hold for any seed."""
    in_range: Criterion = all_of(RANDOMS.sum() >= dice, RANDOMS.sum() <= 6 * dice)
    return all_of(rolled(dice), in_range, last_words().contains_only_this_number(RANDOMS.sum()), speaks())


def uses_fair_dice(dice: int) -> Criterion:
    """With enough dice, every face comes up, and so does any that should not be there."""
    faces = concat(*(RANDOMS[die] for die in range(dice)))
    fair: Criterion = all_of(faces.matches(f"^[1-6]{{{dice}}}$"), *(faces.contains_text(face) for face in "123456"))
    return all_of(says_total(dice), fair.with_failure_explaination("Roll each die with pick random (1) to (6)."))


def keeps_rolls(dice: int) -> Criterion:
    rolls = LIST("rolls")
    return all_of(rolled(dice), rolls.length == dice, *(rolls[die] == RANDOMS[die] for die in range(dice)))


def adds_up_the_list(dice: int) -> Criterion:
    """Only numbers that reach what a test reads are counted, so this one has to read both."""
    return all_of(keeps_rolls(dice), says_total(dice))


def add_throw(
    category: Category, title: str, dice: int, check: Callable[[int], Criterion], points: int, old_rolls: int = 0
) -> None:
    # Without the catches, a missing list or a silent sprite would be an error with no advice.
    no_list: Action = send_error('Make a list called "rolls", spelt exactly like that.')
    silence: Action = send_error("Say the total at the end.")
    advised = check(dice).catch(err.missing_list, fallback=NEVER_FULFILLED, action=no_list)
    test = category.new_test(
        title,
        input=[dice],
        random_generation=SEED,
        # As an earlier throw would leave them, under the usual names.
        initial_variables={"total": 9, "sum": 9},
        initial_lists={"rolls": [6] * old_rolls} if old_rolls else None,
        criterion=advised.catch(err.collection, fallback=NEVER_FULFILLED, action=silence),
    )
    test.run_action(set_flag("points", title, value=0), order="before-main")
    earned = check(dice).catch(err.missing_list | err.collection, fallback=NEVER_FULFILLED)
    test.if_criterion_then(earned, set_flag("points", title, value=points))


def build() -> Bast3StSpec:
    spec = Bast3StSpec("Dice cup")
    spec.if_criterion_then(
        BLOCKCOUNT["opcode", "operator_random"] > 1,
        send_warning("One pick random block inside a loop can roll all the dice."),
        order="before-all-categories",
    )

    total = spec.new_category("The total")
    add_throw(total, "one die", 1, says_total, points=1)
    add_throw(total, "five dice", 5, says_total, points=2)
    add_throw(total, "forty dice show every face from 1 to 6", 40, uses_fair_dice, points=1)

    the_list = spec.new_category("The list")
    add_throw(the_list, "every roll is kept", 4, keeps_rolls, points=3)
    add_throw(the_list, "old rolls are cleared", 2, keeps_rolls, points=3, old_rolls=3)
    add_throw(the_list, "the total is of the rolls in the list", 6, adds_up_the_list, points=0)

    spec.run_action(send_info(concat("You earned ", FLAGS["points"].sum(), " of 10 points.")))
    return spec


if __name__ == "__main__":
    print(build().to_json(indent=2))
