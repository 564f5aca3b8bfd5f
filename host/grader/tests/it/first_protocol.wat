;; A plugin as the first release's protocol had it. Never edit this: it proves that built plugins keep working.
(module
  (import "greenflag_v1" "read_input" (func $read_input (param i32)))
  (import "greenflag_v1" "write_output" (func $write_output (param i32 i32)))
  (import "greenflag_v1" "fail" (func $fail (param i32 i32)))
  (memory (export "memory") 2)
  (data (i32.const 0) "not JSON")
  (data (i32.const 16)
    "{\"comments\":[{\"comment\":\"scratch.general.first\",\"type\":\"actionable\",\"block\":1,"
    "\"params\":{\"name\":\"Cat\",\"code\":{\"block\":1,\"count\":2}}}],"
    "\"markdown\":{\"scratch.general.first\":\"%{name}, 100%%:\\n%{code}\"},"
    "\"tags\":[\"uses:first\"],\"log\":[\"hello\"]}")
  (func (export "greenflag_analyze_v1") (param $length i32) (local $end i32)
    (call $read_input (i32.const 1024))
    (if (i32.ne (i32.load8_u offset=1023 (local.get $length)) (i32.const 125))
      (then (call $fail (i32.const 0) (i32.const 8))))
    (loop $find_end
      (local.set $end (i32.add (local.get $end) (i32.const 1)))
      (br_if $find_end (i32.load8_u offset=16 (local.get $end))))
    (call $write_output (i32.const 16) (local.get $end))))
