import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { ignores: ["clients/web/**"], languageOptions: { globals: globals.node } },
  // Tests of the page hand it functions to run.
  { files: ["clients/web/**", "tests/ui/web/**"], languageOptions: { globals: globals.browser } },
];
