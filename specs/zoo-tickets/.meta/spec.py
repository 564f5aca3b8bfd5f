"""Prints the zoo-tickets spec: alternatives, hooks, points in flags and a block limit."""

from bast3st import OUTPUT, Bast3StSpec, Category, send_info, send_warning
from bast3st.actions import set_flag
from bast3st.decisions import FLAGS, Action, Criterion, concat

ADULT_PRICE = 12
CHILD_PRICE = 5
GROUP_SIZE = 10
GROUP_DISCOUNT = 20
BLOCK_LIMIT = 25


def says(price: int) -> Criterion:
    return OUTPUT.last.contains_this_number(price)


def add_visit(category: Category, title: str, adults: int, children: int, points: int) -> None:
    """Adds a test that passes, and earns its points, whichever question comes first."""
    full_price = adults * ADULT_PRICE + children * CHILD_PRICE
    is_group = adults + children >= GROUP_SIZE
    correct = says(full_price - GROUP_DISCOUNT if is_group else full_price)
    award = set_flag("points", title, value=points)

    test = category.new_test(title, input=[adults, children], criterion=correct)
    test.run_action(set_flag("points", title, value=0), order="before-main")
    test.if_criterion_then(correct, award)
    if is_group:
        reminder: Action = send_warning(f"A group of {GROUP_SIZE} or more pays {GROUP_DISCOUNT} coins less.")
        test.if_criterion_then(says(full_price), reminder, order="before-alternatives")

    swapped = test.new_alternative_test("children first", input=[children, adults], criterion=correct)
    swapped.if_criterion_then(correct, award)


def build() -> Bast3StSpec:
    spec = Bast3StSpec("Zoo tickets")
    spec.set_block_count_limit(BLOCK_LIMIT, f"Try to manage with at most {BLOCK_LIMIT} blocks.")

    families = spec.new_category("Families")
    add_visit(families, "two adults and three children", adults=2, children=3, points=2)
    add_visit(families, "one person short of a group", adults=2, children=7, points=2)

    groups = spec.new_category("Groups")
    add_visit(groups, "the smallest group", adults=3, children=7, points=3)
    add_visit(groups, "a school class", adults=2, children=26, points=3)

    spec.run_action(send_info(concat("You earned ", FLAGS["points"].sum(), " of 10 points.")))
    return spec


if __name__ == "__main__":
    print(build().to_json(indent=2))
