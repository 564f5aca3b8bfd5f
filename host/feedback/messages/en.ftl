### What a learner reads about a test, in English. The syntax is Fluent's: https://projectfluent.org/fluent/guide/
###
### A line break in a message is a line break in the output, so each paragraph is on one line.
###
### A variable holds a number, a key to select by, the user's own text, or another message.
### `FORM($noun, "capital")` shows the message in `$noun` with its `$form` set to "capital". Without FORM, `$form` is
### "plain". Only this file gives forms a meaning, so a language can add its own, such as "dative" or "pronoun".
### A message that another one refers to by name, such as `{ the }`, sees the variables of that other one.


## Texts, numbers and lists

quoted = "{ $text }"
empty-text = "" (empty)
empty-list = nothing
inner-list = a list
mapping = a table of values
point = x: { $x }, y: { $y }
list-separator = { ", " }
list-with-last = { $others } and { $last }
# Every `$items` in this file follows a colon. It is either this message, or the items on lines of their own.
items-on-same-line = { " " }{ $list }
items-left-out = { $count ->
    [one] … ({ $count } item in all)
   *[other] … ({ $count } items in all)
}


## Names for the values that a test looks at

the = { $form ->
    [capital] The
   *[plain] the
}
sequence-singular = { $sequence ->
    [answers] answer
    [output] thing said or thought
    [said] thing said
    [questions] question
    [randoms] random number
    [pen-lines] pen line
   *[items] item
}
sequence-plural = { $sequence ->
    [answers] answers
    [output] things said or thought
    [said] things said
    [questions] questions
    [randoms] random numbers
    [pen-lines] pen lines
   *[items] items
}
ordinal = { $position ->
    [1] first
    [2] second
    [3] third
   *[other] { NUMBER($position, type: "ordinal") ->
        [one] { $position }st
        [two] { $position }nd
        [few] { $position }rd
       *[other] { $position }th
    }
}

whole-sequence = { the } { sequence-plural }
sequence-length = { the } number of { sequence-plural }
nth-from-start = { the } { ordinal } { sequence-singular }
nth-from-end = { $position ->
    [1] { the } last { sequence-singular }
   *[other] { the } { ordinal } last { sequence-singular }
}
nth-by-value = { the } { sequence-singular } at a place given by { $value }
numbered-item = { $form ->
    [capital] Item { $position }
   *[plain] item { $position }
}
named-part = { the } part { $name }
part-of = { FORM($part, $form) } of { $whole }
value-at-frame = { $frame ->
    [0] { FORM($value, $form) } at the start
   *[other] { FORM($value, $form) } at frame { $frame }
}
unnamed-value = { the } value that the test works out

# Takes the place of a quoted `$name` when the test works the name out.
named-by = named by { $value }
all-variables = { the } variables
all-lists = { the } lists
all-sprites = { the } sprites
variable = { the } variable { $name }
list = { the } list { $name }
sprite = { the } sprite { $name }
all-variables-of-sprite = { $sprite }'s variables
all-lists-of-sprite = { $sprite }'s lists
variable-of-sprite = { $sprite }'s variable { $name }
list-of-sprite = { $sprite }'s list { $name }
reply = { the } last thing said since the last answer
flag = { the } test's note { $name }
setting = { the } setting { $name }
metric = { the } measurement { $name }
server-reply = { the } server's reply
block-count = { the } number of blocks
block-count-of-kind = { the } number of { $block } blocks

backdrop = { the } backdrop
backdrop-number = { the } backdrop number
property-of-sprite = { $sprite-property ->
    [x] { $sprite }'s x
    [y] { $sprite }'s y
    [direction] { $sprite }'s direction
    [size] { $sprite }'s size
    [costume] { $sprite }'s costume
    [costume-number] { $sprite }'s costume number
    [layer] { $sprite }'s layer
    [bubble] { $sprite }'s speech bubble
    [visible] { $sprite }'s "shown" setting
   *[clones] { the } number of clones of { $sprite }
}
unknown-property-of-sprite = { $sprite }'s { $property }

total-pen-length = { the } length of all pen lines together
property-of-pen-line = { $line-property ->
    [start-x] { the } x at the start of { $line }
    [start-y] { the } y at the start of { $line }
    [end-x] { the } x at the end of { $line }
    [end-y] { the } y at the end of { $line }
    [length] { the } length of { $line }
    [size] { the } size of { $line }
   *[color] { the } color of { $line }
}
unknown-property-of-pen-line = { the } { $property } of { $line }

in-brackets = ({ $value })
length-of = { the } length of { $value }
sum-of = { the } sum of { $value }
keys-of = { the } names in { $value }
values-of = { the } values in { $value }
joined-with = { FORM($left, $form) } joined with { $right }
in-upper-case = { FORM($value, $form) } in capital letters
in-lower-case = { FORM($value, $form) } in small letters
trimmed = { FORM($value, $form) } without spaces around it
trimmed-at-start = { FORM($value, $form) } without spaces before it
trimmed-at-end = { FORM($value, $form) } without spaces after it
calculation = { $operator ->
    [add] { FORM($left, $form) } + { $right }
    [subtract] { FORM($left, $form) } - { $right }
    [multiply] { FORM($left, $form) } * { $right }
    [divide] { FORM($left, $form) } / { $right }
    [divide-and-floor] floor of ({ $left } / { $right })
    [modulo] { FORM($left, $form) } mod { $right }
   *[power] { FORM($left, $form) } to the power of { $right }
}
negative-of = 0 - { $value }
abs-of = abs of { $value }
floor-of = floor of { $value }
ceiling-of = ceiling of { $value }
rounded = { FORM($value, $form) } rounded
pattern-match = { the } part of { $text } that the pattern { $pattern } finds


## What a test expects. Each `should-` message is a main clause, which becomes the `$expectation` of a sentence below.

should-equal = { $negated ->
    [yes] { FORM($subject, $form) } should not be { $expected }
   *[no] { FORM($subject, $form) } should be { $expected }
}
should-be-in-order = { $negated ->
    [yes] { $order ->
        [below] { FORM($subject, $form) } should not be below { $expected }
        [above] { FORM($subject, $form) } should not be above { $expected }
        [at-most] { FORM($subject, $form) } should not be at most { $expected }
       *[at-least] { FORM($subject, $form) } should not be at least { $expected }
    }
   *[no] { $order ->
        [below] { FORM($subject, $form) } should be below { $expected }
        [above] { FORM($subject, $form) } should be above { $expected }
        [at-most] { FORM($subject, $form) } should be at most { $expected }
       *[at-least] { FORM($subject, $form) } should be at least { $expected }
    }
}
should-be-near = { $negated ->
    [yes] { FORM($subject, $form) } should not be { $expected } (give or take { $tolerance })
   *[no] { FORM($subject, $form) } should be { $expected } (give or take { $tolerance })
}
should-round-to = { $negated ->
    [yes] { FORM($subject, $form) } should not be { $expected }, or round to that
   *[no] { FORM($subject, $form) } should be { $expected }, or round to that
}
should-be-shown = { $negated ->
    [yes] { $sprite } should not be shown
   *[no] { $sprite } should be shown
}
should-be-hidden = { $negated ->
    [yes] { $sprite } should not be hidden
   *[no] { $sprite } should be hidden
}
should-be-empty = { $negated ->
    [yes] { FORM($subject, $form) } should not be empty
   *[no] { FORM($subject, $form) } should be empty
}
should-hold = { $negated ->
    [yes] { $any-order ->
        [yes] { FORM($subject, $form) } should not hold, in any order:{ $items }
       *[no] { FORM($subject, $form) } should not hold:{ $items }
    }
   *[no] { $any-order ->
        [yes] { FORM($subject, $form) } should hold, in any order:{ $items }
       *[no] { FORM($subject, $form) } should hold:{ $items }
    }
}
should-hold-same-items = { $negated ->
    [yes] { $any-order ->
        [yes] { FORM($subject, $form) } should not hold the same items as { $expected }, in any order
       *[no] { FORM($subject, $form) } should not hold the same items as { $expected }
    }
   *[no] { $any-order ->
        [yes] { FORM($subject, $form) } should hold the same items as { $expected }, in any order
       *[no] { FORM($subject, $form) } should hold the same items as { $expected }
    }
}
should-say-nothing = { $form ->
    [capital] Your project should say nothing, or only an empty text
   *[plain] your project should say nothing, or only an empty text
}
should-say-error = { the } last thing said should start with "error"
should-not-say-error = { $form ->
    [capital] Your project should not say an error
   *[plain] your project should not say an error
}
should-contain = { $negated ->
    [yes] { FORM($subject, $form) } should not contain { $expected }
   *[no] { FORM($subject, $form) } should contain { $expected }
}
should-contain-only-number = { $negated ->
    [yes] { FORM($subject, $form) } should not contain { $expected } and no other number
   *[no] { FORM($subject, $form) } should contain { $expected } and no other number
}
should-fit-pattern = { $negated ->
    [yes] { FORM($subject, $form) } should not fit the pattern { $expected }
   *[no] { FORM($subject, $form) } should fit the pattern { $expected }
}
should-have-item-that-fits-pattern = { $form ->
    [capital] At least one of { $subject } should fit the pattern { $expected }
   *[plain] at least one of { $subject } should fit the pattern { $expected }
}
should-have-no-item-that-fits-pattern = { $form ->
    [capital] None of { $subject } should fit the pattern { $expected }
   *[plain] none of { $subject } should fit the pattern { $expected }
}

# As in `42 (the first answer * 2)`.
value-with-origin = { $value } ({ $origin })
known-number = the number { $value }
number-given-by = the number given by { $value }
one-then-another = { $first }, then { $second }
then-more = { $first }, then more

expectation-at-frame = { $frame ->
    [0] { FORM($expectation, $form) } at the start
   *[other] { FORM($expectation, $form) } at frame { $frame }
}
expectation-at-start = At the start, { $expectation }
expectation-at-end = At the end, { $expectation }
expectation-after-frames = { $frames ->
    [one] After { $frames } frame, { $expectation }
   *[other] After { $frames } frames, { $expectation }
}
# `$events` is one or two of the `event-` messages.
expectation-after-events = After { $events }, { $expectation }
expectation-after-events-at-frame = After { $events } (at frame { $frame }), { $expectation }

# A list of items takes no full stop.
expectation-sentence = { $ends-in-list ->
    [yes] { FORM($expectation, "capital") }
   *[no] { FORM($expectation, "capital") }.
}
# `$actual` is one of the `actual-` messages.
expectation-not-met = { $ends-in-list ->
    [yes]
        { FORM($expectation, "capital") }
        But { $actual }.
   *[no] { FORM($expectation, "capital") }, but { $actual }.
}
value-not-available = This test looks at { $subject }, but { $actual }.


## What was found instead. Each is a clause that follows "but".

actual-value = it is { $value }
actual-values = they are { $values }
actual-no-values = there are none
# After "should not be".
actual-is-equal = it is
actual-shown = it is shown
actual-hidden = it is hidden
actual-said = it said { $value }
actual-no-such-name = { $kind ->
    [variable] your project has no variable named { $name }
    [list] your project has no list named { $name }
   *[sprite] your project has no sprite named { $name }
}
actual-no-match = nothing fits the pattern { $pattern } in { $text }
wanted-type = { $wanted-type ->
    [number] a number
    [key] a text or a whole number
   *[text] a text
}
actual-wrong-type = it is { $value }, which is not { wanted-type }
actual-wrong-type-of-part = { $part } is { $value }, which is not { wanted-type }
actual-nothing-said = your project said nothing
actual-nothing-asked = your project asked nothing
actual-no-random-number = your project picked no random number
actual-too-few-pen-lines = { $count ->
    [0] the pen drew nothing
    [one] the pen drew only { $count } line
   *[other] the pen drew only { $count } lines
}
actual-too-few = { $count ->
    [one] there was only { $count } { sequence-singular }
   *[other] there were only { $count } { sequence-plural }
}
actual-too-few-items = { $count ->
    [0] the list is empty
    [one] the list has only { $count } item
   *[other] the list has only { $count } items
}


## How a list differs from the expected one

list-is-empty = { $expected ->
    [one] But it is empty. It should have { $expected } item.
   *[other] But it is empty. It should have { $expected } items.
}
list-holds = But it holds:{ $items }
wrong-item-at = Item { $position } should be { $expected }, but it is { $found }.
missing-item-at = Item { $position } is missing. It should be { $expected }.
extra-item-at = Item { $position } is { $found }, but it should not be there.
missing-item = The item { $expected } is missing.
extra-item = The item { $found } is extra.
list-has-right-length = { $count ->
    [one] The list has { $count } item, as it should.
   *[other] The list has { $count } items, as it should.
}
list-has-wrong-length = { $expected ->
    [0] { $count ->
        [one] The list has { $count } item, but it should have none.
       *[other] The list has { $count } items, but it should have none.
    }
   *[other] { $count ->
        [one] The list has { $count } item, but it should have { $expected }.
       *[other] The list has { $count } items, but it should have { $expected }.
    }
}


## How a text differs from the expected one

difference-not-shown = The difference comes later than what is shown here.
same-number-written-differently = That is the same number, but it has to be written just like this: { $expected }
extra-words = It has to be only { $expected }, without other words.
extra-space-at-end = There is an extra space at the end.
missing-space-at-end = A space is missing at the end.
extra-space-at-start = There is an extra space at the start.
missing-space-at-start = A space is missing at the start.
other-kind-of-space = The spaces around it are of another kind. Type them again.
part-in-wrong-case = Look at the capital and small letters.
part-not-found = { $case-differs ->
    [yes] { $part } is not where it should be. Look at the capital and small letters.
   *[no] { $part } is not where it should be.
}
# `$detail` is one of the sentences that start with a `$place`.
text-differs = { $difference ->
    [case] Look at the capital and small letters. { $detail }
    [spaces] Look at the spaces. { $detail }
    [punctuation] The letters are right, so look at the signs between them. { $detail }
   *[letters] Look closely. { $detail }
}

place-at-start = At the start
place-after = After { $text }
wrong-letter-or-word = { $place } there should be { $expected }, not { $found }.
extra-letter = { $place } there is { $found } that should not be there.
missing-letter = { $place }, { $expected } is missing.
text-too-short = { $place } it stops, but { $expected } should come next.
text-too-long = { $place } it should stop.

character-name = { $character ->
    [space] a space
    [line-break] a line break
    [quotation-mark] a quotation mark
    [comma] a comma
    [dot] a dot
    [straight-apostrophe] a straight apostrophe
    [curly-apostrophe] a curly apostrophe
    [special-space] a special kind of space
   *[invisible] an invisible letter
}


## Other parts of a failure

test-in-category = { $category } > { $test }
several-mismatches =
    One of these has to be put right:
    { $mismatches }
failed-with-last-said = This test did not pass. The last thing said was { $said }.
failed-with-nothing-said = This test did not pass. Your project said nothing.
failed = This test did not pass.
ended-before-run = This test was ended before your project ran.
too-much-to-check = Your project made so much text, or such long lists, that the test cannot check them.
test-is-broken =
    This test could not be checked: { $problem }.
    That is probably not your fault. Please tell the person who made the exercise.
variable-never-written = No script that the test can start sets or changes the variable { $name }, so it holds no result.
list-never-written = No script that the test can start fills or empties the list { $name }, so it holds no result.
alternatives-failed = { $count ->
    [one] The test also tried { $count } other way to pass, without success.
   *[other] The test also tried { $count } other ways to pass, without success.
}
tested-file = The file that was tested is { $file }.
label-info = Note
label-warning = Warning
label-error = Problem
message-from-spec = { $label }: { $text }


## Where a block is

location-in-stage = in the stage's code
location-in-sprite = in the sprite { $sprite }
location-under-hat = { $location }, under { $hat }
look-at-block =
    Look { $location }:
    { $blocks }
happened-at-block =
    That happened { $location }:
    { $blocks }
busy-at-block =
    It was busy { $location }:
    { $blocks }


## Why a run was stopped

stopped-endless = { $was-waiting ->
    [yes] Your project would have kept waiting for ever, so the test stopped it.
   *[no] Your project would have kept running for ever, so the test stopped it.
}
stopped-game-too-heavy = Playing your game took more computing than this test may use, so it was stopped.
stopped-too-long = { $was-waiting ->
    [yes] Your project kept waiting for too long, so the test stopped it.
   *[no] Your project kept running for too long, so the test stopped it.
}
stopped-said-too-much = Your project said so much that it ran out of memory, so the test stopped it.
stopped-out-of-memory = Your project ran out of memory, so the test stopped it.
stopped-out-of-time = The time for all the tests ran out before this one was finished.
stopped-at-costume = This test could not check your project, because it needs a picture that could not be drawn.
# Takes the place of a quoted `$question` that has no text.
question-without-text = a question
stopped-no-answers = Your project asked { $question }, but this test gives no answers.
stopped-no-answer-left =
    Your project asked once too often. The test had no answer left for { $question }.
    { $count ->
        [one] It gives only { $count } answer:{ $items }
       *[other] It gives only { $count } answers:{ $items }
    }
stopped-no-randoms = Your result depends on a random number, but this test does not allow that.
stopped-too-many-randoms = Your project picked too many random numbers. This test allows only { $count }.

advice-say-in-loop = Is that block inside a loop that never ends?
advice-growing-data = Look for a text or a list that keeps growing, or a loop that never ends.
advice-fewer-repeats = Look for a loop that never ends, or for a way to do the same with fewer repeats.
advice-try-again = That may be our fault, if the computer that tests was busy, so try again. If it keeps happening, look for a loop that never ends, or for a way to do the same with fewer repeats.
advice-lighter-game = Look for a loop that does a lot in every frame, or for clones that are never deleted. If there is neither, the test itself may be too long: its author can shorten it, or raise its "limits".
advice-long-wait = Look for a wait that is very long, or a loop that never ends.
advice-recursion = If a custom block uses itself, it needs an "if" that makes it stop at some point.
advice-forever = A "forever" loop never ends by itself, and the test waits until your result can no longer change. Try "repeat until", or use a "stop" block when the work is done.
advice-repeat-until = Can the condition of this loop ever become true? If it can, look for a way that needs fewer repeats.
advice-while = Can the condition of this loop ever become false? If it can, look for a way that needs fewer repeats.
advice-wait-until = What it waits for never happened in this test.
advice-do-not-ask = Your project has to work here without "ask and wait".
advice-result-before-next-question = The test looks at your result when your project asks again, so it has to be right by then.
advice-stop-asking = That block is inside a "forever" loop, so it keeps asking. It has to stop after the last answer.
advice-ask-once = Ask once for each answer, and leave out any other question. To use an answer again, keep it in a variable.
advice-no-random = Work the result out without "pick random".
advice-keep-random = To use a random number again, keep it in a variable.


## What the tests could not run or draw

unsupported-hat = The tests cannot start a script from an extension's block, so they skipped the blocks under this one. That may be why this test failed.
unsupported-custom-reporter = Custom blocks that return a value are from TurboWarp. Scratch and the tests skip them. Keep the result in a variable instead. That may be why this test failed.
unsupported-block = The tests cannot run this block of an extension, so they skip it. Try to do without it. That may be why this test failed.
unreadable-costume = The picture of { $sprite }'s costume { $name } is missing from the file, or the tests cannot read it, so they used a grey square. That may be why this test failed. Check the costume in Scratch, and hand in the whole .sb3 file.
unreadable-backdrop = The picture of the backdrop { $name } is missing from the file, or the tests cannot read it, so they used a grey square. That may be why this test failed. Check the costume in Scratch, and hand in the whole .sb3 file.


## Work that had to be stopped

task-stopped = { $cause ->
    [time] { $task } took too long.
    [memory] { $task } needed too much memory.
    [stack] { $task } ran out of stack space, since too many things are inside one another.
   *[crash] { $task } ended in a crash.
}
# Each of these is the `$task` above.
task-test = Testing this project
task-costume = Drawing { $sprite }'s costume { $name }
task-backdrop = Drawing the backdrop { $name }
task-compile-plugin = Compiling the plugin { $name }
task-run-plugin = Running the plugin { $name }
not-tested = Not tested: { $reason }
stoppage-without-effect = { $reason } The tests used a grey square in its place, which made no difference to this test.
advice-simpler-costume = Use a simpler picture, or choose "Convert to Bitmap" in the paint editor, and try again.
advice-our-fault = That is our fault, not yours. Please try again, and tell your teacher or mentor if it keeps happening.
failed-before-stoppage = This test did not pass. The tests were stopped afterwards, so the details are lost.


## Hints

hint = Hint: { $hint }

hint-no-blocks = Your project has no blocks that do anything yet. Put your blocks under "when green flag clicked".
hint-unchanged = Your project is still just as you got it.
hint-stub-block =
    This block from the start is still there. Put your own blocks in its place:
    { $block }
hint-file-dropped = Did you send your project as another file? Exercism drops files with spaces or brackets in their names, such as "Scratch Project.sb3" or "leap (1).sb3". A file in the folder "starter" is not tested either. Put yours next to "spec.json", rename it to "solution.sb3" and submit it again.
hint-no-flag-script = Nothing happens when the green flag is clicked. Put your blocks right under "when green flag clicked".

hint-missing-name = { $kind ->
    [variable] The test uses a variable named { $name }, but your project has none. { $advice }
    [list] The test uses a list named { $name }, but your project has none. { $advice }
   *[sprite] The test uses a sprite named { $name }, but your project has none. { $advice }
}
hint-missing-costume = The test needs a costume named { $name } for { $sprite }, but there is none. { $advice }
hint-hidden-sprite = The test tried to click { $sprite }, but it was hidden. Nobody can click a hidden sprite.
advice-create = { $kind ->
    [variable] Use "Make a Variable" to make one with exactly that name.
    [list] Use "Make a List" to make one with exactly that name.
   *[sprite] Give your sprite exactly that name.
}
advice-create-costume = Add one with exactly that name.
advice-rename = { $kind ->
    [variable] You have a variable named { $similar }. Rename it to exactly { $name }.
    [list] You have a list named { $similar }. Rename it to exactly { $name }.
   *[sprite] You have a sprite named { $similar }. Rename it to exactly { $name }.
}
advice-rename-costume = You have a costume named { $similar }. Rename it to exactly { $name }.
advice-with-existing-names = { $advice } So far you have { $names }.
advice-list-should-be-variable = Your { $name } is a list, but it has to be a variable. { $advice }
advice-variable-should-be-list = Your { $name } is a variable, but it has to be a list. { $advice }

hint-too-few-questions = { $questions ->
    [0] The test had an answer ready, but your project never asked. Use "ask and wait", and then the "answer" block.
    [one] The test had { $answers } answers ready, but your project asked only { $questions } question. Each answer needs its own "ask and wait".
   *[other] The test had { $answers } answers ready, but your project asked only { $questions } questions. Each answer needs its own "ask and wait".
}
hint-name-typed-as-text = Did you type { $name } into a slot? That is only a word. For its value, use the round { $name } block.
hint-answer-unused = Your project asks, but it never uses the answer. The round "answer" block holds what was typed.
hint-answer-before-ask = Your project uses "answer" before it has asked, when it is still empty. Put "ask and wait" first.
hint-old-value = Does the extra { $text } come from a variable? A variable keeps its old value until a "set" block changes it. Set it to an empty text before you join things to it.
hint-said-more = Your project did say { $expected }, but then it said more. Only the last thing said counts.
hint-say-then-stop = "stop all" takes a speech bubble away at once. To let people read it, use "say … for … seconds" before it.
hint-no-pen-down = A sprite draws lines only after a "pen down" block, and your scripts have none.
hint-key-checked-once = Your project looks at the keys only once, and then it is over. To keep going while the key is held, put "if key pressed?" inside a "forever" loop.
hint-custom-block-unused = The blocks under { $hat } never run, because no script uses that block. You find it in "My Blocks".
hint-message-never-sent = The blocks under { $hat } never run, because nothing broadcasts that message.

hint-position-below-one = { $container ->
    [list] A block used item { $position } of a list, but in Scratch the first item is number 1.
   *[text] A block used letter { $position } of a text, but in Scratch the first letter is number 1.
}
hint-position-past-end = { $container ->
    [list] { $length ->
        [0] A block used item { $position } of a list, but the list was empty.
        [one] A block used item { $position } of a list, but the list had only { $length } item.
       *[other] A block used item { $position } of a list, but the list had only { $length } items.
    }
   *[text] { $length ->
        [0] A block used letter { $position } of a text, but the text was empty.
        [one] A block used letter { $position } of a text, but the text had only { $length } letter.
       *[other] A block used letter { $position } of a text, but the text had only { $length } letters.
    }
}
hint-position-not-a-number = { $container ->
    [list] A block used item { $position } of a list, but that place needs a number, such as 1 for the first item.
   *[text] A block used letter { $position } of a text, but that place needs a number, such as 1 for the first letter.
}
hint-text-as-number = The text { $text } was used as a number, so Scratch took it as 0.
hint-division-by-zero = A number was divided by 0.

hint-think-instead-of-say = "think" does not count as saying. Use a "say" block for your result.
hint-say-not-reached = None of your "say" blocks said anything in this test. Follow your blocks step by step with the test's values to see why.
hint-loose-say = Your "say" block is not joined to a script, so it never runs. Drag it under your other blocks until it snaps on.
hint-no-say = Use a "say" block to give your result.


## What the player does. A `step-` message tells the reader to do it, and an `event-` message follows "After".

named-key = { $key-name ->
    [up] the up arrow
    [down] the down arrow
    [left] the left arrow
    [right] the right arrow
    [enter] the enter key
   *[space] the space key
}
character-key = the { $name } key

step-press-key = At frame { $frame }, press { $key }.
step-hold-key = At frame { $frame }, hold { $key } for { $frames } frames.
step-keep-holding-key = At frame { $frame }, press { $key } and keep holding it.
step-release-key = At frame { $frame }, let go of { $key }.
step-click-sprite = At frame { $frame }, click { $sprite }.
step-click-stage = At frame { $frame }, click the stage.
step-move-mouse = At frame { $frame }, move the mouse to { $point }.
step-press-mouse = At frame { $frame }, move the mouse to { $point } and press its button.
step-release-mouse = At frame { $frame }, move the mouse to { $point } and let go of its button.

event-key-pressed = { $key } is pressed
event-key-held = { $key } is held for { $frames } frames
event-key-released = { $key } is let go
event-sprite-clicked = { $sprite } is clicked
event-stage-clicked = the stage is clicked
event-mouse-pressed = the mouse is pressed at { $point }
event-mouse-moved = the mouse moves to { $point }


## A test as steps that a learner can follow

step-set-variable = Set the variable { $name } to { $value }.
step-empty-list = Empty the list { $name }.
step-fill-list = Fill the list { $name } with:{ $items }
step-start-sprite-as-saved = Start { $sprite } as it was saved.
# `$settings` is a list of the `start-` messages.
step-start-sprite = Start { $sprite } with { $settings }.
start-x = x: { $value }
start-y = y: { $value }
start-direction = direction: { $value }
start-size = size: { $value }
start-costume = costume: { $name }
start-shown = shown
start-hidden = hidden
month-name = { $month ->
    [1] January
    [2] February
    [3] March
    [4] April
    [5] May
    [6] June
    [7] July
    [8] August
    [9] September
    [10] October
    [11] November
   *[12] December
}
step-set-date = Pretend that it is { $day } { month-name } { $year }.
step-set-date-and-time = Pretend that it is { $day } { month-name } { $year }, { $time }.
step-set-randoms = Let "pick random" give:{ $items }
step-click-flag = Click the green flag.
step-answer = { $count ->
    [1] When asked, answer:{ $items }
   *[other] When asked, answer one after the other:{ $items }
}
step-stop = { $frames ->
    [0] Stop after no frames.
    [one] Stop after { $frames } frame.
   *[other] Stop after { $frames } frames.
}
steps-left-out = … and { $count } more like that.

heading-either = Either:
heading-or = Or:
heading-if = If this check passes:
heading-then = Then:
heading-otherwise = Otherwise:
heading-alternative = If that fails, this counts too ({ $title }):
alternatives-left-out = { $count ->
    [one] … and { $count } other way.
   *[other] … and { $count } other ways.
}
no-expectations = Your project should run to the end.
no-expectations-in-section = Anything is fine.
all-expectations-left-out = What should happen takes too long to tell here.
some-expectations-left-out = … and more.
check-never-passes = This check never passes.
check-is-broken = This check is broken.


## Where the mistake is. Each `slip-` message is an `$advice`. It names the kind of mistake, and never the repair.

pointer-to-line =
    line { $line }: { $advice }
    { $blocks }
pointer-to-block =
    Look { $location }:
    { $blocks }
    { $advice }
heading-edit = This edit makes the test pass:
slip-in-several-places = { $advice } The same slip may be in other blocks too.
slip-number = Look at the number { $value } in this block. Is it the right one?
slip-sign = Look at the number { $value } in this block. Does it go the right way?
slip-text = Look at the { $value } in this block. Is that exactly the text that you want there?
slip-color = Look at the color in this block. It has to be just the one on the stage, so pick it from there.
slip-spaces = Look at the spaces in this block. Scratch puts none between the parts of a text.
slip-fixed-value = This block always uses { $value }. Is that right every time?
slip-off-by-one = A value in this block is just a little too big or too small. Try it by hand with a small example.
slip-rounding = Look at how this block deals with a number that is not whole.
slip-calculation = Look at the operators in this block. Do they work out what you mean?
slip-comparison = Look at the comparison in this block. When is it true?
slip-boundary-at = Look at the comparison in this block. What happens at exactly { $value }?
slip-boundary = Look at the comparison in this block. What happens when both sides are equal?
slip-and-or = Look at how the parts of this condition are joined. Do all of them have to be true, or is one enough?
slip-not = Read the condition in this block aloud. Is it true when you want it to be?
slip-operands = Look at what is in which slot of this block. Is everything in its place?
slip-variable = Look at the variables in this block. Is each the one that you mean?
slip-list = Look at the lists in this block. Is each the one that you mean?
slip-position-or-item = Does this block need a position in a list, or the item that is there?
slip-menu = Look at the menus in this block. Is the right entry chosen?
slip-stale-answer = This block uses "answer", which holds only the latest answer. Which question is that by now?
slip-set-or-change = Think about the old value here. "set" throws it away, and "change" adds a number to it.
slip-other-block = Look closely at this line. Scratch has blocks that look alike, but do different things.
slip-branches = Look at the two parts of this block. Which one runs when the condition is true?
slip-order = Look at when this block runs. Does it come at the right moment?
slip-nesting = Look at what this block is inside of. When does it run, and how often?
slip-missing-else = This block runs whether or not the "if" above it did. Should it?
slip-missing-reset = What does { $name } hold when the project gets to this block?
slip-missing-fresh-start = After this block, is everything ready for the next time round?
slip-missing-increment = What happens to { $name } from one round of this loop to the next?
slip-missing-stop = What happens after this block? Follow your script to its end.
slip-missing-forever = This block runs only once. Is that enough?
slip-missing-wait = Scratch runs these blocks very quickly. What happens in the moment right after this one?
slip-missing-setup = Is everything ready when this block runs? Think of the sprite and the pen as they are by then.
slip-key-hat = This hat starts its blocks when the key goes down. What should happen while the key is held?
slip-extra = What does this block do to your result? Do you need it here?
slip-loose = These blocks are not joined to a hat, so they never run.
slip-empty-line = This empty line ends your script, so the blocks below it never run.
slip-decision = This condition decides the wrong way in this test. Work it out by hand with the test's values.
slip-source = This block works out the value that is wrong. Try it by hand with the test's values.


## Games: names

any-sprite = a sprite
the-role = the { $role }
every-clone = every { $role }
newest-clone = the newest { $role }
original-sprite = the original { $role }
the-project = the project
the-stage = the stage
the-flag = the green flag
the-pointer = the mouse pointer
the-mouse = the mouse
the-arrow-keys = the arrow keys
the-edge = the edge
the-question = the question
the-drawing = the drawing
the-color = { $color-name ->
    [black] black
    [gray] gray
    [white] white
    [red] red
    [orange] orange
    [yellow] yellow
    [green] green
    [blue] blue
    [purple] purple
    [pink] pink
   *[brown] brown
} ({ $code })
pronoun = it
its-property = { $sprite-property ->
    [x] its x
    [y] its y
    [direction] its direction
    [size] its size
    [costume] its costume
    [costume-number] its costume number
    [layer] its layer
    [bubble] its speech bubble
    [visible] its "shown" setting
   *[clones] the number of its clones
}
value-at-mark = { $value } at the moment { $mark }
seconds-since-start = the number of seconds since the start
count-on-stage = the number of copies of { $sprite } on the stage
speed-of-sprite = { $sprite }'s speed (in steps per frame)
speed-towards = { $sprite }'s speed towards { $place }
distance-between = the distance from { $sprite } to { $place }
effect-of-sprite = { $sprite }'s { $effect ->
    [color] color
    [fisheye] fisheye
    [whirl] whirl
    [pixelate] pixelate
    [mosaic] mosaic
    [brightness] brightness
   *[ghost] ghost
} effect
any-sound = a sound
any-message = a message
awaited-message = { $name } with "broadcast and wait"
named-sound = the sound { $name }

duration-in-frames = { $frames ->
    [one] { $frames } frame
   *[other] { $frames } frames
}
duration-in-seconds = { $seconds ->
    [one] { $seconds } second
   *[other] { $seconds } seconds
}
duration-in-tenths = { $whole }.{ $tenth } seconds
duration-in-minutes = { $minutes ->
    [one] { $minutes } minute
   *[other] { $minutes } minutes
}
duration-at-least = at least { $time }
duration-at-most = at most { $time }
duration-between = between { $least } and { $most }

# Each of these is the `$expected` of a clause.
something-said = something
nothing-said = nothing
blocks-below = these blocks
like-starter = { $exceptions ->
    [0] as it was in the starter project
   *[other] as it was in the starter project, except for { $except }
}
expected-in-order = { $order ->
    [below] below
    [above] above
    [at-most] at most
   *[at-least] at least
} { $value }
expected-amount = { $order ->
    [below] less than
    [above] more than
    [at-most] at most
   *[at-least] at least
} { $value }
expected-path = one line with these corners: { $path }
expected-near = { $value } (give or take { $tolerance })
expected-multiple = a multiple of { $value }
expected-part = something with { $value } in it
expected-pattern = something that fits the pattern { $value }


## Games: clauses. Each has the forms "plain" for the present, "past" and "should".

does-not = { $form ->
    [should] should not
    [past] did not
   *[plain] does not
}
is = { $form ->
    [should] should be
    [past] was
   *[plain] is
}
is-not = { $form ->
    [should] should not be
    [past] was not
   *[plain] is not
}
up-or-down = { $way ->
    [up] up
   *[down] down
}

clause-is = { $subject } { $negated ->
    [yes] { is-not }
   *[no] { is }
} { $expected }
clause-shown = { $subject } { is } { $negated ->
    [yes] hidden
   *[no] shown
}
clause-touches = { $subject } { $negated ->
    [yes] { does-not } touch
   *[no] { $form ->
        [should] should touch
        [past] touched
       *[plain] touches
    }
} { $place }
clause-faces = { $subject } { $negated ->
    [yes] { does-not } point
   *[no] { $form ->
        [should] should point
        [past] pointed
       *[plain] points
    }
} towards { $place }
clause-has = { $subject } { $negated ->
    [yes] { does-not } have
   *[no] { $form ->
        [should] should have
        [past] had
       *[plain] has
    }
} { $expected }
clause-stops = { $subject } { $negated ->
    [yes] { $form ->
        [should] should still be running
        [past] was still running
       *[plain] is still running
    }
   *[no] { $form ->
        [should] should have stopped
        [past] had stopped
       *[plain] has stopped
    }
}
clause-asks = { $subject } { $negated ->
    [yes] { does-not } ask
   *[no] { $form ->
        [should] should ask
        [past] asked
       *[plain] asks
    }
} a question
clause-plays = { $subject } { $negated ->
    [yes] { does-not } play
   *[no] { $form ->
        [should] should play
        [past] played
       *[plain] plays
    }
} { $sound }
clause-broadcasts = { $subject } { $negated ->
    [yes] { does-not } broadcast
   *[no] { $form ->
        [should] should broadcast
        [past] broadcast
       *[plain] broadcasts
    }
} { $name }
clause-moves = { $subject } { $negated ->
    [yes] { does-not } move
   *[no] { $form ->
        [should] should move
        [past] moved
       *[plain] moves
    }
}
clause-moves-by = { $subject } { $negated ->
    [yes] { does-not } move
   *[no] { $form ->
        [should] should move
        [past] moved
       *[plain] moves
    }
} by { $expected }
clause-changes = { $subject } { $negated ->
    [yes] { does-not } change
   *[no] { $form ->
        [should] should change
        [past] changed
       *[plain] changes
    }
}
clause-changes-by = { $subject } { $negated ->
    [yes] { does-not } change
   *[no] { $form ->
        [should] should change
        [past] changed
       *[plain] changes
    }
} by { $expected }
goes = { $negated ->
    [yes] { does-not } go
   *[no] { $form ->
        [should] should go
        [past] went
       *[plain] goes
    }
}
clause-goes = { $subject } { goes } { up-or-down }
clause-goes-by = { $subject } { goes } { up-or-down } by { $amount }
says = { $negated ->
    [yes] { does-not } say
   *[no] { $form ->
        [should] should say
        [past] said
       *[plain] says
    }
}
thinks = { $negated ->
    [yes] { does-not } think
   *[no] { $form ->
        [should] should think
        [past] thought
       *[plain] thinks
    }
}
clause-says = { $subject } { $speech ->
    [think] { thinks }
   *[say] { says }
} { $expected }
clause-untold = a check of this test { is } fulfilled

separator-and = { " and " }
separator-or = { " or " }
clause-in-brackets = ({ FORM($clause, $form) })
clause-if = { FORM($clause, $form) } if { $condition }
clause-otherwise = { FORM($clause, $form) }, and otherwise { FORM($otherwise, $form) }
clause-because = { FORM($clause, $form) } { $applies ->
    [yes] when
   *[no] except when
} { $condition }
clause-newly = this { $form ->
    [should] should begin
    [past] began
   *[plain] begins
}: { $clause }
clause-already = { FORM($clause, $form) }, as in the frame before
clause-at-best = at best { FORM($clause, $form) }
# It stands between two patterns of blocks.
or-these-blocks = Or these:
clause-in-one-frame = { FORM($clause, $form) } from one frame to the next
clause-since-mark = { FORM($clause, $form) } since the moment { $mark }
clause-lasting = { FORM($clause, $form) } for { $time }
## Games: how to play along

play-start-with-key = Click the green flag, and press the key that starts the game.
play-click-flag-twice = Click the green flag twice.
play-several-times = Do all this { $count } times, since the random numbers differ each time.
play-wait = Wait { $time }.
play-until = Wait until { $clause }.
play-until-at-most = Wait up to { $time } until { $clause }.
play-expect = Now { FORM($clause, "should") }.
play-expect-within = Within { $time }, { FORM($clause, "should") }.
play-every = Watch for { $time }: at least every { $gap }, { FORM($clause, "should") }.
# These four are a `$when` of the next two.
play-from-now-on = From now on
play-for-time = For { $time }
play-meanwhile = Meanwhile
play-during-those-steps = During those steps
play-always = { $when }, { FORM($clause, "should") }, all the time.
play-never = { $when }, it should never happen that { $clause }.
play-press = Press { $key }.
play-hold = Hold { $key } for { $time }.
play-keep-holding = Press { $key } and keep holding it.
play-release = Let go of { $key }.
play-restart = Start the game again.
play-click = Click { $sprite }.
play-move-mouse = Move the mouse to { $place }.
play-mouse-button = Move the mouse to { $place } and { $is-down ->
    [yes] press its button.
   *[no] let go of its button.
}
play-answer = When asked, answer { $answer }.
play-broadcast = Broadcast { $name }.
play-set = Set { $name } to { $value }.
play-empty = Empty { $name }.
play-fill = Fill { $name } with:{ $items }
# `$settings` is a list of `setting-at` and the `start-` messages.
play-put = { $only-moves ->
    [yes] Put { $name } at { $settings }.
   *[no] Set up { $name } like this: { $settings }.
}
setting-at = on { $place }
play-steer = Use { $controls } to { $keeps-away ->
    [yes] keep { $sprite } away from { $place }.
   *[no] keep steering { $sprite } towards { $place }.
}
play-drag = { $keeps-away ->
    [yes] Keep dragging { $sprite } away from { $place }.
   *[no] Drag { $sprite } to { $place }, and hold it there.
}
play-at-random = Keep playing at random.
play-nobody = Stop playing.
play-mark = Remember how things are at this moment, { $mark }.
play-repeat = { $count ->
    [one] Do this once:
   *[other] Do this { $count } times:
}
play-if = If { $clause }:


## Games: what went wrong

sentence-separator = { " " }
# Each `moment-` message is a `$when`.
moment-at-start = At the start
moment-at = At { $time }
moment-then = Then
moment-later = { $time } later
moment-within = Within { $time },
moment-within-of-start = Within { $time } of the start,
moment-between = Between { $since } and { $time },
moment-always = All the time
moment-until = Until { $clause }
game-occasion = { $when } { FORM($clause, "past") }.
done-pressed = the test pressed { $key }
done-held = the test held { $key } for { $time }
done-held-down = the test began to hold { $key }
done-released = the test let go of { $key }
done-restarted = the test started the game again
done-clicked = the test clicked { $sprite }
done-mouse = the test { $is-down ->
    [yes] pressed the mouse at
   *[no] moved the mouse to
} { $place }
done-answered = the test answered { $answer }
done-broadcast = the test broadcast { $name }
done-set = the test set up { $names }

game-unmet = { $when } { FORM($clause, "should") }, but { FORM($actual, "past") }.
game-unmet-at-no-time = Look at the blocks: { FORM($clause, "should") }, but { FORM($actual, "past") }.
game-always-broken = { $when }, { FORM($clause, "should") }. But at { $time } { FORM($actual, "past") }.
game-never-broken = At { $time } { FORM($clause, "past") }. That should not happen.
game-too-early = At { $time } { FORM($clause, "past") }. That should not happen before { $until }.
game-wrong-duration = Starting at { $since }, { FORM($clause, "past") } for { $goes-on ->
    [yes] more than { $time }
   *[no] { $time }
}, but it should be { $wanted }.
game-too-rare = At least every { $gap }, { FORM($clause, "should") }. But from { $since } to { $time } that did not happen.
game-not-reached = The test waited { $time } for a moment when { $clause }, but none came. So the rest could not be tested.
game-stopped = No script had been running since { $time }.
game-never-ran = No script was running after the start.
actual-not-so = that was not so
actual-no-change = nothing was changed
actual-gap = it had a gap
actual-corner = { $sides ->
    [0] it started at { $place }
   *[other] side { $sides } ended at { $place }
}
actual-sides = { $sides ->
    [0] nothing was drawn
    [one] it stopped after 1 side
   *[other] { $goes-on ->
        [yes] it went on for { $sides } sides
       *[no] it stopped after { $sides } sides
    }
}
actual-blocks = { $negated ->
    [yes] they are not there
   *[no] they are there
}
actual-change = { $change ->
    [sprite-added] the sprite { $sprite } is new
    [sprite-removed] the sprite { $sprite } is gone
    [script-added] in { $sprite } the script { $script } is new
    [script-removed] in { $sprite } the script { $script } is gone
    [script-changed] in { $sprite } the script { $script } is different
    [costumes-changed] the costumes of { $sprite } are different
   *[sounds-changed] the sounds of { $sprite } are different
}
game-missing-role = The test found nothing that could be { $role }. { $kind ->
    [list] Use "Make a List" to make one
    [sprite] Add a sprite
   *[variable] Use "Make a Variable" to make one
} with { $word } in its name.
game-missing-variable = The test needs { $sprite } to have a variable { $name }. Make one "for this sprite only".
game-missing-costume = The test needs { $sprite } to have a costume named { $name }.
game-missing-backdrop = The test needs a backdrop { $name }.
game-missing-place = The test looked for { $place } on the stage, but found none.
game-started-with-key = The test started your game with { $key }.
game-started-twice = The test clicked the green flag twice to start your game.
game-role-guessed = The test took { $name } to be { $role }. If it is not, put { $word } in the name of the right one.
game-same-cause = This has the same cause as the test { $test }.


## Around the tests and the comments

untitled-test = Test { $number }
same-failure = This went wrong in the same way as the failure above.
heading-thoughts = Thought:
tests-passed = Tests passed: { $passed } of { $total }
points-earned = Points: { $points } of { $total }
summary-essential = Something in this project needs fixing. Start with the first comment.
summary-actionable = Something in this project is worth changing. Start with the first comment.
summary-informative = Here is something to think about.
summary-celebratory = Well done!
heading-essential = Needs fixing
heading-actionable = Worth changing
heading-informative = Good to know
heading-celebratory = Well done


## A learner's page

page-score = { $passed } of { $total } passed
page-passes = { $count } passed
page-not-tested = Not tested
page-tests = Tests
page-thoughts = The project thought:
page-comments = Comments
# Follows the heading of a comment.
page-in-sprite = in { $sprite }
page-more-comments = More comments
page-metrics = Measurements
page-tags = Tags
page-out-of = { $value } of { $maximum }
metric-unknown = The tests need the metric "{ $name }", which no plugin has given. This is not the project's fault.
metric-lost = The tests need the metric "{ $name }", but { $problem }
page-stage = Stage
# For someone who cannot see the picture.
page-picture = The stage
page-caption = At the end of the test “{ $test }”
page-moment = At { $time }
page-at-the-start = At the start
page-your-drawing = Your drawing
page-example-drawing = The example's drawing
page-faulty-block = look here
page-never-ran = never ran
page-best-of = The best of { $count } files: { $file }
page-points = { $points } of { $total } points
page-scripts = Scripts
page-no-scripts = This project has no scripts.
page-too-big = This project is too big to draw in full.
page-runs-unknown = Blocks that never ran are not marked, because some tests ran for too long to tell.


## When there is nothing to test

tests-stopped = The tests were stopped before they could finish. Look for a loop that never ends, then try again.
unreadable-folder = The folder with the solution cannot be opened: { $cause }.
unreadable-file = The file { $name } cannot be read: { $cause }.
# For a teacher, beside a learner's name. `$files` lists what was handed in.
no-project-handed-in = No Scratch project was handed in, only { $files }. Hand in the .sb3 file from File > Save to your computer.
only-a-draft = Nothing was handed in, though there is a draft.
# The feedback in a gradebook. It goes on with failures.
gradebook-score = { $title }: { $score }.
gradebook-failure = Not yet: { $test }. { $message }
gradebook-more-failures =
    { $count ->
        [one] One more test did not pass.
       *[other] { $count } more tests did not pass.
    }
unreadable-submission = The file cannot be read: { $cause }.
# The `$problem` is in English, for the person who made the exercise.
config-is-broken = This exercise is set up wrongly, which is not your fault. In { $file }: { $problem }
spec-is-missing = This exercise is set up wrongly, which is not your fault. Its tests, { $name }, are missing.
spec-is-not-listed = This exercise is set up wrongly, which is not your fault. Its .meta/config.json names no tests under files.test.
no-submission =
    No Scratch project was found. Submit one file whose name ends in .sb3 or .scratchblocks.

    Exercism drops files with spaces or brackets in their names, such as "Scratch Project.sb3" or "leap (1).sb3". If yours has a name like that, rename it to "solution.sb3" and submit it again.
several-submissions = There are several projects here: { $names }. Submit only the one that should be tested.

project-not-loaded = { $file } could not be tested. { $reason }
advice-convert-old-project = Scratch 3 can turn it into one. Open it there with File > Load from your computer, then choose File > Save to your computer, and hand in the new .sb3 file.
advice-save-whole-project = The tests need the stage too. In Scratch, choose File > Save to your computer, and hand in that .sb3 file.
advice-replace-placeholder = Exercism puts that text in place of an .sb3 file when you download it or open it in the online editor. Save your project from Scratch again with File > Save to your computer, and send that file with "exercism submit".
advice-shrink-project = Delete the sprites, costumes, sounds and blocks that you don't need, and try again.
advice-save-again = Open your project in Scratch, choose File > Save to your computer, and hand in that .sb3 file.
spec-not-loaded =
    The tests of this exercise have a mistake in them, which is not your fault. Please show this to the person who made the exercise:

    { $reason }


## Why a file is no project

file-is-empty = The file is empty.
file-is-placeholder = The file holds only the text "[Invalid Unicode]", not a project.
file-is-scratch1 = This is a Scratch 1 project (.sb), not a Scratch 3 project.
file-is-scratch2 = This is a Scratch 2 project (.sb2), not a Scratch 3 project.
file-is-sprite = This is a single sprite (.sprite3), not a whole project.
file-is-rich-text = The file is rich text (.rtf). Save it as plain text.
file-has-unknown-format = The file is not a Scratch project, nor text that is saved as UTF-8.
file-is-encrypted = The project file is locked with a password.
file-has-no-project-json = The file is a zip archive with no project.json in it, so it is not a Scratch project.
blocks-in-circle = Some blocks of { $sprite } are joined in a circle, so the project is damaged.

archive-is-damaged = The project file is damaged and cannot be unpacked ({ $cause }).
cause-end-missing = its end is missing
cause-files-missing = some of its files are missing
cause-unknown-compression = it is packed in an unusual way

json-is-damaged = The project's project.json is damaged ({ $cause }).
cause-no-targets = it has no list of "targets"
cause-no-stage = it has no stage
cause-unnamed-sprite = a sprite has no name

project-is-too-big = { $too-many ->
    [unpacked-bytes] The project is too big: it has more than { $limit } bytes when unpacked.
    [block-bytes] The project is too big: it has more than { $limit } bytes of blocks.
    [held-bytes] The project is too big: it has more than { $limit } bytes of pictures, blocks and saved values.
    [name-bytes] The project is too big: it has more than { $limit } bytes in one name.
    [files] The project is too big: it has more than { $limit } files.
    [json-values] The project is too big: it has more than { $limit } values in its project.json.
    [text-items] The project is too big: it has more than { $limit } words and values.
    [sprites] The project is too big: it has more than { $limit } sprites.
    [names] The project is too big: it has more than { $limit } variables, lists, messages, costumes and sounds.
    [saved-items] The project is too big: it has more than { $limit } items saved in its lists.
    [blocks] The project is too big: it has more than { $limit } blocks.
    [nesting] The project is too big: it has more than { $limit } blocks inside one another.
    [slots] The project is too big: it has more than { $limit } slots in its blocks.
   *[bytes] The project is too big: it has more than { $limit } bytes.
}


## Mistakes in typed blocks. A `mistake-` message is the `$problem` of `text-mistake`, and a `fix-` message its `$hint`.

code = `{ $text }`
text-has-mistakes = Some of the text cannot be read as Scratch blocks.
text-has-more-mistakes = There are more mistakes further down. Fix these first.
text-mistake =
    line { $line }, column { $column }: { $problem }
    { $source }
    { "  " }hint: { $hint }
fix-did-you-mean = did you mean { $similar }?
fix-write-instead = write { $replacement } instead

mistake-unreadable-letter = a letter here cannot be read
fix-unreadable-letter = save the file as UTF-8
mistake-stray-bracket = this { $bracket } closes nothing
fix-stray-bracket = remove it, or add the bracket that it should close
mistake-unclosed-bracket = this { $bracket } is never closed
fix-unclosed-square-bracket = add `]` after the text, on the same line
fix-unclosed-round-bracket = add `)` where the value ends, on the same line
fix-unclosed-pointed-bracket = a condition ends with `>`; each comparison, and each of its two sides, needs its own brackets, like `<<(a) < (5)> and <(b) = [true]>>`
mistake-incomplete-comparison = this comparison is not complete
fix-incomplete-comparison = each comparison, and each of its two sides, needs its own brackets, like `<<(a) < (5)> and <(b) = [true]>>`
mistake-no-such-block = Scratch has no { $block } block
mistake-crossed-out-in-slot = a `-` here marks a block in a slot as crossed out
fix-crossed-out-in-slot = remove the `-` to keep the block, or else put something else in the slot
mistake-all-crossed-out = a `-` marks a block as crossed out, and no other is left
fix-all-crossed-out = remove the `-` from each block that you want to keep
mistake-unknown-mark = { $mark } means nothing after `::`

mistake-wrong-shape = { $written } has the wrong shape
fix-shape-of-value = it is a value: write it between `(` and `)`, in a slot of another block
fix-shape-of-condition = it is a condition: write it between `<` and `>`, in a slot of another block
fix-shape-of-step = it gives no value: write it on a line of its own, without brackets around it
mistake-unknown-variable = there is no variable called { $name }
fix-unknown-variable = give it a value with `set` or `//Variable:`, or write text like `[this]`, or a choice like `(this v)`
mistake-unknown-block = { $written } is not a block
fix-unknown-block = { $is-whole-line ->
    [yes] write each block with the English words that Scratch shows, and start a comment with `//`
   *[no] write each block with the English words that Scratch shows
}
fix-too-few-slots = did you mean { $block }? Each value needs its own brackets
fix-too-many-slots = did you mean { $block }? A slot holds one thing, so put brackets around each block that goes inside another
fix-belongs-to-other-sprite = it belongs to another sprite, and only that sprite can use it
fix-text-in-quotes = write text between `[` and `]`, without quotation marks
fix-number-format = write a number with only digits, a point and the keyboard's minus, like `(-1234.5)`
fix-true-or-false = Scratch has no block for it: write `[true]` or `[false]`, and test it with `<(done) = [true]>`
fix-power = Scratch has no block for powers: multiply in a `repeat`
mistake-bad-parameter = this is not a name for an input
fix-bad-parameter = write only names here, like `define jump (height) <fast>`

mistake-menu-needed = this slot is a menu, so nothing else fits in it
fix-menu-needed = write a choice like { $choice }
mistake-no-menu = this slot has no menu
fix-no-menu = write { $variable } for a variable, or { $text } for text that ends in v
mistake-not-in-menu = this menu has no { $typed }
fix-not-in-menu = it has { $choices }

fix-else-if = write `else` alone, then a new `if` with its own `end` on the lines below
mistake-else-without-if = this `else` has no `if`
fix-else-without-if = it goes before the `end` of an `if`
fix-end-first = the block on line { $line } needs its `end` first
mistake-end-without-block = this `end` has nothing to close
fix-end-without-block = only `if`, `repeat` and `forever` need one, so remove it
mistake-missing-end = this { $block } has no `end`
fix-missing-end = add a line `end` after the last block that belongs inside it
mistake-cannot-hold-blocks = this block cannot hold other blocks
fix-cannot-hold-blocks = remove the `{ "{" }` after it
mistake-value-as-step = a value cannot be a step of a script
fix-value-as-step = put it in a slot of another block, like `say (...)`

mistake-declared-twice = this name is declared twice
fix-declared-twice = remove one of the two lines
mistake-several-values = a variable holds one value
fix-several-values = use `//List:` for several
mistake-bad-sound-length = this is not the length of a sound
fix-bad-sound-length = give it in seconds, like `//Sound: Meow = (0.85)`
mistake-bad-saved-value = this is not a value that can be saved
fix-bad-saved-value = write `[text]`, `(12)`, `<true>` or `<false>`
mistake-setting-without-value = { $key } has no value
fix-setting-without-value = write it like `//State: x = (10), costume = [walking]`, or reword this comment
mistake-unknown-setting = { $is-stage ->
    [yes] the stage has no { $key }
   *[no] a sprite has no { $key }
}
fix-unknown-setting = the state has { $keys }
fix-misplaced-setting = move it under the `//Sprite:` line that it belongs to
mistake-bad-setting = { $key } cannot have this value
fix-needs-number = it needs a number, like `(10)`
fix-needs-boolean = it needs `<true>` or `<false>`
fix-needs-costume = it needs the name or number of a `//Costume:` line
fix-needs-rotation-style = it needs `[all around]`, `[left-right]` or `[don't rotate]`
