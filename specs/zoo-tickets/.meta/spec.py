"""Prints the zoo-tickets spec: alternatives, hooks, points in flags and a block limit."""

from bast3st import BLOCKCOUNT, OUTPUT, Bast3StSpec, Category, all_of, send_info, send_warning
from bast3st.actions import set_flag
from bast3st.decisions import FLAGS, Action, Criterion, Value, concat, if_then_else

ADULT_PRICE = 12
CHILD_PRICE = 5
GROUP_SIZE = 10
GROUP_DISCOUNT = 20
BLOCK_LIMIT = 25

# As an earlier visit would leave them, under the usual names.
LEFT_OVER: dict = {"price": 17, "total": 17}

# Adults and children, by title. Each visit is worth a point.
FAMILIES = {
    "two adults and three children": (2, 3),
    "one person short of a group": (2, 7),
    "nine adults": (9, 0),
    "a child alone": (0, 1),
}
GROUPS = {
    "the smallest group": (3, 7),
    "a school class": (2, 26),
    "ten adults": (10, 0),
    "five of each": (5, 5),
    "eleven people": (7, 4),
    "a coach party": (23, 38),
}


def full_price(adults: int, children: int) -> int:
    return adults * ADULT_PRICE + children * CHILD_PRICE


def price(adults: int, children: int) -> int:
    return full_price(adults, children) - (GROUP_DISCOUNT if adults + children >= GROUP_SIZE else 0)


def last_words() -> Value:
    """An empty say only takes the bubble down."""
    return if_then_else(OUTPUT.last.trim() == "", OUTPUT.from_end1(2), OUTPUT.last)


def speaks() -> Criterion:
    """OUTPUT holds thoughts too."""
    blocks = BLOCKCOUNT["opcode", "looks_say"] + BLOCKCOUNT["opcode", "looks_sayforsecs"]
    return (blocks > 0).with_failure_explaination("Use a say block.")


def says_price(adults: int, children: int) -> Criterion:
    """The sentence may show its working, but may not offer other prices to choose from."""
    right, full = price(adults, children), full_price(adults, children)
    working = {right, full, adults, children, adults + children, adults * ADULT_PRICE, children * CHILD_PRICE}
    working |= {ADULT_PRICE, CHILD_PRICE, GROUP_SIZE, GROUP_DISCOUNT}
    guesses = {price(*visit) for visit in (FAMILIES | GROUPS).values()}
    guesses |= {price(children, adults), abs(full - GROUP_DISCOUNT)}
    others = "|".join(str(guess) for guess in sorted(guesses - working))
    one_price = last_words().matches(rf"(^|\D)({others})(\D|$)").negate()
    return all_of(
        last_words().contains_this_number(right), one_price.with_failure_explaination("Say only one price."), speaks()
    )


def add_visit(category: Category, title: str, adults: int, children: int) -> None:
    """Adds a test that passes, and earns its point, whichever question comes first."""
    correct = says_price(adults, children)
    award = set_flag("points", title, value=1)

    test = category.new_test(title, input=[adults, children], initial_variables=LEFT_OVER, criterion=correct)
    test.run_action(set_flag("points", title, value=0), order="before-main")
    test.if_criterion_then(correct, award)
    if adults + children >= GROUP_SIZE:
        reminder: Action = send_warning(f"A group of {GROUP_SIZE} or more pays {GROUP_DISCOUNT} coins less.")
        forgot = last_words().contains_this_number(full_price(adults, children))
        test.if_criterion_then(forgot, reminder, order="before-alternatives")

    swapped = test.new_alternative_test(
        "children first", input=[children, adults], initial_variables=LEFT_OVER, criterion=correct
    )
    swapped.if_criterion_then(correct, award)


def build() -> Bast3StSpec:
    spec = Bast3StSpec("Zoo tickets")
    spec.set_block_count_limit(BLOCK_LIMIT, f"Try to manage with at most {BLOCK_LIMIT} blocks.")

    for name, visits in (("Families", FAMILIES), ("Groups", GROUPS)):
        category = spec.new_category(name)
        for title, (adults, children) in visits.items():
            add_visit(category, title, adults, children)

    spec.run_action(send_info(concat("You earned ", FLAGS["points"].sum(), " of 10 points.")))
    return spec


if __name__ == "__main__":
    print(build().to_json(indent=2))
