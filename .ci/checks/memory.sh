#!/usr/bin/env bash
# The VM's tests and seeded inputs of the `run` fuzz target under valgrind, which also checks native code.
# It uses the debug binaries of `cargo test --workspace`, in which the VM keeps no free lists.
set -euo pipefail

if ! command -v valgrind >/dev/null; then
  apt-get update -qq && apt-get install -qq -y valgrind >/dev/null
fi

built=$(cargo test --workspace --locked --no-run --message-format json)

# Prints the test binary that is built from this source file.
binary_of() {
  python3 -c '
import json, sys
built = [message for message in map(json.loads, sys.stdin) if message.get("executable") and message["profile"]["test"]]
[binary] = [message["executable"] for message in built if message["target"]["src_path"].endswith(sys.argv[1])]
print(binary)' "$1" <<<"$built"
}

# Takes a source file and the arguments of its test binary. Fails on a bad access, on a leak, and if no test ran.
check() {
  local binary output
  binary=$(binary_of "$1")
  if output=$(valgrind --quiet --error-exitcode=9 --exit-on-first-error=yes --leak-check=full \
    --show-leak-kinds=definite --errors-for-leak-kinds=definite "$binary" --test-threads=1 "${@:2}" 2>&1); then
    grep 'test result: ok. [1-9]' <<<"$output" && return
  fi
  echo "$output"
  return 1
}

export GREENFLAG_SEEDS=0..12 GREENFLAG_MUTATIONS=100

# valgrind's own memory is writable and executable. The other tests that are skipped take too long.
vm_tests=(host/vm/tests/it/main.rs --skip no_memory_is_both_writable_and_executable --skip time_is_virtual
  --skip costly_to_compile)

# valgrind uses one core, so the parts run side by side.
parts=()
check "${vm_tests[@]}" engines:: settling:: &
parts+=($!)
check "${vm_tests[@]}" --skip engines:: --skip settling:: &
parts+=($!)
check tests/fuzz/seeded.rs runs_of_damaged_projects &
parts+=($!)
check host/vm/src/lib.rs &
parts+=($!)

status=0
for part in "${parts[@]}"; do
  wait "$part" || status=1
done
exit "$status"
