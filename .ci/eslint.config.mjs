import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: [".ci/**"], languageOptions: { globals: globals.node } },
  { files: [".ci/report.test.mjs", "host/**"], languageOptions: { globals: globals.browser } },
];
