"""Prints the dice-cup spec: random numbers, catches, hooks and points in flags."""

from collections.abc import Callable

from bast3st import BLOCKCOUNT, LIST, OUTPUT, Bast3StSpec, Category, all_of, err, send_error, send_info, send_warning
from bast3st.actions import set_flag
from bast3st.decisions import FLAGS, NEVER_FULFILLED, RANDOMS, Action, Criterion, concat

SEED = 7


def rolled(dice: int) -> Criterion:
    return (RANDOMS.length == dice).with_failure_explaination("Use pick random once for each die.")


def says_total(dice: int) -> Criterion:
    """Comparing with the numbers that were drawn makes a test hold for any seed."""
    in_range: Criterion = all_of(RANDOMS.sum() >= dice, RANDOMS.sum() <= 6 * dice)
    return all_of(rolled(dice), in_range, OUTPUT.last.contains_only_this_number(RANDOMS.sum()))


def keeps_rolls(dice: int) -> Criterion:
    rolls = LIST("rolls")
    return all_of(rolled(dice), rolls.length == dice, *(rolls[die] == RANDOMS[die] for die in range(dice)))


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
    add_throw(total, "five dice", 5, says_total, points=3)

    the_list = spec.new_category("The list")
    add_throw(the_list, "every roll is kept", 4, keeps_rolls, points=3)
    add_throw(the_list, "old rolls are cleared", 2, keeps_rolls, points=3, old_rolls=3)

    spec.run_action(send_info(concat("You earned ", FLAGS["points"].sum(), " of 10 points.")))
    return spec


if __name__ == "__main__":
    print(build().to_json(indent=2))
